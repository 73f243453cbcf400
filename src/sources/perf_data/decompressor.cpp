#include "sources/perf_data/decompressor.h"

#include <zstd.h>

namespace hotlens::perf_data {

Decompressor::Decompressor(BlockStore& blocks)
    : context_(ZSTD_createDCtx(), ZSTD_freeDCtx),
      output_([this](std::span<uint8_t> space) { return fill(space); }, 0, blocks) {
  if (!context_) {
    throw std::bad_alloc();
  }
}

void Decompressor::feed(const RawRecord& record, size_t available) {
  ByteCursor cursor(record.bytes().first(available), sizeof record.header);
  uint64_t size = cursor.remaining();

  // The newer kind of record is padded, and starts with the size of its data.
  if (record.header.type == perf::record_compressed_aligned) {
    size = cursor.read<uint64_t>();
    if (available == record.header.size && (!cursor.ok() || size > cursor.remaining())) {
      throw record.too_short("compressed");
    }
  }

  input_ = cursor.take(std::min(size, cursor.remaining()));
  position_ = record.position;
  is_drained_ = input_.empty();
}

size_t Decompressor::fill(std::span<uint8_t> space) {
  ZSTD_outBuffer output = {space.data(), space.size(), 0};

  while (!is_drained_ && output.pos == 0) {
    ZSTD_inBuffer input = {input_.data(), input_.size(), 0};
    const size_t result = ZSTD_decompressStream(context_.get(), &output, &input);
    if (ZSTD_isError(result) != 0) {
      throw position_.error(fmt::format("damaged compressed data: {}", ZSTD_getErrorName(result)));
    }

    input_ = input_.subspan(input.pos);
    is_drained_ = input_.empty() && output.pos < output.size;
  }
  return output.pos;
}

}  // namespace hotlens::perf_data
