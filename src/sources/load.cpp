#include "sources/load.h"

#include "sources/input.h"
#include "sources/perf_data/reader.h"
#include "support/error.h"

namespace hotlens {
namespace {

LoadedProfile read(const Input& input, const LoadContext& context) {
  if (perf_data::recognises(input)) {
    return perf_data::read(input, context);
  }

  if (input.head().empty()) {
    throw Error("{}: the file is empty", input.name());
  }
  throw Error("{}: at offset 0: not a recording that hotlens reads", input.name());
}

}  // namespace

LoadedProfile load_profile(const std::string& path, const LoadContext& context) {
  const Input input(path);

  LoadedProfile loaded = read(input, context);
  loaded.profile.metadata.file_name = input.name();
  return loaded;
}

}  // namespace hotlens
