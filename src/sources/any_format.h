// Reads one file with the reader that its content calls for.
#pragma once

#include <optional>

#include "sources/input.h"
#include "sources/loaded_profile.h"
#include "support/error.h"

namespace hotlens {

// Empty if it is no profile. The profile is left for the caller to finish and resolve.
std::optional<LoadedProfile> read_any_format(Input& input, const LoadContext& context);

// For a file of which read_any_format() made nothing.
Error not_a_profile(const Input& input);

void warn_if_cut(const Input& input, Diagnostics& diagnostics);

}  // namespace hotlens
