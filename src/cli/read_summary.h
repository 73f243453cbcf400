// Sums up a recording by reading it, for one whose samples did not pass through the recorder.
#pragma once

#include "record/summary.h"

namespace hotlens::cli {

// Replaces the figures, and adds to the warnings.
void read_summary(const std::string& path, record::Summary& summary);

}  // namespace hotlens::cli
