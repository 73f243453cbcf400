// Turns the frame lines of `perf script` into stacks.
#pragma once

#include "model/stack_interner.h"
#include "sources/code_builder.h"
#include "sources/text/frame_line.h"

namespace hotlens::text {

// A line is taken apart once, however often it comes. The text must outlive this object.
class ScriptStacks {
 public:
  explicit ScriptStacks(LoadedProfile& loaded) : codes_(loaded), interner_(loaded.profile.stacks) {}

  // These add a caller to the stack at hand. They return false if the line has not been seen
  // before, or is not a frame.
  bool add_known_frame(std::string_view line);
  bool add_frame(std::string_view line);

  // For the frame that was added last.
  void add_source(std::string_view text, const SourceLine& source);

  bool is_empty() const { return stack_.empty(); }
  size_t depth() const { return stack_.size(); }

  // Ends the stack at hand.
  StackId take_stack(StackEnd end, ThreadId thread);

  void finish() { codes_.finish(); }

 private:
  static constexpr LocationId not_located = UINT32_MAX;

  // A frame line, with the source line below it if there is one.
  struct Entry {
    FrameLine frame;
    SourceLine source;
    LocationId location = not_located;  // If no other frame is inlined into it.
  };

  LocationId locate(std::span<const uint32_t> inlined_first);
  LocationId locate_anew(std::span<const uint32_t> inlined_first);

  CodeBuilder codes_;
  StackInterner interner_;

  std::vector<Entry> entries_;
  HashMap<std::string_view, uint32_t> entry_of_line_;
  HashMap<std::string_view, uint32_t> source_ids_;
  HashMap<uint64_t, uint32_t> entry_with_source_;

  // The runs of entries that have one address, and by node their locations.
  PrefixTree runs_{1};
  std::vector<LocationId> run_locations_;

  std::vector<uint32_t> stack_;  // Entries, from the leaf on.
  std::vector<LocationId> locations_;
};

}  // namespace hotlens::text
