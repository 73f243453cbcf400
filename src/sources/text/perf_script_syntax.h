// Takes apart the lines of `perf script`, whichever fields it was asked for:
//
//   comm pid/tid [cpu] misc date time: period event: ... ip symbol+offset (module) ...
//
// With call chains, the line ends before the ip, and each frame has an indented line of its own.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace hotlens::text {

struct SampleLine {
  std::string_view comm;
  int32_t pid = -1;
  int32_t tid = -1;
  int32_t cpu = -1;
  std::optional<uint64_t> time_ns;
  std::optional<uint64_t> period;
  std::string_view event;
  std::string_view frame;  // From the ip on. Empty if the line has none.
  std::string_view rest;   // All that follows the event.
};

struct FrameLine {
  uint64_t address = 0;
  std::string_view symbol;  // Empty if not known or not printed, as is the module.
  std::string_view module;
  bool is_inlined = false;
};

// What the field `srcline` adds below a frame.
struct SourceLine {
  std::string_view file;  // Empty if not known.
  uint32_t line = 0;
  bool is_inlined = false;
};

// Any text passes, since it may be only a thread's name. perf pads its numbers, which tells the
// thread `pool 1` from thread 1 of `pool`; `is_padded` is false if an editor has undone that.
SampleLine parse_sample_line(std::string_view line, bool is_padded);

// An address that ends further right than a thread's name, or the ip of a sample without a chain.
bool is_indented_as_frame(std::string_view line);

std::optional<FrameLine> parse_frame_line(std::string_view line);
std::optional<SourceLine> parse_source_line(std::string_view line);

// Registers, instructions, branches and source text, which follow a call chain.
bool is_trailer_line(std::string_view line);

}  // namespace hotlens::text
