// Reads what /proc says about a process.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hotlens {

// Empty also if reading fails, as it does when a process ends meanwhile.
std::string read_proc_file(const std::string& path);

// The value in a line `NAME: value`.
std::string_view field_of(std::string_view text, std::string_view name);

// The last number of a line, which has one for each level of namespace.
std::optional<int32_t> number_in_status(int32_t pid, std::string_view name);

// The pid that a process has in its own namespace.
std::optional<int32_t> inner_pid_of(int32_t pid);

}  // namespace hotlens
