// Sorts frames into the groups that a query counts: functions, lines, files or modules.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/selection.h"

namespace hotlens {

// What a row of results stands for. Fields that do not apply are empty.
struct Label {
  std::string name;
  std::optional<FunctionId> function;
  std::optional<CodeId> code;
  SourceFileId file = unknown_file;
  uint32_t line = 0;
  std::optional<int32_t> pid;
  std::optional<int32_t> tid;
  std::optional<int32_t> cpu;
};

enum class Grouping {
  function,
  name,  // Functions that read the same, in whichever module. Keys are in the order of the names.
  full_name,
  line,  // The instances of a template share their lines. A label names any one of them.
  line_of_instance,  // Keeps them apart.
  file,
  module,
};

// By the word for it after `report --by`.
std::optional<Grouping> grouping_called(std::string_view word);

// `[incomplete: REASON]`, or `[root]`.
std::string name_of_root(StackId root);

using Key = uint32_t;

class FrameKeys {
 public:
  FrameKeys(const Selection& selection, Grouping grouping);

  // The first keys stand for the roots of stacks.
  const std::vector<Label>& labels() const { return labels_; }

  // From the outside in. Empty if all of the location's functions are folded away.
  std::span<const Key> keys_of(LocationId location) const {
    return {keys_.data() + starts_[location], keys_.data() + starts_[location + 1]};
  }

  // For a grouping that keeps each function whole. Those of several files may share a key.
  Key key_of_function(FunctionId function) const { return function_keys_[function]; }

 private:
  std::vector<Label> labels_;
  std::vector<Key> function_keys_;
  std::vector<Key> keys_;
  std::vector<uint32_t> starts_ = {0};
};

}  // namespace hotlens
