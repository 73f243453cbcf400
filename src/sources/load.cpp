#include "sources/load.h"

#include "sources/any_format.h"
#include "sources/default_recording.h"
#include "sources/merge/several_files.h"

namespace hotlens {
namespace {

LoadedProfile read_one_file(const std::string& path, const LoadContext& context) {
  Input input(path);
  std::optional<LoadedProfile> loaded = read_any_format(input, context);
  if (!loaded) {
    throw not_a_profile(input);
  }

  loaded->profile.metadata.file_name = input.name();
  loaded->files = {path};
  return std::move(*loaded);
}

LoadedProfile read_paths(std::span<const std::string> paths, const LoadContext& context) {
  if (paths.empty()) {
    return read_one_file(latest_default_recording(), context);
  }
  if (paths.size() == 1 && !is_folder_of_files(paths.front())) {
    return read_one_file(paths.front(), context);
  }

  const std::string name =
      paths.front() + (paths.size() > 1 ? fmt::format(" and {} more", paths.size() - 1) : "");
  LoadedProfile loaded = read_several_files(list_files(paths), name, context);
  loaded.profile.metadata.file_name = name;
  return loaded;
}

}  // namespace

LoadedProfile load_profiles(std::span<const std::string> paths, const LoadContext& context) {
  LoadedProfile loaded = read_paths(paths, context);

  loaded.profile.finish();
  loaded.resolution = resolve(loaded.profile.locations, loaded.modules, context.detail,
                              context.pool, context.progress);
  return loaded;
}

}  // namespace hotlens
