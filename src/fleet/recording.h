// One recording as a dataset sees it: its service, labels, events, and samples by day.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fleet/named_stacks.h"

namespace hotlens::fleet {

// What the user says about recordings, beyond what they hold.
struct Tags {
  std::string service;  // Empty for the name of the busiest process.
  std::map<std::string, std::string> labels;
};

// The samples of one recording that lie in one day.
struct Piece {
  std::string day;  // 2027-01-31, in UTC.
  std::vector<uint32_t> samples;
  uint64_t sample_count = 0;
  uint64_t first_ns = UINT64_MAX;
  uint64_t last_ns = 0;

  // It covers neither names nor tags, so that another host, with other debug files, gets the same.
  ContentHash content;
};

class Recording {
 public:
  Recording(const LoadedProfile& loaded, Tags tags);

  const LoadedProfile& loaded() const { return loaded_; }
  const NamedStacks& stacks() const { return stacks_; }
  const std::string& service() const { return tags_.service; }
  const std::vector<Piece>& pieces() const { return pieces_; }

  // Whether the recording itself gives the wall time of each sample. Then a sample is known again
  // by its time in any other file.
  bool has_exact_times() const { return has_exact_times_; }

  // The same for all files that one process has written, and seldom for another's.
  uint64_t source() const;

  uint64_t wall_time_ns(size_t sample) const;
  const std::string& event_name(EventId event) const { return event_names_[event]; }
  std::map<std::string, std::string> labels_of(LabelSetId set) const;

 private:
  void cut_into_pieces();

  const LoadedProfile& loaded_;
  NamedStacks stacks_;
  Tags tags_;
  std::vector<std::string> event_names_;

  bool has_exact_times_;
  uint64_t start_wall_ns_;
  std::vector<Piece> pieces_;
};

}  // namespace hotlens::fleet
