#include "sources/any_format.h"

#include "sources/jfr/reader.h"
#include "sources/jfr/side_recordings.h"
#include "sources/jit/reader.h"
#include "sources/pack/opening.h"
#include "sources/perf_data/reader.h"
#include "sources/pprof/reader.h"
#include "sources/text/reader.h"

namespace hotlens {
namespace {

std::optional<LoadedProfile> read_without_magic(Input& input, const LoadContext& context) {
  input.extend_head();

  std::optional<LoadedProfile> loaded;
  if (pprof::recognises(input)) {
    loaded = pprof::read(input, context);
  } else if (text::recognises(input)) {
    loaded = text::read(input, context);
  }

  if (loaded) {
    loaded->profile.diagnostics.notes.emplace_back(
        "Unless hotlens wrote it, a file of this format does not say whether a stack is whole.");
  }
  return loaded;
}

std::optional<LoadedProfile> read_unpacked(Input& input, const LoadContext& context) {
  if (perf_data::recognises(input)) {
    LoadedProfile loaded = perf_data::read(input, context);
    jfr::add_side_recordings(loaded.side_folder, context, loaded);
    return loaded;
  }
  if (jfr::recognises(input)) {
    return jfr::read(input, context);
  }
  if (jit::recognises(input)) {
    return jit::read(input);
  }
  if (input.head().empty()) {
    return jfr::read_unfinished(input.name(), context);
  }
  return read_without_magic(input, context);
}

LoadedProfile read_pack(const Input& input, LoadContext context) {
  Input recording(pack::open(input, context.search));

  std::optional<LoadedProfile> loaded = read_unpacked(recording, context);
  if (!loaded) {
    throw not_a_profile(recording);
  }
  return std::move(*loaded);
}

}  // namespace

std::optional<LoadedProfile> read_any_format(Input& input, const LoadContext& context) {
  std::optional<LoadedProfile> loaded =
      pack::recognises(input) ? read_pack(input, context) : read_unpacked(input, context);

  if (loaded) {
    warn_if_cut(input, loaded->profile.diagnostics);
  }
  if (loaded && !context.search.assembly_logs.empty() && !perf_data::recognises(input) &&
      !pack::recognises(input)) {
    loaded->profile.diagnostics.warnings.push_back(
        input.name() + ": --asm-log is not used: it goes with a perf.data file");
  }
  return loaded;
}

Error not_a_profile(const Input& input) {
  if (input.has_cut_gzip() || input.head().empty()) {
    return Error("{}: the file is {}", input.name(), input.has_cut_gzip() ? "cut short" : "empty");
  }

  return Error(
      "{}: at offset 0: not a recording that hotlens reads: perf.data, JFR, pprof, a pack, or as "
      "text in UTF-8 or UTF-16 with a byte-order mark, `perf script` or `frame;frame COUNT`",
      input.name());
}

void warn_if_cut(const Input& input, Diagnostics& diagnostics) {
  if (input.has_cut_gzip()) {
    diagnostics.warnings.push_back(input.name() + ": its gzip data is cut short");
  }
}

}  // namespace hotlens
