// Prints the rows of `hotlens query`. Each function takes them as lines of JSON.
#pragma once

#include <string_view>

#include "support/output.h"

namespace hotlens::cli {

// In text, a column `..._share` is a percentage, and one `..._weight` is in the row's `unit`.
void print_rows_as_text(std::string_view rows, bool has_full_names, Output& output);
void print_rows_as_json(std::string_view rows, Output& output);
void print_rows_as_csv(std::string_view rows, Output& output);

// Throws unless the columns are `stack` and `count`.
void print_rows_as_folded(std::string_view rows, Output& output);

}  // namespace hotlens::cli
