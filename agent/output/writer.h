// Moves samples from the storage to a file. Each generation of the storage becomes one chunk.
#pragma once

#include "agent/output/chunk.h"
#include "agent/output/events.h"
#include "agent/storage/storage.h"

namespace hotlens::agent {

// Samples that cannot be written are counted, and the next chunk tries again.
class Writer {
 public:
  Writer(RecordingFile& file, Storage& storage, ThreadDirectory& threads, CodeNames& names,
         RecordingInfo info);

  // Writes the start of the first chunk, which takes no time.
  Failure begin();

  // Writes the samples that are there, and begins a new chunk if the storage is filling up.
  Failure flush();

  // Writes every sample that has been taken, and ends the chunk.
  Failure end_chunk();

  // For the next flush to write.
  void count(const std::string& counter, uint64_t amount) {
    unwritten_counters_[counter] += amount;
  }

  uint64_t samples_written() const { return samples_written_; }

  // Since the start, with those that could not be written yet.
  CounterValues counter_totals() const;

 private:
  struct OpenChunk {
    OpenChunk(Chunk its_chunk, InternTable& entries, CodeNames& names, ThreadDirectory& threads)
        : chunk(std::move(its_chunk)), pools(entries, names, threads) {}

    Chunk chunk;
    ConstantPools pools;
    Failure failure;  // Its constants may be missing, so nothing more can go into it.
  };

  void open_chunk(Generation& generation, EventBatch& batch);
  Failure drain(Generation& generation);
  void drain_code(Generation& generation, EventBatch& batch);
  void write_batch(EventBatch& batch);

  RecordingFile& file_;
  Storage& storage_;
  ThreadDirectory& threads_;
  CodeNames& names_;
  const RecordingInfo info_;

  std::unique_ptr<OpenChunk> open_;
  uint64_t chunk_start_ns_;
  CounterValues unwritten_counters_;
  CounterValues written_counters_;
  uint64_t samples_written_ = 0;
};

}  // namespace hotlens::agent
