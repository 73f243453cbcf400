// Sorts the functions, modules, files or label values of all runs into rows that they share.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/diff/run.h"
#include "analysis/frame_keys.h"

namespace hotlens::diff {

// What a row stands for.
struct Subject {
  // A FunctionId, CodeId, SourceFileId or LabelId of one run.
  struct Member {
    uint32_t run = 0;
    uint32_t id = 0;
  };

  std::string name;
  std::string full_name;  // These two are only for functions.
  std::string module;
  std::vector<Member> members;  // A run may have none, or several.
};

// How one run's samples lead to rows: through their frames, or else through their labels.
struct RunRows {
  std::optional<FrameKeys> frames;
  std::vector<uint32_t> rows;  // By the Key of a frame, or by LabelSetId.
};

struct Matching {
  std::vector<Subject> subjects;  // By row.
  std::vector<RunRows> runs;
};

// `by` is `function`, `module`, `file` or `label:KEY`. Throws a usage error if it is not.
void check_comparable_field(std::string_view by);
Matching match_rows(std::span<const Run> runs, std::string_view by);

}  // namespace hotlens::diff
