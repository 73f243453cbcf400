#include "sources/perf_data/sample_pipeline.h"

#include "sources/foreign_names.h"
#include "sources/perf_data/origin.h"
#include "sources/perf_data/user_chains.h"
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

std::vector<bool> find_raw_waits(const Header& header) {
  std::vector<Event> events;
  header.describe_events(events);

  std::vector<bool> has_them;
  for (size_t index = 0; index < events.size(); ++index) {
    has_them.push_back(events[index].name.starts_with(perf_off_cpu_event) &&
                       (header.events()[index].attribute.sample_type & PERF_SAMPLE_RAW) != 0);
  }
  return has_them;
}

}  // namespace

SamplePipeline::SamplePipeline(const Header& header, const Origin& origin,
                               const LoadContext& context, BlockStore& blocks,
                               LoadedProfile& result)
    : header_(header),
      pool_(context.pool),
      blocks_(blocks),
      result_(result),
      architecture_(recorded_architecture(header, origin)),
      has_raw_waits_(find_raw_waits(header)),
      machine_(header, {context.search, origin}, result.profile),
      generated_({context.search, origin}, architecture_, result.profile.diagnostics),
      locations_([&context](const Module& module) {
        if (context.loads_modules_early) {
          prefetch(module.shared_from_this(), context.detail, context.pool);
        }
      }),
      waits_(header),
      merger_(header.events(), waits_, result.profile) {
  renew_builders();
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

void SamplePipeline::renew_builders() {
  builders_.clear();
  for (unsigned worker = 0; worker < pool_.size(); ++worker) {
    builders_.emplace_back(architecture_, locations_);
  }
}

// `perf inject` sends a build id just before the first sample that needs it, long after the
// mapping.
void SamplePipeline::apply_late_build_ids() {
  const size_t count = header_.metadata().build_ids.size();

  if (std::exchange(known_build_ids_, count) != count && machine_.apply_late_build_ids()) {
    // The builders remember what they have found out without them.
    finish_jobs();
    renew_builders();
  }
}

void SamplePipeline::process(std::span<const QueuedRecord> records) {
  apply_late_build_ids();

  for (const QueuedRecord& queued : records) {
    if (waits_.is_active()) {
      waits_.follow(queued, machine_.processes());
    }
    if (SampleBatch::takes(queued.record.header.type)) {
      add(queued);
    } else {
      machine_.apply(queued.record, queued.order);
      generated_.follow(queued, machine_);
    }
  }

  // Where samples are rare, a batch that waits to be filled would hold on to all the data between.
  if (blocks_.is_half_full()) {
    finish_jobs();
  }
  if (!records.empty() && jobs_.empty() && filling_.entries.empty()) {
    blocks_.release_before(records.back().order);
  }
}

void SamplePipeline::add(QueuedRecord queued) {
  auto kind = SampleBatch::Kind::sample;

  if (queued.record.header.type != PERF_RECORD_SAMPLE) {
    kind = SampleBatch::Kind::deferred_chain;
  } else if (queued.event->id < has_raw_waits_.size() && has_raw_waits_[queued.event->id]) {
    kind = SampleBatch::Kind::raw_wait;
    const perf::SampleRecord wait = parse_raw_wait(queued.event->attribute, queued.record);
    queued.pid = wait.pid;
    queued.tid = wait.tid;
  }

  filling_.add(queued, kind, machine_, generated_.space_at(queued.pid, queued.order));
  if (filling_.size_in_bytes >= batch_size_in_bytes ||
      filling_.entries.size() == batch_size_in_samples) {
    submit();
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

void SamplePipeline::finish_jobs() {
  if (!filling_.entries.empty()) {
    submit();
  }
  while (!jobs_.empty()) {
    merge_oldest();
  }
}

void SamplePipeline::finish() {
  finish_jobs();
  merger_.join_deferred_chains();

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
