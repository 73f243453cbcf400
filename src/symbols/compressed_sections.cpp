#include "symbols/compressed_sections.h"

#include <elf.h>
#include <libdeflate.h>
#include <lzma.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <memory>

namespace hotlens {
namespace {

constexpr uint32_t compression_zstd = 2;

// DEFLATE cannot do better than 1032 to 1, and real debug information is nowhere near it.
constexpr uint64_t highest_ratio = 1032;

// A symbol table packs about ten to one. A small one is mostly padding.
constexpr uint64_t highest_mini_debug_ratio = 100;
constexpr uint64_t always_allowed_mini_debug_size = 4 << 20;
constexpr uint64_t xz_memory_limit = 256 << 20;

struct CompressionHeader {
  uint32_t type;
  uint64_t size;
};

template <typename Header>
CompressionHeader read_header(ByteCursor& cursor) {
  const auto header = cursor.read<Header>();
  return {header.ch_type, header.ch_size};
}

bool inflate(Bytes input, std::span<uint8_t> output) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
      decompressor(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);

  if (!decompressor) {
    throw std::bad_alloc();
  }
  return libdeflate_zlib_decompress(decompressor.get(), input.data(), input.size(), output.data(),
                                    output.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

bool decompress(uint32_t type, Bytes input, std::span<uint8_t> output) {
  if (type == compression_zstd) {
    const size_t size = ZSTD_decompress(output.data(), output.size(), input.data(), input.size());
    if (ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation) {
      throw std::bad_alloc();
    }
    return size == output.size();
  }
  return type == ELFCOMPRESS_ZLIB && inflate(input, output);
}

std::optional<std::string> unpack_xz(Bytes input, uint64_t largest_size) {
  lzma_stream stream = {.next_in = input.data(), .avail_in = input.size()};
  const std::unique_ptr<lzma_stream, decltype(&lzma_end)> cleanup(&stream, lzma_end);
  lzma_ret status = lzma_stream_decoder(&stream, xz_memory_limit, 0);

  std::string output;
  while (status == LZMA_OK && stream.total_out < largest_size) {
    output.resize(std::min(largest_size, 2 * stream.total_out + 4 * input.size()));
    stream.next_out = reinterpret_cast<uint8_t*>(output.data()) + stream.total_out;
    stream.avail_out = output.size() - stream.total_out;
    status = lzma_code(&stream, LZMA_FINISH);
  }

  if (status == LZMA_MEM_ERROR) {
    throw std::bad_alloc();
  }
  output.resize(stream.total_out);
  return status == LZMA_STREAM_END ? std::optional(std::move(output)) : std::nullopt;
}

}  // namespace

bool is_compressed(const ElfSection& section) {
  return (section.flags & SHF_COMPRESSED) != 0;
}

SectionContent read_section(const ElfView& file, const ElfSection& section) {
  if (!is_compressed(section)) {
    return {section.bytes};
  }

  ByteCursor cursor(section.bytes);
  const CompressionHeader header =
      file.is_64_bit() ? read_header<Elf64_Chdr>(cursor) : read_header<Elf32_Chdr>(cursor);
  if (header.size == 0 || header.size / highest_ratio > cursor.remaining()) {
    return {};
  }

  Pages storage = Pages::allocate(header.size);
  const std::span<uint8_t> output = storage.bytes().first(header.size);
  if (!decompress(header.type, cursor.rest(), output)) {
    return {};
  }
  return {output, std::move(storage)};
}

ElfFilePointer read_mini_debug_info(const ElfFile& binary) {
  const Bytes input = binary.view().section_bytes(".gnu_debugdata");
  if (input.empty()) {
    return nullptr;
  }

  auto image =
      unpack_xz(input, always_allowed_mini_debug_size + highest_mini_debug_ratio * input.size());
  return image ? ElfFile::from_memory(binary.path() + " (.gnu_debugdata)", std::move(*image))
               : nullptr;
}

}  // namespace hotlens
