// The cap that `ulimit -v` sets. It counts mapped files and reserved memory, even if untouched.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace hotlens {

std::optional<uint64_t> address_space_cap();

// Under a cap, keeps malloc from reserving 64 MB for each thread. Call it before any starts.
void fit_allocator_to_cap();

// The message for std::bad_alloc.
std::string describe_memory_shortage();

}  // namespace hotlens
