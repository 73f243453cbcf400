// Takes records in time order, has workers build the stacks of the samples, and merges the results
// in the same order. The profile is thus the same with any number of workers.
#pragma once

#include <deque>
#include <future>

#include "sources/loaded_profile.h"
#include "sources/perf_data/block_store.h"
#include "sources/perf_data/generated_code.h"
#include "sources/perf_data/sample_merger.h"

namespace hotlens::perf_data {

class SamplePipeline {
 public:
  SamplePipeline(const Header& header, const Origin& origin, const LoadContext& context,
                 BlockStore& blocks, LoadedProfile& result);
  SamplePipeline(const SamplePipeline&) = delete;
  ~SamplePipeline();

  void process(std::span<const QueuedRecord> records);

  // Waits for the workers, and hands the locations and modules to the result.
  void finish();

 private:
  struct Job {
    SampleBatch batch;
    std::future<void> done;
  };

  void renew_builders();
  void apply_late_build_ids();
  void add(QueuedRecord queued);
  void submit();
  void finish_jobs();
  void merge_oldest();

  const Header& header_;
  WorkerPool& pool_;
  BlockStore& blocks_;
  LoadedProfile& result_;

  Architecture architecture_;
  std::vector<bool> has_raw_waits_;  // By event.
  size_t known_build_ids_ = 0;

  Machine machine_;
  GeneratedCode generated_;
  LocationTable locations_;
  std::deque<StackBuilder> builders_;
  WaitTracker waits_;
  SampleMerger merger_;

  SampleBatch filling_;
  std::deque<Job> jobs_;
  std::vector<SampleBatch> spare_batches_;
};

}  // namespace hotlens::perf_data
