// The `%` notation in the agent's options.
#pragma once

#include <cstdint>
#include <string>

namespace hotlens::agent {

// `number` takes the place of `%n`.
std::string expand_pattern(std::string_view pattern, uint64_t number = 0);

// Whether it has `%` with this letter.
bool has_field(std::string_view pattern, char letter);

}  // namespace hotlens::agent
