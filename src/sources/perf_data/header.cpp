#include "sources/perf_data/header.h"

#include <array>

#include "core/perf/event_names.h"
#include "core/perf/extensions.h"
#include "sources/foreign_names.h"

namespace hotlens::perf_data {
namespace {

constexpr size_t build_id_field_size = 24;
constexpr size_t longest_build_id = 20;

constexpr std::array<std::string_view, 6> event_type_names = {"hardware", "software", "tracepoint",
                                                              "cache",    "raw",      "breakpoint"};

std::string read_string(ByteCursor& cursor) {
  return std::string(text_before_nul(cursor.take(cursor.read<uint32_t>())));
}

std::string read_command_line(ByteCursor& cursor) {
  std::string line;

  for (auto count = cursor.read<uint32_t>(); count > 0 && cursor.ok(); --count) {
    line += (line.empty() ? "" : " ") + read_string(cursor);
  }
  return line;
}

void describe_event(const perf_event_attr& attribute, Event& event) {
  const bool is_clock = perf::is_clock_event(attribute);
  const bool is_raised_by_software =
      attribute.type == PERF_TYPE_TRACEPOINT || attribute.type == PERF_TYPE_SOFTWARE;

  event.name = perf::event_name(attribute);
  event.source =
      attribute.type < event_type_names.size() ? event_type_names[attribute.type] : "pmu";
  event.unit = is_clock ? Unit::nanoseconds : Unit::count;
  event.is_read_with_another =
      (attribute.sample_type & PERF_SAMPLE_READ) != 0 && attribute.sample_period == 0;

  // At a fixed rate the kernel keeps changing the period, so samples follow time, not the event.
  const bool follows_time = is_clock || event.name.ends_with("cycles");
  event.is_measured_by_weight =
      event.is_read_with_another ? !is_clock : attribute.freq && !follows_time;
  event.is_precise = !event.is_read_with_another &&
                     (attribute.precise_ip >= 2 || (is_raised_by_software && !is_clock));
}

}  // namespace

void Header::read_feature(uint64_t feature, Bytes content, const FilePosition& position) {
  ByteCursor cursor(content);
  if (content.empty()) {
    return;
  }

  switch (feature) {
    case perf::feature_build_id:
      while (!cursor.at_end()) {
        read_build_id(cursor);
      }
      break;
    case perf::feature_hostname:
      metadata_.hostname = read_string(cursor);
      break;
    case perf::feature_os_release:
      metadata_.os_release = read_string(cursor);
      break;
    case perf::feature_version:
      metadata_.recorder = read_string(cursor);
      metadata_.recorder.insert(0, is_by_hotlens() ? "" : "perf ");
      break;
    case perf::feature_sample_times:
      cursor.skip(sizeof(uint64_t));
      end_ns_ = cursor.read<uint64_t>();
      break;
    case perf::feature_clock_data:
      cursor.skip(2 * sizeof(uint32_t));  // A version, and the id of the clock.
      wall_offset_ns_ = cursor.read<uint64_t>();
      *wall_offset_ns_ -= cursor.read<uint64_t>();
      break;
    case perf::feature_architecture:
      metadata_.architecture = read_string(cursor);
      break;
    case perf::feature_cpu_description:
      metadata_.cpu = read_string(cursor);
      break;
    case perf::feature_command_line:
      metadata_.command = read_command_line(cursor);
      break;
    case perf::feature_event_description:
      read_event_names(cursor);
      break;
    default:
      break;
  }

  if (!cursor.ok()) {
    throw position.error(
        fmt::format("header section {} is damaged: its content does not fit its size", feature));
  }
}

void Header::read_build_id(ByteCursor& cursor) {
  const auto header = cursor.read<perf_event_header>();
  ByteCursor entry(cursor.take(header.size - sizeof header));
  entry.skip(sizeof(int32_t));  // The pid of a virtual machine.

  const Bytes field = entry.take(build_id_field_size);
  if (!entry.ok()) {
    return cursor.fail();
  }

  const bool has_size = (header.misc & perf::misc_build_id_has_size) != 0;
  const BuildId id(field.first(
      std::min<size_t>(has_size ? field[longest_build_id] : SIZE_MAX, longest_build_id)));
  const std::string path(text_before_nul(entry.rest()));
  metadata_.build_ids.push_back({path, id});

  // perf lists the kernel under the path of its vmlinux, if it found one.
  const uint16_t mode = header.misc & PERF_RECORD_MISC_CPUMODE_MASK;
  const bool is_vmlinux = mode == PERF_RECORD_MISC_KERNEL && !path.starts_with('[') &&
                          path.find(".ko") == std::string::npos;
  if (mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER) {
    return;
  }

  // Two builds under one path, as in two containers: neither can be told from the other.
  const auto [known, is_new] = build_ids_.emplace(is_vmlinux ? "[kernel.kallsyms]" : path, id);
  if (!is_new && known->second != id) {
    known->second = {};
  }
}

void Header::read_event_names(ByteCursor& cursor) {
  const auto count = cursor.read<uint32_t>();
  const auto attribute_size = cursor.read<uint32_t>();

  names_.clear();
  while (names_.size() < count && cursor.ok()) {
    cursor.skip(attribute_size);
    const auto id_count = cursor.read<uint32_t>();
    std::string name = read_string(cursor);

    const perf::Words ids(cursor.take_array(id_count, sizeof(uint64_t)));
    names_.push_back({ids.empty() ? std::nullopt : std::optional(ids[0]), std::move(name)});
  }
}

void Header::read_attribute(const RawRecord& record) {
  ByteCursor cursor = record.body();
  const auto size = ByteCursor(cursor.rest(), offsetof(perf_event_attr, size)).read<uint32_t>();

  const Bytes attribute = cursor.take(size != 0 ? size : PERF_ATTR_SIZE_VER0);
  record.require(cursor, "event");
  events_.add(attribute, perf::Words(cursor.rest()), record.position);
}

bool Header::read_record(const RawRecord& record) {
  ByteCursor cursor = record.body();

  if (record.header.type == perf::record_attribute) {
    read_attribute(record);
  } else if (record.header.type == perf::record_feature) {
    const auto feature = cursor.read<uint64_t>();
    read_feature(feature, cursor.rest(), record.position);
  } else if (record.header.type == perf::record_build_id) {
    cursor.seek(0);
    read_build_id(cursor);
  } else if (record.header.type == perf::record_event_type) {
    const auto config = cursor.read<uint64_t>();
    names_by_config_[config] = text_before_nul(cursor.rest());
  } else if (record.header.type == perf::record_event_update &&
             cursor.read<uint64_t>() == perf::event_update_name) {
    const auto id = cursor.read<uint64_t>();
    renames_.push_back({id, std::string(text_before_nul(cursor.rest()))});
  }

  record.require(cursor, "header");
  return record.header.type <= perf::record_bpf_metadata;
}

bool Header::is_by_hotlens() const {
  return metadata_.recorder.starts_with(perf::recorder_name);
}

BuildId Header::build_id_of(const std::string& path) const {
  const auto found = build_ids_.find(path);
  return found != build_ids_.end() ? found->second : BuildId();
}

void Header::describe_events(std::vector<Event>& events) const {
  events.resize(std::max(events.size(), events_.size()));

  for (size_t index = 0; index < events_.size(); ++index) {
    const perf_event_attr& attribute = events_[index].attribute;
    describe_event(attribute, events[index]);

    const auto old_name = names_by_config_.find(attribute.config);
    if (attribute.type == PERF_TYPE_TRACEPOINT && old_name != names_by_config_.end()) {
      events[index].name = old_name->second;
    }
  }

  const auto apply = [&](const EventName& entry, size_t position) {
    const PerfEvent* event = entry.id ? events_.find(*entry.id) : nullptr;
    const size_t index = event != nullptr ? event->id : position;
    if (index < events_.size() && !entry.name.empty()) {
      events[index].name = entry.name;
    }
  };

  for (size_t position = 0; position < names_.size(); ++position) {
    apply(names_[position], position);
  }
  for (const EventName& entry : renames_) {
    apply(entry, events_.size() == 1 ? 0 : SIZE_MAX);
  }

  for (Event& event : events) {
    if (event.name.starts_with(perf_off_cpu_event)) {
      event.unit = Unit::nanoseconds;
      event.is_measured_by_weight = true;
    }
  }
}

}  // namespace hotlens::perf_data
