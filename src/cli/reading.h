// What all commands that read a recording share: their options, and the steps up to a Selection.
#pragma once

#include <string>
#include <vector>

#include "analysis/selection.h"
#include "cli/command.h"

namespace hotlens::cli {

struct ReadingOptions {
  std::vector<std::string> paths;  // Read as one profile. None for the latest default recording.
  std::vector<std::string> events;
  SearchOptions search;
  unsigned jobs = 0;
  bool reads_machine_code = true;  // See LoadContext.

  Filter filter;  // Without the three below, which are still as the user typed them.
  std::string time;
  std::string cpus;
  bool hides_inlines = false;
};

// The positional FILE..., which takes all positional arguments.
void add_file_argument(Command& command, ReadingOptions& options);

// Events, filters and search paths. They start new groups in the help, so declare them last.
void add_reading_options(Command& command, ReadingOptions& options);
void add_search_options(Command& command, ReadingOptions& options);

// An opened recording. Prints the recording's warnings.
class Reading {
 public:
  // Reads inlined frames unless they are turned off, and lines only if they are needed.
  Reading(const ReadingOptions& options, bool needs_lines);

  const LoadedProfile& loaded() const { return loaded_; }
  const Filter& filter() const { return filter_; }
  WorkerPool& pool() { return pool_; }

  // With a measure for each chosen event, or with a single one. These throw if no sample is left.
  Selection select_each_event() const;
  Selection select_one_event() const;

 private:
  Selection select(std::vector<Measure> measures) const;

  std::vector<std::string> events_;
  Filter filter_;
  WorkerPool pool_;
  LoadedProfile loaded_;
};

// Prints one line if the profile has faults large enough to mislead.
void warn_of_doubts(const Selection& selection, bool uses_stacks);

}  // namespace hotlens::cli
