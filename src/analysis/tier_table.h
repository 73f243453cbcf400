// The cost of each tier and kind of code, which shows whether a program had warmed up.
#pragma once

#include "analysis/cost_table.h"

namespace hotlens {

// A sample counts for the code that it landed in. Inlined code is that of the method around it.
CostTable tier_table(const Selection& selection);

}  // namespace hotlens
