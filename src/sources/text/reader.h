// Reads the profiles that are text: folded stacks and the output of `perf script`.
#pragma once

#include <optional>

#include "sources/input.h"
#include "sources/loaded_profile.h"

namespace hotlens::text {

// Whether it is text at all: UTF-8, or UTF-16 with a byte-order mark.
bool recognises(const Input& input);

// Empty if the text has neither format.
std::optional<LoadedProfile> read(const Input& input, const LoadContext& context);

}  // namespace hotlens::text
