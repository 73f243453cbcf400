#include "sources/jfr/chunk_samples.h"

#include <algorithm>

#include "sources/jfr/sample_details.h"

namespace hotlens::jfr {
namespace {

// One record may stand for minutes of a sleeping thread. It is split just enough for time filters.
constexpr uint64_t time_steps_per_chunk = 256;

// How to read one sample type in this chunk.
struct Decoder {
  const SampleType* type;
  Record record;
  LabelFields labels;
  DetailLabels details;
  const HeldList* list;
  Slot time;
  Slot thread;
  Slot stack;
  Slot size;
  Slot scale;
  Slot count;
  Slot span;
  Slot detail;
  HashMap<uint64_t, EventId> series_by_detail;
};

Decoder make_decoder(const SampleType& sample_type, const Type& type, const Chunk& chunk,
                     const ChunkFacts& facts) {
  const auto list = facts.lists.find(sample_type.name);
  const auto either = [&](std::string_view name, std::string_view other) {
    return type.slot(name) != 0 ? type.slot(name) : type.slot(other);
  };
  const std::string_view detail = sample_type.split == Split::by_state ? "state" : "parkedClass";

  return {.type = &sample_type,
          .record = Record(type),
          .labels = LabelFields(type),
          .details = DetailLabels(chunk, type),
          .list = list != facts.lists.end() ? &list->second : nullptr,
          .time = type.slot("startTime"),
          .thread = either("sampledThread", "eventThread"),
          .stack = type.slot("stackTrace"),
          .size = type.slot(sample_type.size_field),
          .scale = type.slot(sample_type.scale_field),
          .count = type.slot(sample_type.count_field),
          .span = either("timeSpan", "duration"),
          .detail = sample_type.split != Split::none ? type.slot(detail) : 0};
}

bool declares_default_state(const Chunk& chunk) {
  const Type& type = chunk.schema().named("jdk.types.ThreadState");

  return std::ranges::any_of(chunk.pool(type), [&](const auto& entry) {
    return chunk.text(*chunk.constant(type, entry.first), "name") == "STATE_DEFAULT";
  });
}

ChunkThread describe_thread(const Chunk& chunk, const std::optional<Record>& thread) {
  if (!thread) {
    return {.name = "[unknown]"};
  }
  if (thread->get("virtual") != 0) {
    return {.name = "[virtual threads]"};
  }

  const std::string name = chunk.text(*thread, "javaName");
  return {static_cast<int32_t>(thread->get("osThreadId")), thread->get("javaThreadId"),
          name.empty() ? chunk.text(*thread, "osName") : name};
}

class SampleReader {
 public:
  SampleReader(const Chunk& chunk, const ChunkFacts& facts, bool keeps_ticks)
      : chunk_(chunk),
        facts_(facts),
        keeps_ticks_(keeps_ticks),
        has_default_state_(declares_default_state(chunk)),
        thread_type_(chunk.schema().named("java.lang.Thread")),
        stack_pool_(chunk.pool(chunk.schema().named("jdk.types.StackTrace"))) {
    for (const SampleType& sample_type : sample_types()) {
      const Type& type = chunk.schema().named(sample_type.source);
      const bool has_size =
          sample_type.size_field.empty() || type.slot(sample_type.size_field) != 0;

      if (!type.fields.empty() && has_size) {
        add_decoder(type.id, make_decoder(sample_type, type, chunk, facts));
      }
    }
  }

  ChunkSamples run() {
    result_.samples.reserve(count_records());
    chunk_.for_each_event([this](uint64_t type_id, Cursor& cursor) {
      if (auto found = decoders_.find(type_id); found != decoders_.end()) {
        for (Decoder& decoder : found.value()) {
          Cursor fields = cursor;
          decoder.record.read(fields);
          add_record(decoder);
        }
      } else {
        labels_.visit(type_id, cursor);
      }
    });

    put_in_time_order(result_.samples);
    return std::move(result_);
  }

 private:
  // A pass of its own costs less than moving millions of samples as their list grows.
  size_t count_records() const {
    size_t count = 0;
    chunk_.for_each_event(
        [&](uint64_t type_id, const Cursor&) { count += decoders_.count(type_id); });
    return count;
  }

  bool is_own_list(const Decoder& decoder) const {
    const std::string_view name = decoder.type->name;
    return facts_.producer == JvmRecorder::agent && (name == "live" || name == "unfreed");
  }

  // An event that our agent has recorded is there even without samples. An empty list, too,
  // replaces the one before.
  void add_decoder(uint64_t type_id, Decoder decoder) {
    const bool was_on = !facts_.setting("hotlens.Recording", decoder.type->name).empty();
    if (is_own_list(decoder) ? decoder.list != nullptr : was_on) {
      result_.series[find_series(decoder)].untested_bytes =
          decoder.list != nullptr ? decoder.list->untested_bytes : 0;
    }
    decoders_[type_id].push_back(std::move(decoder));
  }

  bool is_left_out(const Decoder& decoder) const {
    if (decoder.list != nullptr) {
      return decoder.record[decoder.time] != decoder.list->time;
    }
    const bool has_no_bytes = decoder.type->name == "socket-bytes" &&
                              static_cast<int64_t>(decoder.record[decoder.size]) <= 0;
    return has_no_bytes || is_own_list(decoder);
  }

