// Writes the Firefox Profiler's processed format.
#pragma once

#include "analysis/selection.h"
#include "support/output.h"

namespace hotlens {

// The selection has one measure.
void write_firefox(const Selection& selection, bool has_full_names, Output& output);

}  // namespace hotlens
