// Writes pprof's format: a gzipped protocol buffer.
#pragma once

#include "analysis/selection.h"
#include "support/output.h"

namespace hotlens {

// Each measure is a kind of value. Samples that agree in stack, thread, CPU and labels are summed.
void write_pprof(const Selection& selection, bool has_full_names, Output& output);

}  // namespace hotlens
