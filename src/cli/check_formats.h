// Prints the findings of `hotlens check` as text or JSON.
#pragma once

#include "analysis/trust.h"
#include "support/output.h"

namespace hotlens::cli {

void print_check_text(const LoadedProfile& loaded, const Trust& trust, bool is_verbose,
                      Output& output);
void print_check_json(const LoadedProfile& loaded, const Trust& trust, Output& output);

}  // namespace hotlens::cli
