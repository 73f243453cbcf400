// Facts about the kernel that hotlens itself runs on.
#pragma once

#include <string>

#include "core/build_id.h"
#include "support/file.h"
#include "symbols/elf_file.h"

namespace hotlens::running_kernel {

std::string hostname();
std::string release();
WallTime boot_time();
std::chrono::nanoseconds time_asleep();

struct ClockReading {
  uint64_t time_ns;
  WallTime wall_time;
};

// With no id, the clock of perf's timestamps, which takes the right to open a perf event.
std::optional<ClockReading> read_clock(std::optional<int> clock_id);

// Empty if the notes cannot be read.
BuildId build_id();
BuildId module_build_id(std::string_view module);

// The vdso of this process. Null if it has none.
ElfFilePointer vdso();

}  // namespace hotlens::running_kernel
