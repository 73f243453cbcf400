#include "record/packing/archive_writer.h"

#include <zstd.h>

#include "sources/pack/layout.h"
#include "sources/pack/libarchive.h"
#include "support/error.h"
#include "support/mapped_file.h"

namespace hotlens::record {

ArchiveWriter::ArchiveWriter(Output& output)
    : output_(output),
      compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx),
      packed_(ZSTD_CStreamOutSize(), '\0'),
      archive_(LIBARCHIVE(write_new)(), LIBARCHIVE(write_free)) {
  if (!compressor_) {
    throw std::bad_alloc();
  }

  // libarchive's own filter writes no checksum, and tar has none for the content of files.
  ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_checksumFlag, 1);

  // An exception must not pass through the library.
  const auto write = [](archive*, void* data, const void* block, size_t size) -> la_ssize_t {
    auto& writer = *static_cast<ArchiveWriter*>(data);
    try {
      writer.compress({static_cast<const uint8_t*>(block), size}, false);
      return size;
    } catch (const std::exception& error) {
      writer.write_failure_ = error.what();
      return -1;
    }
  };

  // In GNU's format the first name is the first bytes, by which a reader knows a pack.
  check(LIBARCHIVE(write_set_format_gnutar)(archive_.get()) == ARCHIVE_OK);
  check(LIBARCHIVE(write_set_bytes_in_last_block)(archive_.get(), 1) == ARCHIVE_OK);
  check(LIBARCHIVE(write_open)(archive_.get(), this, nullptr, write, nullptr) == ARCHIVE_OK);
}

bool ArchiveWriter::add(const std::string& name, Bytes content, WallTime modified) {
  if (!pack::stays_inside(name) || !names_.insert(name).second) {
    return false;
  }

  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(LIBARCHIVE(entry_new)(),
                                                                       LIBARCHIVE(entry_free));
  LIBARCHIVE(entry_set_pathname)(entry.get(), (std::string(pack::top_folder) + name).c_str());
  LIBARCHIVE(entry_set_mode)(entry.get(), AE_IFREG | 0600);
  LIBARCHIVE(entry_set_size)(entry.get(), content.size());

  // Rounded up, so that no binary seems to have changed after the recording.
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(modified).time_since_epoch();
  LIBARCHIVE(entry_set_mtime)(entry.get(), seconds.count(), 0);
  check(LIBARCHIVE(write_header)(archive_.get(), entry.get()) >= ARCHIVE_WARN);

  while (!content.empty()) {
    const la_ssize_t size = LIBARCHIVE(write_data)(archive_.get(), content.data(), content.size());
    check(size > 0);
    content = content.subspan(size);
  }
  return true;
}

void ArchiveWriter::add_file(const std::string& name, const std::string& path) {
  const MappedFile file(File::open(path));
  add(name, file.bytes(), file.status().modified);
  file.verify();
}

void ArchiveWriter::finish() {
  check(LIBARCHIVE(write_close)(archive_.get()) == ARCHIVE_OK);
  compress({}, true);
}

void ArchiveWriter::compress(Bytes block, bool is_last) {
  ZSTD_inBuffer input = {block.data(), block.size(), 0};

  for (size_t unflushed = 1; is_last ? unflushed != 0 : input.pos < input.size;) {
    ZSTD_outBuffer output = {packed_.data(), packed_.size(), 0};
    unflushed = ZSTD_compressStream2(compressor_.get(), &output, &input,
                                     is_last ? ZSTD_e_end : ZSTD_e_continue);
    if (ZSTD_isError(unflushed) != 0) {
      throw Error("cannot write the pack: {}", ZSTD_getErrorName(unflushed));
    }
    output_.write({packed_.data(), output.pos});
  }
}

void ArchiveWriter::check(bool has_worked) const {
  if (write_failure_) {
    throw Error("{}", *write_failure_);
  }
  if (!has_worked) {
    const char* cause = LIBARCHIVE(error_string)(archive_.get());
    throw Error("cannot write the pack: {}", cause != nullptr ? cause : "no cause");
  }
}

}  // namespace hotlens::record
