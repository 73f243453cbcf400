#include "sources/pack/extraction.h"

#include <sys/stat.h>

#include <array>
#include <filesystem>
#include <memory>
#include <vector>

#include "sources/limits.h"
#include "sources/pack/layout.h"
#include "sources/pack/libarchive.h"
#include "support/error.h"
#include "support/file.h"
#include "support/interruption.h"
#include "support/text.h"

namespace hotlens::pack {
namespace {

constexpr uint64_t largest_total = 200'000'000'000;
constexpr uint64_t most_entries = 100'000;
constexpr ExpansionLimit expansion = {"the pack unpacks", highest_zstd_ratio};

class Extraction {
 public:
  Extraction(Bytes bytes, std::string name, std::string folder)
      : bytes_(bytes), name_(std::move(name)), folder_(std::move(folder)) {}

  void run() {
    LIBARCHIVE(read_support_filter_zstd)(reader_.get());
    LIBARCHIVE(read_support_format_tar)(reader_.get());
    if (LIBARCHIVE(read_open_memory)(reader_.get(), bytes_.data(), bytes_.size()) != ARCHIVE_OK) {
      throw Error(
          "{}: not a whole pack. If it is a recording compressed with zstd, unpack it first.",
          name_);
    }

    for (uint64_t count = 0; archive_entry* entry = next_entry(); ++count) {
      stop_if_interrupted();
      if (count == most_entries) {
        throw Error("{}: the pack has more than {} files", name_, format_count(most_entries));
      }
      if (LIBARCHIVE(entry_filetype)(entry) != AE_IFDIR) {
        write_file(checked_path(entry), entry);
      }
    }
  }

 private:
  Error damaged() const {
    const char* cause = LIBARCHIVE(error_string)(reader_.get());
    return Error("{}: the pack is damaged or cut short: {}", name_, cause ? cause : "no cause");
  }

  archive_entry* next_entry() {
    archive_entry* entry = nullptr;
    const int result = LIBARCHIVE(read_next_header)(reader_.get(), &entry);
    if (result != ARCHIVE_OK && result != ARCHIVE_WARN && result != ARCHIVE_EOF) {
      throw damaged();
    }
    return result != ARCHIVE_EOF ? entry : nullptr;
  }

  // Without links, a path that looks harmless is harmless.
  std::string checked_path(archive_entry* entry) const {
    const char* recorded = LIBARCHIVE(entry_pathname)(entry);
    const std::string_view path = recorded != nullptr ? recorded : "";

    if (!path.starts_with(top_folder) || !stays_inside(path.substr(top_folder.size()))) {
      throw Error("{}: refused: `{}` lies outside the folder {}", name_, path, top_folder);
    }
    if (LIBARCHIVE(entry_filetype)(entry) != AE_IFREG ||
        LIBARCHIVE(entry_hardlink)(entry) != nullptr) {
      throw Error("{}: refused: `{}` is not a plain file", name_, path);
    }
    return fmt::format("{}/{}", folder_, path.substr(top_folder.size()));
  }

  void check_size(uint64_t size) {
    std::error_code ignored;
    if (size > largest_total - total_) {
      throw Error("{}: the pack holds more than {}", name_, format_bytes(largest_total));
    }
    expansion.check(name_, bytes_.size(), total_ + size);
    if (size > std::filesystem::space(folder_, ignored).available) {
      throw Error("{}: there is no room to unpack it in {}. Set XDG_CACHE_HOME to a larger disk.",
                  name_, directory_of(folder_));
    }
    total_ += size;
  }

  void write_file(const std::string& path, archive_entry* entry) {
    check_size(LIBARCHIVE(entry_size)(entry));

    std::error_code ignored;
    std::filesystem::create_directories(directory_of(path), ignored);
    const File file = File::create_private(path);

    while (const la_ssize_t size =
               LIBARCHIVE(read_data)(reader_.get(), buffer_.data(), buffer_.size())) {
      if (size < 0) {
        throw damaged();
      }
      stop_if_interrupted();
      file.write_all({buffer_.data(), static_cast<size_t>(size)});
    }

    // The time of a recording tells whether it is from this boot.
    const timespec modified = {LIBARCHIVE(entry_mtime)(entry), 0};
    futimens(file.descriptor(), std::array{modified, modified}.data());
  }

  Bytes bytes_;
  std::string name_;
  std::string folder_;
  std::unique_ptr<archive, int (*)(archive*)> reader_{LIBARCHIVE(read_new)(),
                                                      LIBARCHIVE(read_free)};
  std::vector<uint8_t> buffer_ = std::vector<uint8_t>(256 << 10);
  uint64_t total_ = 0;
};

}  // namespace

void extract(Bytes archive, const std::string& name, const std::string& folder) {
  Extraction(archive, name, folder).run();
}

}  // namespace hotlens::pack
