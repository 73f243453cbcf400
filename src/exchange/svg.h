// Writes a flame graph as a picture that needs no script.
#pragma once

#include "analysis/selection.h"
#include "support/output.h"

namespace hotlens {

// Of the selection's first measure. Each box has its name and cost as a tooltip.
void write_svg(const Selection& selection, Output& output);

}  // namespace hotlens
