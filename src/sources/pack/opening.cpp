#include "sources/pack/opening.h"

#include <xxhash.h>

#include <filesystem>

#include "sources/pack/extraction.h"
#include "sources/pack/layout.h"
#include "support/error.h"
#include "support/temporary_folder.h"
#include "symbols/binary_cache.h"

namespace hotlens::pack {
namespace {

constexpr std::string_view zstd_magic = "\x28\xb5\x2f\xfd";

void check_format(const std::string& name, const std::string& folder) {
  const auto format = File::open_regular(fmt::format("{}/{}", folder, format_file));
  if (!format || !file_status(fmt::format("{}/{}", folder, recording_file))) {
    throw Error("{}: not a whole pack: it lacks its format or its recording", name);
  }
  if (format->read_up_to(format_line.size()) != format_line) {
    throw Error("{}: this pack needs a later version of hotlens", name);
  }
}

// The folder appears whole or not at all, also if two commands open the pack at once.
void unpack(const MappedFile& archive, const std::string& name, const std::string& folder) {
  const TemporaryFolder partial(folder + ".");

  extract(archive.bytes(), name, partial.path());
  archive.verify();
  check_format(name, partial.path());

  std::error_code ignored;
  std::filesystem::rename(partial.path(), folder, ignored);
}

void use_unless_given(const std::string& path, std::string& option) {
  if (option.empty() && file_status(path)) {
    option = path;
  }
}

std::vector<std::string> find_assembly_logs(const std::string& folder) {
  std::vector<std::string> paths;

  while (true) {
    std::string path = fmt::format("{}/{}", folder, assembly_log_file(paths.size()));
    if (!file_status(path)) {
      return paths;
    }
    paths.push_back(std::move(path));
  }
}

}  // namespace

bool recognises(const Input& input) {
  return input.head().starts_with(zstd_magic) || input.head().starts_with(top_folder);
}

std::string open(const Input& input, SearchOptions& search) {
  const MappedFile archive = input.map();
  const XXH128_hash_t hash = XXH3_128bits(archive.bytes().data(), archive.bytes().size());
  const std::string key = fmt::format("{:016x}{:016x}", hash.high64, hash.low64);

  const BinaryCache cache;
  const std::string folder = cache.use_folder("packs") + "/" + key;
  const bool is_new = !file_status(folder);
  if (is_new) {
    unpack(archive, input.name(), folder);
  }

  cache.use_folder("packs/" + key);
  if (is_new) {
    cache.trim();
  }

  search.debug_directories.push_back(fmt::format("{}/{}", folder, binaries_folder));
  use_unless_given(fmt::format("{}/{}", folder, sysroot_folder), search.sysroot);
  use_unless_given(fmt::format("{}/{}", folder, kallsyms_file), search.kallsyms);
  if (search.assembly_logs.empty()) {
    search.assembly_logs = find_assembly_logs(folder);
  }
  return fmt::format("{}/{}", folder, recording_file);
}

}  // namespace hotlens::pack
