#include "symbols/derived_cache.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "support/error.h"
#include "support/output.h"
#include "symbols/binary_cache.h"

namespace hotlens {
namespace {

// It follows the content. That costs less than to wait for the disk, and covers a crash as well.
using Checksum = XXH64_hash_t;

Checksum checksum_of(Bytes content) {
  return XXH3_64bits(content.data(), content.size());
}

Pages map_whole(const File& file) {
  const size_t size = file.status().size;
  void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file.descriptor(), 0);
  return memory != MAP_FAILED ? Pages({static_cast<uint8_t*>(memory), size}) : Pages();
}

}  // namespace

std::optional<Derived> find_derived(const BuildId& build_id, std::string_view name) {
  const BinaryCache cache = BinaryCache().for_derived_data();
  if (build_id.empty() || cache.directory().empty() || cache.limit() == 0) {
    return std::nullopt;
  }

  const std::string folder = cache.directory() + "/" + build_id_folder(build_id);
  const auto file = File::open_regular(fmt::format("{}/{}", folder, name));
  Pages storage = file ? map_whole(*file) : Pages();
  if (storage.bytes().size() < sizeof(Checksum)) {
    return std::nullopt;
  }

  const Bytes content = storage.bytes().first(storage.bytes().size() - sizeof(Checksum));
  if (checksum_of(content) != load<Checksum>(content.data() + content.size())) {
    return std::nullopt;
  }

  utimensat(AT_FDCWD, folder.c_str(), nullptr, 0);
  return Derived{file->name(), content, std::move(storage)};
}

void keep_derived(const BuildId& build_id, std::string_view name, Bytes content) {
  const BinaryCache whole;
  const BinaryCache cache = whole.for_derived_data();
  if (build_id.empty() || content.size() > cache.limit()) {
    return;
  }

  try {
    whole.use_folder("");  // Makes it private.
    Output file(fmt::format("{}/{}", cache.use_folder(build_id_folder(build_id)), name));
    const Checksum checksum = checksum_of(content);

    file.write_directly(content);
    file.write_directly(bytes_of(checksum));
    file.commit();
    cache.trim();
  } catch (const Error&) {
    // The next command derives it again.
  }
}

}  // namespace hotlens
