// What /proc and /sys say about processes and about the machine.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/process_status.h"

namespace hotlens::record {

// In no order.
std::vector<std::string> names_in(const std::string& directory);

// In rising order.
std::vector<int32_t> all_processes();
std::vector<int32_t> threads_of(int32_t pid);

std::optional<int32_t> process_of_thread(int32_t tid);

// The number in /proc/sys/kernel/NAME.
std::optional<int64_t> kernel_setting(std::string_view name);

// A list such as `0-3,8`.
std::vector<int> parse_cpu_ranges(std::string_view text);
std::vector<int> online_cpus();

}  // namespace hotlens::record
