// Takes apart the line of a sample in `perf script`, whichever fields it was asked for:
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
};

// Any text passes, since it may be only a thread's name. perf pads its numbers, which tells the
// thread `pool 1` from thread 1 of `pool`; `is_padded` is false if an editor has undone that.
SampleLine parse_sample_line(std::string_view line, bool is_padded);

}  // namespace hotlens::text
