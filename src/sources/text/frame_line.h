// Takes apart the lines below a sample in `perf script`: `ip symbol+offset (module)`.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace hotlens::text {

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

// An address that ends further right than a thread's name, or the ip of a sample without a chain.
bool is_indented_as_frame(std::string_view line);

std::optional<FrameLine> parse_frame_line(std::string_view line);
std::optional<SourceLine> parse_source_line(std::string_view line);

// Registers, instructions, branches and source text, which follow a call chain.
bool is_trailer_line(std::string_view line);

}  // namespace hotlens::text
