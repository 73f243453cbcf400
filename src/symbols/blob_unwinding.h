// Answers the unwinder's questions about a place in generated code.
#pragma once

#include "core/unwind/frame_row.h"
#include "model/code_blob.h"

namespace hotlens {

// Code without a table is taken to keep a frame pointer.
UnwindRule find_unwind_rule(const CodeBlob& blob, CodeAddress address);
std::optional<FrameRow> find_frame_row(const CodeBlob& blob, CodeAddress address);

}  // namespace hotlens
