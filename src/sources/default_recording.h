// The files that `record` writes, and the other commands read, unless the user names one.
#pragma once

#include <string>

namespace hotlens {

constexpr const char* default_native_recording = "hotlens.data";
constexpr const char* default_jvm_recording = "hotlens.jfr";

// The newest of those two and perf.data in the current directory. Throws if there is none.
std::string latest_default_recording();

}  // namespace hotlens
