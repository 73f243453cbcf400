// The tables that all threads of a Firefox profile share: stacks, frames, functions and libraries.
#pragma once

#include "exchange/frame_stacks.h"
#include "support/output.h"

namespace hotlens::firefox {

// The value of `meta.categories`.
std::string_view categories();

class Tables {
 public:
  Tables(const Selection& selection, bool has_full_names);

  // Its index in the table of stacks.
  uint32_t index_of(StackId stack) const { return stack_of_node_[stacks_.node_of(stack)]; }

  // The members `libs` and `shared` of the profile.
  void write(Output& output) const;

 private:
  static constexpr int32_t none = -1;

  struct StackRow {
    uint32_t frame = 0;
    uint32_t distance_to_caller = 0;  // Zero for a root.
  };

  struct FrameRow {
    uint32_t function = 0;
    int32_t address = none;
    int32_t library = none;
    uint32_t inline_depth = 0;
    uint32_t category = 0;
    uint32_t line = 0;
  };

  struct FunctionRow {
    uint32_t name = 0;
    int32_t library = none;
    int32_t source = none;
    SourceFileId file = unknown_file;
  };

  uint32_t add_root(FrameStacks::Node root);
  uint32_t add_frame(const FrameStacks::Site& site);
  uint32_t function_of(Key row, SourceFileId file);
  int32_t library_of(CodeId code);
  uint32_t add_string(std::string_view text);

  std::string describe_library(CodeId id) const;
  void write_frames(Output& output) const;
  void write_functions(Output& output) const;

  const Selection& selection_;
  bool has_full_names_;
  FrameStacks stacks_;
  std::vector<uint32_t> stack_of_node_;

  std::vector<StackRow> stack_rows_;
  std::vector<FrameRow> frames_;
  std::vector<FunctionRow> functions_;
  std::vector<std::pair<CodeId, uint32_t>> libraries_;  // With the string of the name.
  std::vector<uint32_t> sources_;                       // The strings of their paths.
  std::vector<std::string> strings_;

  HashMap<Key, uint32_t> function_of_row_;
  HashMap<CodeId, int32_t> library_of_code_;
  HashMap<SourceFileId, int32_t> source_of_file_;
  HashMap<std::string, uint32_t> string_indexes_;
};

}  // namespace hotlens::firefox
