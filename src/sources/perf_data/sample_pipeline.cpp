#include "sources/perf_data/sample_pipeline.h"

#include "sources/perf_data/origin.h"
#include "sources/perf_data/wait_samples.h"

namespace hotlens::perf_data {
namespace {

// Large enough that handing one over costs little, small enough to stay in a cache.
constexpr uint64_t batch_size_in_bytes = 1 << 20;
constexpr size_t batch_size_in_samples = 1024;

// Bounds the memory that waits for workers.
size_t most_jobs(unsigned workers) {
  return 8 + 2 * workers;
}

bool is_ready(const std::future<void>& result) {
  return result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

SamplePipeline::SamplePipeline(const Header& header, const Origin& origin,
                               const LoadContext& context, BlockStore& blocks,
                               LoadedProfile& result)
    : header_(header),
      pool_(context.pool),
      blocks_(blocks),
      result_(result),
      machine_(header, {context.search, origin}, result.profile),
      generated_({context.search, origin}, recorded_architecture(header, origin),
                 result.profile.diagnostics),
      locations_([&context](const Module& module) {
        if (context.loads_modules_early) {
          prefetch(module.shared_from_this(), context.detail, context.pool);
        }
      }),
      waits_(header),
      merger_(header.events(), waits_, result.profile) {
  const Architecture architecture = recorded_architecture(header, origin);

  for (unsigned worker = 0; worker < pool_.size(); ++worker) {
    builders_.emplace_back(architecture, locations_);
  }
}

// After an error, workers may still be reading the batches.
SamplePipeline::~SamplePipeline() {
  for (Job& job : jobs_) {
    try {
      if (job.done.valid()) {
        pool_.wait(job.done);
      }
    } catch (const std::exception&) {
      // The first error is already on its way to the user.
    }
  }
}

void SamplePipeline::process(std::span<const QueuedRecord> records) {
  for (const QueuedRecord& queued : records) {
    if (waits_.is_active()) {
      waits_.follow(queued, machine_.processes());
    }
    if (queued.record.header.type != PERF_RECORD_SAMPLE) {
      machine_.apply(queued.record, queued.order);
      generated_.follow(queued, machine_);
      continue;
    }

    filling_.add(queued, machine_, generated_.space_at(queued.pid, queued.order));
    if (filling_.size_in_bytes >= batch_size_in_bytes ||
        filling_.entries.size() == batch_size_in_samples) {
      submit();
    }
  }

  if (!records.empty() && jobs_.empty() && filling_.entries.empty()) {
    blocks_.release_before(records.back().order);
  }
}

void SamplePipeline::submit() {
  Job& job = jobs_.emplace_back();
  std::swap(job.batch, filling_);
  job.done =
      pool_.submit([this, &job](unsigned worker) { job.batch.build_stacks(builders_[worker]); });

  while (!jobs_.empty() &&
         (jobs_.size() > most_jobs(pool_.size()) || is_ready(jobs_.front().done))) {
    merge_oldest();
  }

  if (!spare_batches_.empty()) {
    filling_ = std::move(spare_batches_.back());
    spare_batches_.pop_back();
  }
}

void SamplePipeline::merge_oldest() {
  Job& job = jobs_.front();
  pool_.wait(job.done);

  merger_.merge(job.batch);
  blocks_.release_before(job.batch.last_order);

  job.batch.clear();
  spare_batches_.push_back(std::move(job.batch));
  jobs_.pop_front();
}

void SamplePipeline::finish() {
  if (!filling_.entries.empty()) {
    submit();
  }
  while (!jobs_.empty()) {
    merge_oldest();
  }

  result_.profile.events.resize(header_.events().size());
  add_wait_samples(waits_.finish(header_.end_ns(), result_.profile.diagnostics),
                   merger_.switch_stacks(), machine_.codes(), locations_, result_.profile);

  result_.profile.locations = locations_.take();
  result_.modules = machine_.codes().modules();
  for (const auto& module : result_.modules) {
    result_.profile.codes.push_back(module->code());
  }
  generated_.finish(result_);
}

}  // namespace hotlens::perf_data