  void add_record(Decoder& decoder) {
    if (decoder.size != 0 && is_left_out(decoder)) {
      return;
    }

    const Record& record = decoder.record;
    const EventId series = series_of(decoder);
    ++result_.series[series].event.record_count;

    const uint64_t ticks = record[decoder.time];
    const Sample sample = {.time_ns = keeps_ticks_ ? ticks : chunk_.clock().time_ns(ticks),
                           .weight = std::max(size_of(decoder), result_.series[series].period),
                           .stack = stack_of(record[decoder.stack]),
                           .thread = thread_of(record[decoder.thread]),
                           .event = series,
                           .labels = labels_of(decoder)};

    const auto count = static_cast<uint32_t>(record[decoder.count]);
    if (count <= 1) {
      result_.samples.push_back(sample);
    } else {
      add_run(sample, count, chunk_.clock().span_ns(record[decoder.span]));
    }
  }

  LabelSetId labels_of(Decoder& decoder) {
    const LabelSetId set = labels_.labels_of(decoder.record, decoder.labels);
    return decoder.size != 0
               ? decoder.details.add_to(set, decoder.record, decoder.list, result_.labels.table)
               : set;
  }

  uint64_t size_of(const Decoder& decoder) const {
    const Record& record = decoder.record;
    if (decoder.type->unit != Unit::bytes) {
      const uint64_t time_ns = chunk_.clock().span_ns(record[decoder.size]);
      return decoder.scale != 0 ? to_amount(time_ns * record.number(decoder.scale)) : time_ns;
    }

    // async-profiler once left the size of the TLAB at zero.
    const double size = record[decoder.size] != 0
                            ? record.number(decoder.size)
                            : record.number(record.type().slot("allocationSize"));
    return to_amount(size * (decoder.scale != 0 ? record.number(decoder.scale) : 1));
  }

  // The last of the samples was taken `span_ns` after the first.
  void add_run(const Sample& first, uint64_t count, uint64_t span_ns) {
    const uint64_t step_ns = chunk_.clock().duration_ns / time_steps_per_chunk + 1;
    const uint64_t pieces = std::min({count, span_ns / step_ns + 1, time_steps_per_chunk});

    for (uint64_t piece = 0; piece < pieces; ++piece) {
      const uint64_t start = count * piece / pieces;
      Sample& sample = result_.samples.emplace_back(first);
      sample.count = count * (piece + 1) / pieces - start;
      sample.weight *= sample.count;
      sample.time_ns += to_amount(static_cast<double>(span_ns) * start / (count - 1));
    }
  }

  EventId series_of(Decoder& decoder) {
    const auto [found, is_new] =
        decoder.series_by_detail.try_emplace(decoder.record[decoder.detail]);
    if (is_new) {
      found.value() = find_series(decoder);
    }
    return found->second;
  }

  EventId find_series(const Decoder& decoder) {
    const Field* field = decoder.record.type().field(decoder.detail);
    const auto detail =
        field != nullptr ? chunk_.follow(decoder.record, field->name) : std::nullopt;
    Series series = describe_series(*decoder.type, detail ? chunk_.text(*detail, "name") : "",
                                    facts_, has_default_state_);

    const auto known = std::ranges::find_if(result_.series, [&](const Series& other) {
      return other.event.identity() == series.event.identity();
    });
    if (known != result_.series.end()) {
      return known - result_.series.begin();
    }

    result_.series.push_back(std::move(series));
    return result_.series.size() - 1;
  }

  ThreadId thread_of(uint64_t key) {
    const auto [found, is_new] = threads_.try_emplace(key, result_.threads.size());
    if (is_new) {
      result_.threads.push_back(describe_thread(chunk_, chunk_.constant(thread_type_, key)));
    }
    return found->second;
  }

  StackId stack_of(uint64_t key) {
    uint32_t& number = key < low_stacks_.size() ? low_stacks_[key] : other_stacks_[key];

    if (number == 0) {
      const auto constant = stack_pool_.find(key);
      result_.stack_positions.push_back(constant != stack_pool_.end() ? constant->second : 0);
      number = result_.stack_positions.size();
    }
    return number - 1;
  }

  const Chunk& chunk_;
  const ChunkFacts& facts_;
  bool keeps_ticks_;
  bool has_default_state_;
  const Type& thread_type_;
  const Chunk::Pool& stack_pool_;

  HashMap<uint64_t, std::vector<Decoder>> decoders_;
  HashMap<uint64_t, ThreadId> threads_;

  // By key, and counted from one. Most producers' keys are dense enough for the far smaller table.
  std::vector<uint32_t> low_stacks_ = std::vector<uint32_t>(8 * stack_pool_.size());
  HashMap<uint64_t, uint32_t> other_stacks_;

  ChunkSamples result_;
  LabelReader labels_{chunk_, result_.labels};
};

}  // namespace

ChunkSamples read_samples(const Chunk& chunk, const ChunkFacts& facts, bool keeps_ticks) {
  return SampleReader(chunk, facts, keeps_ticks).run();
}

}  // namespace hotlens::jfr
