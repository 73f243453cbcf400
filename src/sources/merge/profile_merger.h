// Adds up the profiles of several files.
#pragma once

#include "sources/merge/code_merger.h"

namespace hotlens {

class ProfileMerger {
 public:
  explicit ProfileMerger(LoadedProfile& merged) : profile_(merged.profile), codes_(merged) {}

  // `file` labels the samples, unless it is empty. The part is not yet finished.
  void add(LoadedProfile part, std::string_view file);

  // The profile is left for the caller to finish and resolve.
  void finish();

 private:
  // The rows and the losses of a part that has samples.
  struct Run {
    std::string clock;
    size_t end_row = 0;
    size_t end_loss = 0;
    uint64_t first_ns = 0;
    uint64_t last_ns = 0;
    uint64_t start_wall_ns = 0;
  };

  std::vector<EventId> add_events(const Profile& part);
  std::vector<ThreadId> add_threads(const Profile& part);
  std::vector<StackId> add_stacks(const LoadedProfile& part);
  void note_event_names(const Profile& part);
  std::vector<uint64_t> find_shifts();
  void align_clocks();

  Profile& profile_;
  CodeMerger codes_;
  bool is_empty_ = true;
  std::vector<Run> runs_;
  std::vector<uint64_t> weights_;  // By event.

  std::map<std::tuple<std::string, int32_t, std::string>, std::vector<ProcessId>> processes_;
  std::map<std::tuple<ProcessId, int32_t, std::string>, std::vector<ThreadId>> threads_;

  std::map<std::pair<std::string, Unit>, size_t> parts_with_event_;
};

}  // namespace hotlens
