#include "sources/perf_data/reader.h"

#include <queue>

#include "sources/perf_data/container.h"
#include "sources/perf_data/loss_counter.h"
#include "sources/perf_data/origin.h"
#include "sources/perf_data/sample_pipeline.h"
#include "sources/side_folder.h"

namespace hotlens::perf_data {
namespace {

// Room for two rounds of a busy recording. Machines with more workers also record larger rounds.
uint64_t resident_budget(unsigned workers) {
  return (64 + 8 * uint64_t{workers}) << 20;
}

void refuse_overflow(const std::string& name, const Profile& profile) {
  std::vector<uint64_t> totals(profile.events.size());

  for (size_t row = 0; row < profile.samples.size(); ++row) {
    uint64_t& total = totals[profile.samples.event[row]];
    if (__builtin_add_overflow(total, profile.samples.weight[row], &total)) {
      throw Error("{}: damaged data: the periods add up to more than 64 bits hold", name);
    }
  }
}

// Goes through the records once, in file order, and sends each to the part that it concerns.
class Scan {
 public:
  Scan(const Input& input, const LoadContext& context, LoadedProfile& result)
      : context_(context),
        result_(result),
        blocks_(resident_budget(context.pool.size())),
        container_(input, header_, blocks_) {
    if (input.status().is_regular && !header_.events().empty()) {
      result_.side_folder =
          side_folder::find(input.name(), header_.events()[0].first_recorded_id, warnings());
    }
    if (header_.is_by_hotlens() && !header_.end_ns()) {
      warnings().push_back(input.name() +
                           ": the recording is unfinished (the recorder was killed, ran out of "
                           "space or is still running); using what it has written");
    }
  }

  void run() {
    context_.progress.begin_phase("Reading samples", container_.size());

    // A file that shrinks reads as zeros, which would otherwise be blamed on its content.
    try {
      read_streams();
      pipeline().process(queue_.take_all());
      pipeline().finish();
    } catch (const Error&) {
      container_.verify();
      throw;
    }
    container_.verify();

    Profile& profile = result_.profile;
    header_.describe_events(profile.events);
    profile.metadata = header_.metadata();
    profile.metadata.start_wall_ns = header_.wall_time_ns(profile.samples.first_time_ns);
    profile.metadata.stack_copy_size = header_.events().largest_stack_copy();
    std::ranges::move(container_.warnings(), std::back_inserter(warnings()));
    losses_.report_to(profile.diagnostics);
  }

 private:
  // The files of a directory advance together in time, so that their blocks are done in turn.
  void read_streams() {
    using Turn = std::pair<uint64_t, size_t>;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
    for (size_t index = 0; index < container_.streams().size(); ++index) {
      turns.emplace(0, index);
    }

    while (!turns.empty()) {
      const size_t index = turns.top().second;
      turns.pop();
      if (read_some(container_.streams()[index])) {
        turns.emplace(last_order_, index);
      }
    }
  }

  // Returns false at the end of the stream.
  bool read_some(RecordStream& stream) {
    const uint64_t start = stream.position();
    RawRecord record;

    for (uint64_t size = 0; size < BlockStore::block_size; size += record.header.size) {
      if (!stream.next(record)) {
        return false;
      }
      route(record);
    }

    context_.progress.advance(stream.position() - start);
    return true;
  }

  void route(const RawRecord& record) {
    const uint32_t type = record.header.type;

    if (type != 0 && type <= perf::record_deferred_call_chain) {
      route_kernel_record(record);
    } else if (type == perf::record_finished_round) {
      end_round();
    } else if (type < perf::record_attribute || !header_.read_record(record)) {
      count_unknown(type);
    }
  }

