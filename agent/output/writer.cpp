#include "agent/output/writer.h"

#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

// Keeps the buffers small enough to stay in the CPU's cache.
constexpr size_t batch_bytes = 192 << 10;

void add_counters(const CounterValues& more, CounterValues& totals) {
  for (const auto& [name, value] : more) {
    if (value != 0) {
      totals[name] += value;
    }
  }
}

}  // namespace

Writer::Writer(RecordingFile& file, Storage& storage, ThreadDirectory& threads, CodeNames& names,
               RecordingInfo info)
    : file_(file),
      storage_(storage),
      threads_(threads),
      names_(names),
      info_(std::move(info)),
      chunk_start_ns_(now_ns()) {}

void Writer::write_batch(EventBatch& batch) {
  for (size_t index = 0; index < counter_names.size(); ++index) {
    unwritten_counters_[std::string(counter_names[index])] +=
        storage_.counters().take(static_cast<Counter>(index));
  }

  CounterValues counters = unwritten_counters_;
  if (!open_->failure) {
    open_->failure = open_->chunk.append(batch.finish(counters, now_ns()), open_->pools);
  }

  if (open_->failure) {
    unwritten_counters_["lost: write failed"] += batch.sample_count();
  } else {
    unwritten_counters_.clear();
    add_counters(counters, written_counters_);
    samples_written_ += batch.sample_count();
  }
}

void Writer::drain_code(Generation& generation, EventBatch& batch) {
  generation.code.drain([&](Bytes record) {
    open_->pools.add_content(BlobContent::decode(record));
    if (open_->pools.pending_bytes() > batch_bytes) {
      write_batch(batch);
      batch = EventBatch(generation.entries);
    }
  });
  unwritten_counters_["code not captured"] += generation.code.take_refusals();

  for (const Retirement& retirement : names_.retirements().poll()) {
    batch.add_retirement(retirement, now_ns());
  }
}

CounterValues Writer::counter_totals() const {
  CounterValues totals = written_counters_;
  add_counters(unwritten_counters_, totals);
  return totals;
}

void Writer::open_chunk(Generation& generation, EventBatch& batch) {
  open_ = std::make_unique<OpenChunk>(Chunk(file_, chunk_start_ns_), generation.entries, names_,
                                      threads_);
  batch.add_mark(file_.mark(), chunk_start_ns_);
  batch.add_recording(info_, chunk_start_ns_);
}

Failure Writer::begin() {
  EventBatch batch(storage_.current().entries);
  open_chunk(storage_.current(), batch);
  write_batch(batch);
  return open_->failure;
}

Failure Writer::drain(Generation& generation) {
  EventBatch batch(generation.entries);
  if (!open_) {
    open_chunk(generation, batch);
  }

  ConstantPools& pools = open_->pools;
  pools.update_renamed_threads();

  // Only those that are there now: threads may add samples as fast as they are written.
  for (size_t left = generation.samples.unread(); left != 0; --left) {
    const Sample* sample = generation.samples.read_next();
    if (sample == nullptr) {
      break;
    }

    pools.use_thread(sample->thread);
    pools.use_labels(sample->labels);
    batch.add_sample(*sample, pools);
    if (batch.size() + pools.pending_bytes() > batch_bytes) {
      write_batch(batch);
      batch = EventBatch(generation.entries);
    }
  }

  drain_code(generation, batch);
  write_batch(batch);
  return open_->failure;
}

Failure Writer::flush() {
  Failure failure = storage_.wants_swap() ? end_chunk() : drain(storage_.current());
  if (failure && open_) {
    end_chunk();
  }

  threads_.forget_ended();
  return failure;
}

Failure Writer::end_chunk() {
  const uint64_t end_ns = now_ns();
  Failure failure;

  // For a moment both generations are in use.
  names_.release_pages();
  storage_.swap([&](Generation& generation) { failure = drain(generation); });

  open_.reset();
  chunk_start_ns_ = end_ns;
  return failure;
}

}  // namespace hotlens::agent
