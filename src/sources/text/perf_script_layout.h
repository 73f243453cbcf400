// Finds out from the first lines of `perf script` which fields it has, and what editors did to it.
#pragma once

#include "sources/text/lines.h"

namespace hotlens::text {

// Whether only `perf script` would print such a line.
bool is_perf_script_line(std::string_view line);

struct Layout {
  bool is_padded = false;
  bool is_double_spaced = false;

  // The line of each sample must have these too.
  bool has_times = false;
  bool has_events = false;
};

Layout survey(Lines lines);

}  // namespace hotlens::text
