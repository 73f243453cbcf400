// While the JVM replaces a compiled frame by interpreted ones, the stack holds neither. A
// vframeArray then says which frames are meant, and where their caller is.
#pragma once

#include "agent/hotspot/java_frames.h"

namespace hotlens::agent {

// Adds the frames and gives their caller. Empty if the array cannot be read.
std::optional<FramePosition> add_replaced_frames(const Layout& layout, uint64_t array,
                                                 JavaFrames& frames, Trace& trace);

}  // namespace hotlens::agent
