// Unpacks the compressed records of one file. Together they are a single zstd stream, in which a
// record may start in one and end in the next.
#pragma once

#include <memory>

#include "sources/perf_data/byte_source.h"
#include "sources/perf_data/raw_record.h"

struct ZSTD_DCtx_s;

namespace hotlens::perf_data {

class Decompressor {
 public:
  explicit Decompressor(BlockStore& blocks);

  // Call this only once output() has run dry. `record` may be cut short after `available` bytes.
  void feed(const RawRecord& record, size_t available);

  void count_record() { ++record_count_; }

  ByteSource& output() { return output_; }
  const FilePosition& position() const { return position_; }

 private:
  size_t fill(std::span<uint8_t> space);
  void refuse_bomb() const;

  std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s*)> context_;
  BufferedSource output_;
  Bytes input_;
  FilePosition position_;
  bool is_drained_ = true;
  uint64_t packed_size_ = 0;
  uint64_t record_count_ = 0;
};

}  // namespace hotlens::perf_data
