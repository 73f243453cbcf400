// Makes room for a new recording without losing the one before.
#pragma once

#include <string>

#include "support/file.h"

namespace hotlens::record {

// Renames FILE to FILE.old, along with its side folder, and creates FILE for its owner alone.
File create_recording_file(const std::string& path);

}  // namespace hotlens::record
