// Relates the timestamps in a recording to the times of files. The recording's own file tells only
// when it was last written, which is too late once it has been copied, unpacked or piped.
#pragma once

#include <optional>

#include "model/code.h"
#include "symbols/search_context.h"

namespace hotlens {

// Whether something that happened at `time` certainly came after the code was mapped, or before.
bool is_after_mapping(WallTime time, const Code& code, const Origin& origin);
bool is_before_mapping(WallTime time, const Code& code, const Origin& origin);

// Whether it happened after the code was mapped and before the recorder finished.
bool is_during_recording(WallTime time, const Code& code, const Origin& origin);

}  // namespace hotlens
