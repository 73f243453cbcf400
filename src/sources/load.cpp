#include "sources/load.h"

#include "sources/default_recording.h"
#include "sources/input.h"
#include "sources/jfr/reader.h"
#include "sources/jfr/side_recordings.h"
#include "sources/pack/opening.h"
#include "sources/perf_data/reader.h"
#include "support/error.h"

namespace hotlens {
namespace {

LoadedProfile read(const Input& input, const LoadContext& context) {
  if (perf_data::recognises(input)) {
    return perf_data::read(input, context);
  }
  if (jfr::recognises(input)) {
    return jfr::read(input, context);
  }

  if (input.head().empty()) {
    if (auto unfinished = jfr::read_unfinished(input.name(), context)) {
      return std::move(*unfinished);
    }
    throw Error("{}: the file is {}", input.name(), input.has_cut_gzip() ? "cut short" : "empty");
  }
  throw Error("{}: at offset 0: not a recording that hotlens reads", input.name());
}

LoadedProfile read_with_side_recordings(const Input& input, const LoadContext& context) {
  LoadedProfile loaded = read(input, context);
  jfr::add_side_recordings(loaded.side_folder, context, loaded);
  return loaded;
}

LoadedProfile read_pack(const Input& input, LoadContext context) {
  const Input recording(pack::open(input, context.search));
  return read_with_side_recordings(recording, context);
}

}  // namespace

LoadedProfile load_profile(const std::string& path, const LoadContext& context) {
  const Input input(path.empty() ? latest_default_recording() : path);

  LoadedProfile loaded = pack::recognises(input) ? read_pack(input, context)
                                                 : read_with_side_recordings(input, context);

  loaded.profile.metadata.file_name = input.name();
  if (input.has_cut_gzip()) {
    loaded.profile.diagnostics.warnings.push_back(input.name() + ": its gzip data is cut short");
  }

  loaded.profile.finish();
  loaded.resolution = resolve(loaded.profile.locations, loaded.modules, context.detail,
                              context.pool, context.progress);
  return loaded;
}

}  // namespace hotlens
