#include "agent/output/detailed_events.h"

namespace hotlens::agent {
namespace {

// JFR's way to say that a time does not apply.
constexpr uint64_t no_time = uint64_t{1} << 63;

// The event that the user asks for.
const char* event_name(SampleKind kind) {
  switch (kind) {
    case SampleKind::allocation:
      return "alloc";
    case SampleKind::monitor_wait:
    case SampleKind::park:
      return "lock";
    case SampleKind::native_allocation:
      return "nativemem";
    case SampleKind::socket_read:
    case SampleKind::socket_write:
      return "socket";
    case SampleKind::queue_wait:
      return "queue";
    case SampleKind::live_object:
      return "live";
    default:
      return "unfreed";
  }
}

// output/metadata.cpp has the names of the fields.
struct Fields {
  void put(std::initializer_list<uint64_t> values) const {
    for (const uint64_t value : values) {
      out.put_long(value);
    }
  }

  void begin(JfrType type) const {
    put_type(out, type);
    put({sample.time_ns, sample.thread, sample.stack});
  }

  void begin_span(JfrType type, uint64_t duration_ns) const {
    put_type(out, type);
    put({sample.time_ns, duration_ns, sample.thread, sample.stack});
  }

  void put_allocation() const {
    begin(JfrType::allocation);
    put({pools.use_class(subject), detail.size, detail.estimate(detail.size)});
  }

  void put_monitor_wait() const {
    begin_span(JfrType::monitor_enter, detail.duration_ns);
    put({pools.use_class(subject), 0, detail.address});
  }

  void put_park() const {
    const auto timeout = static_cast<uint64_t>(detail.timeout);
    begin_span(JfrType::thread_park, detail.duration_ns);
    put({pools.use_class(subject), detail.timeout > 0 ? timeout : no_time,
         detail.timeout < 0 ? -timeout : no_time, detail.address});
  }

  void put_native_memory(JfrType type) const {
    begin(type);
    out.put_string(subject);
    put({detail.address, detail.size, detail.estimate(detail.size)});

    if (type == JfrType::unfreed_memory) {
      put({sample.time_ns - detail.duration_ns});
    }
  }

  void put_transfer(JfrType type) const {
    begin_span(type, detail.duration_ns);
    out.put_string("");  // The host's name would take a lookup.
    out.put_string(subject);
    put({detail.number});

    if (type == JfrType::socket_read) {
      put({no_time, detail.size, detail.is_end_of_stream ? 1U : 0U});
    } else {
      put({detail.size});
    }
    out.put_big_endian(std::bit_cast<uint32_t>(static_cast<float>(detail.scale)));
  }

  void put_queue_wait() const {
    begin_span(JfrType::queue_time, detail.duration_ns);
    put({pools.use_class(subject), detail.estimate(detail.duration_ns)});
  }

  void put_live_object() const {
    begin_span(JfrType::old_object_sample, 0);
    put({sample.time_ns - detail.duration_ns, detail.size, detail.duration_ns, 0});

    // The object, with no description and no referrer. Then no length and no root.
    put({detail.address, pools.use_class(subject)});
    out.put_null_string();
    put({0});
    out.put_int(INT32_MIN);
    put({0, detail.estimate(detail.size), detail.number});
  }

  void put_list_end() const {
    put_type(out, JfrType::list_end);
    put({sample.time_ns});
    out.put_string(event_name(static_cast<SampleKind>(detail.number)));
    put({sample.time_ns - detail.duration_ns, detail.size});
  }

  const Sample& sample;
  const EventDetail& detail;
  std::string_view subject;
  ConstantPools& pools;
  jfr::Encoder& out;
};

}  // namespace

void DetailedEvents::encode(const Sample& sample, ConstantPools& pools, jfr::Encoder& out) {
  const auto detail = entries_->get<EventDetail>(sample.detail);
  const std::string_view subject = detail.subject != 0 ? as_text((*entries_)[detail.subject]) : "";
  const Fields fields = {sample, detail, subject, pools, out};

  Total& total = totals_[static_cast<size_t>(sample.kind)];
  ++total.samples;
  total.bytes += detail.estimate(detail.size);
  total.nanoseconds += detail.estimate(detail.duration_ns);

  switch (sample.kind) {
    case SampleKind::allocation:
      return fields.put_allocation();
    case SampleKind::monitor_wait:
      return fields.put_monitor_wait();
    case SampleKind::park:
      return fields.put_park();
    case SampleKind::native_allocation:
      return fields.put_native_memory(JfrType::native_allocation);
    case SampleKind::socket_read:
      return fields.put_transfer(JfrType::socket_read);
    case SampleKind::socket_write:
      return fields.put_transfer(JfrType::socket_write);
    case SampleKind::queue_wait:
      return fields.put_queue_wait();
    case SampleKind::live_object:
      return fields.put_live_object();
    case SampleKind::unfreed_memory:
      return fields.put_native_memory(JfrType::unfreed_memory);
    default:
      return fields.put_list_end();
  }
}

void DetailedEvents::add_totals_to(std::map<std::string, uint64_t>& counters) const {
  for (size_t index = 0; index < static_cast<size_t>(SampleKind::list_end); ++index) {
    const auto kind = static_cast<SampleKind>(index);
    const Total& total = totals_[index];
    const std::string name = event_name(kind);

    if (total.samples != 0 && is_part_of_list(kind)) {
      counters[name + " items listed"] += total.samples;
    } else if (total.samples != 0) {
      counters[name + " samples"] += total.samples;
      counters[name + " bytes"] += total.bytes;
      counters[name + " nanoseconds"] += total.nanoseconds;
    }
  }
}

}  // namespace hotlens::agent
