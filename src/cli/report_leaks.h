// The part of `hotlens report` on memory that is still held.
#pragma once

#include "cli/report_formats.h"

namespace hotlens::cli {

// A table for each such event. Beside other events, only of the likely leaks.
void print_leaks_text(const Report& report, Output& output);

// The member `held`, after a comma. Nothing if the report has no such event.
void print_leaks_json(const Report& report, Output& output);

}  // namespace hotlens::cli
