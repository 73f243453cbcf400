// Matches what the user typed against the names of functions and modules.
#pragma once

#include <functional>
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

void add_marks(const std::vector<bool>& marks, std::vector<bool>& all);

// What any of the patterns matches. Throws if one matches nothing, since a misspelt name must not
// pass for something that costs nothing. `noun` is the word for it after `report --by`.
std::vector<bool> match_any(std::span<const std::string> patterns, std::string_view noun,
                            const std::function<std::vector<bool>(const std::string&)>& match);

}  // namespace hotlens
