// Colour for text that goes to a terminal.
#pragma once

#include <string>
#include <string_view>

#include "support/terminal.h"

namespace hotlens::cli {

enum class Style { plain, heading, faint, good, warm, hot, source, scope, name, loop };

// By the thresholds that perf uses.
constexpr Style style_of_share(double share) {
  if (share >= 0.05) {
    return Style::hot;
  }
  return share >= 0.005 ? Style::warm : Style::plain;
}

class Painter {
 public:
  explicit Painter(int descriptor) : has_colour_(wants_colour(descriptor)) {}

  std::string paint(std::string_view text, Style style) const {
    constexpr std::string_view codes[] = {"",         "\x1b[1m",   "\x1b[2m",  "\x1b[32m",
                                          "\x1b[33m", "\x1b[31m",  "\x1b[36m", "\x1b[35m",
                                          "\x1b[94m", "\x1b[1;32m"};

    if (!has_colour_ || style == Style::plain || text.empty()) {
      return std::string(text);
    }
    return std::string(codes[static_cast<int>(style)]).append(text).append("\x1b[0m");
  }

 private:
  bool has_colour_;
};

}  // namespace hotlens::cli
