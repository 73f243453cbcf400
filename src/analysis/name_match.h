// Matches what the user typed against the names of functions and modules.
#pragma once

#include <string>
#include <vector>

#include "model/code.h"
#include "model/resolution.h"

namespace hotlens {

std::string without_template_arguments(std::string_view name);

// The text itself, or a shell pattern that matches all of it.
bool matches_pattern(const std::string& pattern, const std::string& text);

// By FunctionId. The short, qualified, full or linker name counts first. Only if no function has
// that name is the text tried without scopes and template arguments, and then as a shell pattern.
std::vector<bool> match_functions(std::span<const Function> functions, const std::string& pattern);

// By CodeId: the name, the path, the name up to a dot (`libc` for `libc.so.6`), or a shell pattern.
std::vector<bool> match_modules(std::span<const Code> codes, const std::string& pattern);

}  // namespace hotlens
