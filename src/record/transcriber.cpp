#include "record/transcriber.h"

#include <algorithm>

#include "record/writing/record_encoding.h"
#include "symbols/running_kernel.h"

namespace hotlens::record {
namespace {

using perf_data::QueuedRecord;

SearchContext live_context(const MappedBinaries& binaries, const std::string& side_folder) {
  return {
      .origin = {.is_this_host = true,
                 .is_this_boot = true,
                 .os_release = running_kernel::release(),
                 .side_folder = side_folder},
      .held_paths = [&binaries](const BuildId& id) { return binaries.paths_of(id); },
      .may_download = false,
  };
}

}  // namespace

Transcriber::Transcriber(const perf_data::Header& header, const std::vector<StoredEvent>& stored,
                         PerfDataWriter& writer, const std::string& side_folder)
    : stored_(stored),
      writer_(writer),
      keeper_(side_folder),
      machine_(header, live_context(binaries_, side_folder), tasks_),
      locations_([this](const Module& module) { keeper_.keep(module); }),
      stacks_(host_architecture, locations_,
              host_architecture == Architecture::x86_64 ? &live_code_ : nullptr) {
  for (const StoredEvent& event : stored) {
    summary_.events.push_back({event.name});
  }
}

void Transcriber::transcribe(const QueuedRecord& queued) {
  encoded_.clear();

  if (queued.record.header.type == PERF_RECORD_SAMPLE) {
    transcribe_sample(queued);
  } else if (queued.record.header.type == PERF_RECORD_MMAP2) {
    transcribe_mapping(queued);
  } else {
    transcribe_other(queued);
  }
  writer_.add(encoded_.bytes());
}

void Transcriber::transcribe_sample(const QueuedRecord& queued) {
  const perf_event_attr& attribute = queued.event->attribute;
  perf::SampleRecord sample;
  if (!perf::parse_sample(attribute, queued.record.bytes(), sample)) {
    throw queued.record.too_short("sample");
  }

  const perf_data::AddressSpaces spaces = {machine_.processes().address_space(sample.pid),
                                           machine_.codes().kernel_space()};
  const StackEnd end = stacks_.build(attribute, sample, spaces);
  const Stack stack = {stacks_.frames(), stacks_.kernel_frame_count(), end};

  // The kernel's copy ends by itself at the top of the main thread's stack, which an exec moves.
  if (sample.tid != sample.pid) {
    stack_tops_.set(sample.tid, stacks_.stack_top());
  }

  const EventId event = queued.event->id;
  sample.id = stored_[event].id;
  encode_sample(sample, stack, (attribute.sample_type & PERF_SAMPLE_RAW) != 0, encoded_);

  ++summary_.events[event].samples;
  ++summary_.stack_ends[static_cast<size_t>(end)];
  if (event == 0) {
    const LocationId leaf = stack.frames.front().location;
    leaf_weights_.resize(std::max<size_t>(leaf_weights_.size(), leaf + 1));
    leaf_weights_[leaf] += sample.period;
  }
}

void Transcriber::transcribe_mapping(const QueuedRecord& queued) {
  perf::SampleId id;
  perf::parse_sample_id(queued.event->attribute, queued.record.bytes(), id);
  id.id = stored_.front().id;

  perf_data::MmapRecord mmap = perf_data::parse_mmap(queued.record);
  mmap.build_id = binaries_.identify(mmap, id.time_ns);
  keeper_.note_mapping(mmap, id.time_ns != 0);

  encode_mmap(mmap, id, encoded_);
  apply_encoded(queued);
}

void Transcriber::transcribe_other(const QueuedRecord& queued) {
  const perf_data::RawRecord& record = queued.record;

  // The file does not list the tracking event.
  const EventId event = queued.event->id < stored_.size() ? queued.event->id : 0;
  encode_copy(record.bytes(), stored_[event].id, encoded_);
  apply_encoded(queued);

  if (record.header.type == PERF_RECORD_EXIT && queued.pid == queued.tid) {
    keeper_.note_exit(queued.pid);
  } else if (record.header.type == PERF_RECORD_EXIT) {
    stack_tops_.set(queued.tid, 0);
  } else if (record.header.type == PERF_RECORD_THROTTLE) {
    ++summary_.throttles;
  } else if (record.header.type == PERF_RECORD_LOST) {
    ByteCursor body = record.body();
    body.skip(sizeof(uint64_t));
    summary_.lost += body.read<uint64_t>();
    has_lost_tracking_ = has_lost_tracking_ || queued.event->id == stored_.size();
  }
}

// The unwinder thus sees the machine as a reader of the file will.
void Transcriber::apply_encoded(const QueuedRecord& queued) {
  const uint8_t* start = encoded_.bytes().data();
  machine_.apply({start, queued.record.position, load<perf_event_header>(start)}, queued.order);
}

void Transcriber::add_unannounced_loss(uint64_t total_lost, uint64_t time_ns) {
  if (total_lost <= summary_.lost) {
    return;
  }

  encoded_.clear();
  encode_loss(total_lost - summary_.lost, {.time_ns = time_ns, .id = stored_.front().id, .cpu = 0},
              encoded_);
  writer_.add(encoded_.bytes());
  summary_.lost = total_lost;
}

Summary Transcriber::finish() {
  const std::vector<Location> locations = locations_.take();
  const Modules& modules = machine_.codes().modules();

  summary_.warnings = keeper_.finish(locations, modules);
  if (has_lost_tracking_) {
    summary_.warnings.emplace_back(
        "the kernel had to drop reports of mappings or threads, so some samples may have no name, "
        "or that of code which was there before");
  }

  summary_.hottest = hottest_functions(leaf_weights_, locations, modules);
  return std::move(summary_);
}

}  // namespace hotlens::record
