// Turns the kernel's records into those of the file: stack copies into call chains, and the files
// of mappings into build ids.
#pragma once

#include "record/keeping/keeper.h"
#include "record/keeping/mapped_binaries.h"
#include "record/stack_tops.h"
#include "record/summary.h"
#include "record/writing/perf_data_writer.h"
#include "sources/perf_data/record_queue.h"
#include "sources/perf_data/stack_builder.h"

namespace hotlens::record {

class Transcriber {
 public:
  // `header` has the events as the kernel knows them, and `stored` as the file does.
  Transcriber(const perf_data::Header& header, const std::vector<StoredEvent>& stored,
              PerfDataWriter& writer, const std::string& side_folder);

  // Records must come in time order.
  void transcribe(const perf_data::QueuedRecord& queued);

  // The kernel announces a loss with the next record, and after the last there is none.
  void add_unannounced_loss(uint64_t total_lost, uint64_t time_ns);

  const StackTops& stack_tops() const { return stack_tops_; }

  // Completes the side folder and the cache.
  Summary finish();

 private:
  void transcribe_sample(const perf_data::QueuedRecord& queued);
  void transcribe_mapping(const perf_data::QueuedRecord& queued);
  void transcribe_other(const perf_data::QueuedRecord& queued);
  void apply_encoded(const perf_data::QueuedRecord& queued);

  std::vector<StoredEvent> stored_;
  PerfDataWriter& writer_;
  ByteBuilder encoded_;

  MappedBinaries binaries_;
  Keeper keeper_;
  Profile tasks_;
  perf_data::Machine machine_;
  perf_data::LocationTable locations_;
  perf_data::LiveCode live_code_;
  perf_data::StackBuilder stacks_;
  StackTops stack_tops_;

  Summary summary_;
  bool has_lost_tracking_ = false;
  std::vector<uint64_t> leaf_weights_;  // By location.
};

}  // namespace hotlens::record
