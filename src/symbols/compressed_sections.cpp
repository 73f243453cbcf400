#include "symbols/compressed_sections.h"

#include <elf.h>
#include <libdeflate.h>
#include <lzma.h>
#include <zstd.h>

#include <memory>

namespace hotlens {
namespace {

constexpr uint32_t compression_zstd = 2;

// DEFLATE cannot do better than 1032 to 1, and real debug information is nowhere near it.
constexpr uint64_t highest_ratio = 1032;

constexpr uint64_t largest_mini_debug_info = uint64_t{1} << 30;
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

  return decompressor &&
         libdeflate_zlib_decompress(decompressor.get(), input.data(), input.size(), output.data(),
                                    output.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

bool decompress(uint32_t type, Bytes input, std::span<uint8_t> output) {
  if (type == compression_zstd) {
    return ZSTD_decompress(output.data(), output.size(), input.data(), input.size()) ==
           output.size();
  }
  return type == ELFCOMPRESS_ZLIB && inflate(input, output);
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

  const uint64_t capacity = std::min(input.size() * highest_ratio, largest_mini_debug_info);
  const Pages storage = Pages::allocate(capacity);

  uint64_t memory_limit = xz_memory_limit;
  size_t consumed = 0;
  size_t size = 0;
  if (lzma_stream_buffer_decode(&memory_limit, 0, nullptr, input.data(), &consumed, input.size(),
                                storage.bytes().data(), &size, capacity) != LZMA_OK) {
    return nullptr;
  }

  return ElfFile::from_memory(binary.path() + " (.gnu_debugdata)",
                              std::string(as_text(storage.bytes().first(size))));
}

}  // namespace hotlens
