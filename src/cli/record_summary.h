// The lines with which `record` ends. They go to standard error, since the output is the command's.
#pragma once

#include <string>

#include "record/summary.h"

namespace hotlens::cli {

void print_record_summary(const record::Summary& summary, const std::string& path);

// The command that opens the recording.
void print_next_step(const std::string& path, bool shows_waits);

}  // namespace hotlens::cli
