#include "sources/perf_data/decompressor.h"

#include <zstd.h>

#include "sources/limits.h"

namespace hotlens::perf_data {
namespace {

constexpr ExpansionLimit expansion = {"its compressed data unpacks", highest_zstd_ratio};

// It is records that cost memory. Real ones differ at least in their times.
constexpr uint64_t always_allowed_records = 4'000'000;
constexpr uint64_t most_records_per_byte = 10;

}  // namespace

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
  packed_size_ += input_.size();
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

  if (output.pos != 0) {
    refuse_bomb();
  }
  return output.pos;
}

void Decompressor::refuse_bomb() const {
  const uint64_t used_size = packed_size_ - input_.size();
  expansion.check(*position_.file, used_size, output_.position());

  if (record_count_ > always_allowed_records && record_count_ / most_records_per_byte > used_size) {
    throw position_.error(fmt::format(
        "its compressed data holds more than {} records in each byte, like a decompression bomb",
        most_records_per_byte));
  }
}

}  // namespace hotlens::perf_data
