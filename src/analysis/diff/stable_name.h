// Names that stay the same from one build or run to the next.
#pragma once

#include <string>
#include <string_view>

namespace hotlens::diff {

// A function's short or full name, without the suffixes of compilers, Rust's hashes, and the
// numbers of lambdas, hidden classes and proxies. Functions that differ only in those become one.
std::string stable_name(std::string_view name);

}  // namespace hotlens::diff
