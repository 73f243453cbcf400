// Splits the data of one file into records, and unpacks those that are compressed.
#pragma once

#include <memory>
#include <optional>

#include "sources/perf_data/byte_source.h"
#include "sources/perf_data/decompressor.h"
#include "sources/perf_data/raw_record.h"

namespace hotlens::perf_data {

class RecordStream {
 public:
  // What the header says about where the data ends.
  enum class Ending {
    exact,       // It ends with a record; anything else is damage.
    unknown,     // A pipe, or a part of a directory.
    cut_short,   // The file is shorter than the header says.
    unfinished,  // perf did not live to write the size.
  };

  RecordStream(std::string name, std::unique_ptr<ByteSource> source, Ending ending,
               BlockStore& blocks)
      : name_(std::move(name)), source_(std::move(source)), ending_(ending), blocks_(blocks) {}

  // Returns false at the end. A record stays in memory until the BlockStore releases it.
  bool next(RawRecord& record);

  uint64_t position() const { return source_->position(); }

  // After the end: what the user should know if the data did not end properly.
  std::optional<std::string> warning() const;

 private:
  bool next_from_file(RawRecord& record);
  void skip_payload(const RawRecord& record);
  bool stop_inside_record(const RawRecord& record, size_t available);
  void feed_decompressor(const RawRecord& record, size_t available);

  std::string name_;
  std::unique_ptr<ByteSource> source_;
  Ending ending_;
  BlockStore& blocks_;
  std::unique_ptr<Decompressor> decompressor_;

  uint64_t payload_to_skip_ = 0;
  std::optional<uint64_t> stopped_at_;
};

}  // namespace hotlens::perf_data
