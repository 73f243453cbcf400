// Joins JFR files.
#pragma once

#include "support/file.h"

namespace hotlens::jvm {

// Leaves out what a kill left after the last chunk, which would make the JDK's tools reject the
// whole file.
void append_chunks(const File& recording, const File& output);

}  // namespace hotlens::jvm
