// The resolved layer of the model: from each location to its functions, files and lines.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/code.h"

namespace hotlens {

using FunctionId = uint32_t;
using SourceFileId = uint32_t;

constexpr SourceFileId unknown_file = 0;

// A function of the source: its clones, its cold parts and its inlined copies are all one.
struct Function {
  std::string name;         // Short and readable. `module+0xOFFSET` if it has none.
  std::string linker_name;  // Possibly mangled. Empty if it has no name.
  CodeId code = 0;
  bool is_only_inlined = false;

  // What DWARF calls its inlined copies, if gcc has named those otherwise than its symbol.
  std::string inlined_name;

  bool is_named() const { return !linker_name.empty(); }

  // Demangled, with parameters.
  std::string full_name() const;
};

// The file and line are those of the instruction in the innermost frame, and those of the call in
// the others. They are unknown unless lines were asked for.
struct Frame {
  FunctionId function = 0;
  SourceFileId file = unknown_file;
  uint32_t line = 0;
  Tier tier = Tier::none;
};

struct Resolution {
  std::vector<Function> functions;
  std::vector<std::string> files = {""};

  // What kept inlines or lines from being read.
  struct Problem {
    CodeId code;
    std::string cause;
  };
  std::vector<Problem> problems;

  // The function whose symbol holds the location, then those inlined into it. Never empty.
  std::span<const Frame> frames_of(LocationId location) const {
    return {frames.data() + frame_starts[location], frames.data() + frame_starts[location + 1]};
  }

  // Ends the frames of one location. Locations come in order.
  void end_location() { frame_starts.push_back(frames.size()); }

  std::vector<Frame> frames;
  std::vector<uint32_t> frame_starts = {0};
};

}  // namespace hotlens
