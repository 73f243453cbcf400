// What all commands that compare share: their options, and the steps up to the runs of both sides.
#pragma once

#include <deque>
#include <memory>

#include "analysis/diff/comparison.h"
#include "cli/reading.h"

namespace hotlens::cli {

// The side after has the paths of the ReadingOptions, whose filters hold for both sides.
struct SideOptions {
  struct Part {
    std::string time;
    std::vector<std::string> labels;
  };

  std::vector<std::string> before_paths;  // None if both sides are parts of one profile.
  Part before;
  Part after;

  std::string per;  // Empty for the default.
  double confidence_percent = 99;
  double noise_floor_percent = -1;

  // Whether the user has asked for a comparison.
  bool has_before() const {
    return !before_paths.empty() || !before.time.empty() || !before.labels.empty();
  }
};

// --before, --before-time and so on. They start a new group in the help.
void add_side_options(Command& command, SideOptions& options);

// Moves the files of the side before out of the positional arguments. Throws a usage error unless
// both sides are then known.
void split_paths(std::vector<std::string>& paths, SideOptions& sides);

// The opened recordings of both sides, with one event chosen in each. Prints their warnings.
class Sides {
 public:
  Sides(const ReadingOptions& reading, const SideOptions& options, bool needs_lines);
  Sides(const Sides&) = delete;

  // Those before come first. Each file is a run, unless both sides are parts of one profile.
  std::span<const diff::Run> runs() const { return runs_; }

  Reading& reading(size_t run) { return *readings_[run]; }
  const Filter& filter(size_t run) const { return filters_[run]; }

  diff::ComparisonOptions comparison_options(std::string by) const;

 private:
  void add_run(diff::Side side, std::shared_ptr<Reading> reading);
  void select(std::span<const std::string> events);

  SideOptions options_;
  std::vector<diff::Run> runs_;
  std::vector<std::shared_ptr<Reading>> readings_;
  std::vector<Filter> filters_;
  std::deque<Selection> selections_;
};

}  // namespace hotlens::cli
