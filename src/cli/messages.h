// Lines for standard error. They may quote a recording, so they are made printable.
#pragma once

#include <string_view>

namespace hotlens::cli {

void print_error(std::string_view message);
void print_warning(std::string_view message);
void print_note(std::string_view message);

}  // namespace hotlens::cli
