// Writes a perf.data file that is whole after every flush, not only at the end.
#pragma once

#include <memory>

#include "record/writing/byte_builder.h"
#include "record/writing/header_sections.h"
#include "support/file.h"

struct ZSTD_CCtx_s;

namespace hotlens::record {

// perf puts the header sections after the data, where a recorder that is killed never gets to write
// them. Here they come before the data, and only their small table moves along behind it.
class PerfDataWriter {
 public:
  PerfDataWriter(File file, const std::vector<StoredEvent>& events, HeaderSections sections,
                 bool compresses);

  // Records must come in time order.
  void add(Bytes record);

  // If a write fails, these throw and leave the file as it was after the last flush.
  void flush();
  void finish(uint64_t start_ns, uint64_t end_ns);

  uint64_t size() const { return data_end() + table_.size() * sizeof(perf::FileSection); }

 private:
  uint64_t data_end() const { return header_.data.offset + header_.data.size; }

  void write_front(const std::vector<StoredEvent>& events, const HeaderSections& sections);
  void end_round();
  void compress_round();
  void append(Bytes data);
  void write_table();
  void write_at(uint64_t offset, Bytes bytes) const;

  File file_;
  perf::FileHeader header_;
  std::map<perf::Feature, perf::FileSection> table_;
  uint64_t times_offset_ = 0;

  std::unique_ptr<ZSTD_CCtx_s, size_t (*)(ZSTD_CCtx_s*)> compressor_;
  ByteBuilder round_;
  std::vector<uint8_t> payload_;
  ByteBuilder unwritten_;
};

}  // namespace hotlens::record
