// What a recording says about itself. A file keeps it in sections, and a pipe sends it as records.
#pragma once

#include <map>
#include <optional>

#include "model/profile.h"
#include "sources/perf_data/event_table.h"

namespace hotlens::perf_data {

class Header {
 public:
  EventTable& events() { return events_; }
  const EventTable& events() const { return events_; }
  const Metadata& metadata() const { return metadata_; }
  bool is_by_hotlens() const;

  // When the recording ended, on the clock of its samples. Empty if it does not say.
  std::optional<uint64_t> end_ns() const { return end_ns_; }

  // The wall time of a time on that clock. Zero if it does not say.
  uint64_t wall_time_ns(uint64_t time_ns) const {
    return wall_offset_ns_ && time_ns != 0 ? time_ns + *wall_offset_ns_ : 0;
  }

  // Sections that hotlens has no use for are skipped.
  static bool may_use_feature(uint64_t feature) {
    return feature >= perf::feature_build_id && feature <= perf::feature_clock_data;
  }
  void read_feature(uint64_t feature, Bytes content, const FilePosition& position);

  // For perf's own record types. Returns false for one that it does not know.
  bool read_record(const RawRecord& record);

  // Empty if the recording has none for the path.
  BuildId build_id_of(const std::string& path) const;

  // Names and units for the model, once all records are read. Events after the file's own stay as
  // they are.
  void describe_events(std::vector<Event>& events) const;

 private:
  struct EventName {
    std::optional<uint64_t> id;
    std::string name;
  };

  void read_build_id(ByteCursor& cursor);
  void read_event_names(ByteCursor& cursor);
  void read_attribute(const RawRecord& record);

  EventTable events_;
  Metadata metadata_;
  std::optional<uint64_t> end_ns_;
  std::optional<uint64_t> wall_offset_ns_;
  std::map<std::string, BuildId> build_ids_;

  // Names by position, and the later changes to them. A pipe may send them before the events.
  std::vector<EventName> names_;
  std::vector<EventName> renames_;
  std::map<uint64_t, std::string> names_by_config_;
};

}  // namespace hotlens::perf_data
