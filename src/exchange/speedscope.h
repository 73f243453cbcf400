// Writes speedscope's JSON.
#pragma once

#include "analysis/selection.h"
#include "support/output.h"

namespace hotlens {

// For each measure, a profile of all threads together, and one in time order for each thread.
void write_speedscope(const Selection& selection, bool has_full_names, Output& output);

}  // namespace hotlens