  void route_kernel_record(const RawRecord& record) {
    if (header_.events().empty()) {
      throw record.position.error("damaged data: records come before the description of any event");
    }

    const PerfEvent* event = header_.events().event_of(record);
    if (event == nullptr) {
      ++diagnostics().sample_records;
      ++diagnostics().oddities["samples of an undeclared event, skipped"];
      return;
    }

    perf::SampleId id;
    const bool is_sample = record.header.type == PERF_RECORD_SAMPLE;
    if (!perf::parse_sample_id(event->attribute, record.bytes(), id) && is_sample) {
      throw record.too_short("sample");
    }

    if (!is_sample) {
      losses_.count(record, id.time_ns);
    }
    if (SampleBatch::takes(record.header.type) || Machine::is_changed_by(record.header.type) ||
        WaitTracker::is_switch_record(record.header.type)) {
      enqueue(record, *event, id);
    }
  }

  void enqueue(const RawRecord& record, const PerfEvent& event, const perf::SampleId& id) {
    const bool is_sample = record.header.type == PERF_RECORD_SAMPLE;
    const bool has_time = (event.attribute.sample_type & PERF_SAMPLE_TIME) != 0 &&
                          (is_sample || event.attribute.sample_id_all);

    // Without a time, the place in the file is all there is to go by.
    const uint64_t order = has_time ? order_of(id.time_ns) : last_order_ + 1;
    last_order_ = queue_.push({order, record, &event, id.pid, id.tid});
    blocks_.note_queued(last_order_);

    if (record.header.type == PERF_RECORD_MMAP2 && !pipeline_ && origin_probe_.wants_mapping()) {
      origin_probe_.probe(parse_mmap(record));
    }
  }

  // perf fills in ones for a time that it lacks.
  uint64_t order_of(uint64_t time_ns) const {
    if (time_ns < first_made_up_time) {
      return time_ns;
    }
    return time_ns == UINT64_MAX ? 0 : queue_.latest_order();
  }

  void end_round() {
    // Rounds mean nothing across the files of a directory.
    if (container_.streams().size() != 1) {
      return;
    }

    const auto records = queue_.end_round();
    if (!records.empty()) {
      pipeline().process(records);
    }
  }

  void count_unknown(uint32_t type) {
    // Real recordings have a few new types. Garbage would have millions.
    constexpr size_t most_listed = 32;
    auto& oddities = diagnostics().oddities;
    const std::string description = fmt::format("records of unknown type {}, skipped", type);

    const bool is_listed = oddities.size() < most_listed || oddities.contains(description);
    ++oddities[is_listed ? description : "records of other unknown types, skipped"];
  }

  // Starts as late as it can, since a pipe describes its origin in its first records.
  SamplePipeline& pipeline() {
    if (!pipeline_) {
      Origin origin = origin_probe_.conclude(header_.metadata(), container_.status());
      describe_clock(header_, queue_.latest_order(), origin);
      origin.side_folder = result_.side_folder;
      pipeline_.emplace(header_, origin, context_, blocks_, result_);
    }
    return *pipeline_;
  }

  Diagnostics& diagnostics() { return result_.profile.diagnostics; }
  std::vector<std::string>& warnings() { return diagnostics().warnings; }

  const LoadContext& context_;
  LoadedProfile& result_;

  Header header_;
  BlockStore blocks_;
  Container container_;
  RecordQueue queue_;
  uint64_t last_order_ = 0;
  LossCounter losses_;
  OriginProbe origin_probe_;
  std::optional<SamplePipeline> pipeline_;
};

}  // namespace

bool recognises(const Input& input) {
  const std::string_view head = input.head();

  // The other two are big-endian files and version 1, which get a message of their own.
  return input.status().is_directory || head.starts_with(perf::file_magic) ||
         head.starts_with("2ELIFREP") || head.starts_with("PERFFILE");
}

LoadedProfile read(const Input& input, const LoadContext& context) {
  LoadedProfile result;
  Scan(input, context, result).run();

  refuse_overflow(input.name(), result.profile);
  return result;
}

}  // namespace hotlens::perf_data
