#include "sources/jfr/chunk_pipeline.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <deque>

namespace hotlens::jfr {
namespace {

// Each batch looks up its frames again, which pays only for a good number of stacks.
constexpr size_t stacks_per_batch = 64 << 10;

// Tasks whose results are taken in order. Few run ahead, which bounds the memory.
template <typename Result>
class OrderedTasks {
 public:
  using Compute = std::function<Result(size_t index, unsigned worker)>;

  OrderedTasks(WorkerPool& pool, size_t count, Compute compute)
      : pool_(pool), count_(count), compute_(std::move(compute)) {}
  OrderedTasks(const OrderedTasks&) = delete;

  // The tasks refer to what the caller is about to destroy.
  ~OrderedTasks() {
    for (Task& task : tasks_) {
      pool_.wait(task.done);
    }
  }

  // Passes on the task's exception.
  Result take_next() {
    for (; submitted_ < count_ && tasks_.size() <= pool_.size(); ++submitted_) {
      const auto work = std::make_shared<std::packaged_task<Result(size_t, unsigned)>>(compute_);
      const auto run = [work, index = submitted_](unsigned worker) { (*work)(index, worker); };
      tasks_.push_back({work->get_future(), pool_.submit(run)});
    }

    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    pool_.wait(task.done);
    return task.result.get();
  }

 private:
  struct Task {
    std::future<Result> result;
    std::future<void> done;
  };

  WorkerPool& pool_;
  size_t count_;
  Compute compute_;
  size_t submitted_ = 0;
  std::deque<Task> tasks_;
};

struct OpenChunk {
  Chunk chunk;
  ChunkFacts facts;
  ChunkSamples content;
  StackOptions stack_options;
  StackBatch first_batch;
  std::vector<Retirement> retirements;

  size_t batch_count() const {
    return std::max<size_t>(
        1, (content.stack_positions.size() - 1 + stacks_per_batch) / stacks_per_batch);
  }

  StackBatch read_batch(size_t index, MethodTable& methods) const {
    const auto rest = std::span(content.stack_positions).subspan(index * stacks_per_batch);
    return read_stacks(chunk, stack_options, rest.first(std::min(rest.size(), stacks_per_batch)),
                       methods);
  }
};

// Far cheaper than a fault for every few pages. Linux before 5.14 refuses, and does no harm.
void map_ahead(Bytes bytes) {
  const size_t skew = reinterpret_cast<uintptr_t>(bytes.data()) % sysconf(_SC_PAGESIZE);
  madvise(const_cast<uint8_t*>(bytes.data()) - skew, bytes.size() + skew, MADV_POPULATE_READ);
}

OpenChunk open_chunk(const ChunkSource& source, bool keeps_ticks, bool reads_machine_code,
                     MethodTable& methods) {
  map_ahead(source.place.bytes);
  OpenChunk open = {Chunk(source.place)};
  open.facts = read_facts(open.chunk);
  open.content = read_samples(open.chunk, open.facts, keeps_ticks);

  const int32_t pid = source.outer_pid.value_or(open.facts.pid);
  open.stack_options = {open.facts.producer, pid, reads_machine_code};
  open.first_batch = open.read_batch(0, methods);
  if (reads_machine_code) {
    open.retirements = read_retirements(open.chunk, pid, keeps_ticks);
  }
  return open;
}

constexpr StackId cut_off = UINT32_MAX;

// By the chunk's index of each stack.
std::vector<StackId> merge_stacks(const OpenChunk& open, WorkerPool& pool,
                                  std::span<MethodTable> methods, StackMerger& merger) {
  std::vector<StackId> ids;

  const auto merge = [&](const StackBatch& batch) {
    size_t index = ids.size();
    merger.add(batch, ids);

    for (const StackBatch::Stack& stack : batch.stacks) {
      ids[index] = stack.is_cut_off ? cut_off : ids[index];
      ++index;
    }
  };

  OrderedTasks<StackBatch> batches(
      pool, open.batch_count() - 1,
      [&](size_t index, unsigned worker) { return open.read_batch(index + 1, methods[worker]); });
  merger.add(open.retirements);
  merge(open.first_batch);
  for (size_t index = 1; index < open.batch_count(); ++index) {
    merge(batches.take_next());
  }
  return ids;
}

uint64_t count_samples(const std::vector<Sample>& samples) {
  uint64_t count = 0;
  for (const Sample& sample : samples) {
    count += sample.count;
  }
  return count;
}

void drop_cut_samples(ChunkSamples& content, const ChunkSource& source, Findings& findings) {
  const uint64_t before = count_samples(content.samples);
  std::erase_if(content.samples, [](const Sample& sample) { return sample.stack == cut_off; });
  const uint64_t kept = count_samples(content.samples);

  if (kept == 0) {
    throw Damage("it ends before the stacks of its samples");
  }
  findings.note_cut(source, kept, before - kept);

  // Which rows were one record is no longer known.
  if (kept != before) {
    for (Series& series : content.series) {
      series.event.record_count = 0;
    }
    for (const Sample& sample : content.samples) {
      ++content.series[sample.event].event.record_count;
    }
  }
}

}  // namespace

std::vector<MergedChunk> read_chunks(std::span<const ChunkSource> sources, bool keeps_ticks,
                                     const LoadContext& context, StackMerger& stacks,
                                     Findings& findings) {
  uint64_t total_size = 0;
  for (const ChunkSource& source : sources) {
    total_size += source.place.bytes.size();
  }
  context.progress.begin_phase("Reading JFR chunks", total_size);

  std::vector<MethodTable> methods(context.pool.size());
  OrderedTasks<OpenChunk> tasks(context.pool, sources.size(), [&](size_t index, unsigned worker) {
    return open_chunk(sources[index], keeps_ticks, context.reads_machine_code, methods[worker]);
  });
  std::vector<MergedChunk> merged;

  for (const ChunkSource& source : sources) {
    try {
      OpenChunk open = tasks.take_next();
      const std::vector<StackId> ids = merge_stacks(open, context.pool, methods, stacks);
      for (Sample& sample : open.content.samples) {
        sample.stack = ids[sample.stack];
      }
      if (source.place.is_cut) {
        drop_cut_samples(open.content, source, findings);
      }

      findings.note_facts(open.facts, !open.content.samples.empty());
      open.content.stack_positions = {};
      merged.push_back(
          {source.place.clock, source.outer_pid.value_or(open.facts.pid), std::move(open.content)});
      if (source.is_one_of_many) {
        merged.back().file = source.file_name;
        merged.back().host = open.facts.metadata.hostname;
      }
    } catch (const Damage& damage) {
      findings.note_unreadable(source, damage.what());
    }
    context.progress.advance(source.place.bytes.size());
  }
  return merged;
}

}  // namespace hotlens::jfr
