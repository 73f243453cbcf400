// For commands that take several files one by one, not as one profile.
#pragma once

#include <functional>
#include <memory>

#include "cli/reading.h"

namespace hotlens::cli {

// Opens each file in turn. Those of a folder that cannot be read are skipped with a warning. Throws
// if none is left.
void for_each_recording(const ReadingOptions& options, bool needs_lines,
                        const std::function<void(std::shared_ptr<Reading>)>& visit);

}  // namespace hotlens::cli
