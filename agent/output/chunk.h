// One JFR chunk that grows at the end of a file, and is whole after every append.
#pragma once

#include "agent/output/constant_pools.h"
#include "agent/output/recording_file.h"

namespace hotlens::agent {

class Chunk {
 public:
  // Nothing is written before the first append.
  Chunk(RecordingFile& file, uint64_t start_ns);

  // Writes the events and a checkpoint with the new constants, and then the header.
  Failure append(const jfr::Encoder& events, ConstantPools& pools);

 private:
  void put_header(jfr::Encoder& out, uint64_t size, uint64_t time_ns) const;

  RecordingFile& file_;
  uint64_t offset_;
  uint64_t start_ns_;
  uint64_t start_since_epoch_ns_;
  uint64_t last_checkpoint_ = 0;  // From the chunk's start.
  jfr::Encoder checkpoint_;
  jfr::Encoder block_;
};

}  // namespace hotlens::agent
