// An empty chunk, to stand between two whose keys mean different things.
#pragma once

#include <string>

#include "core/byte_cursor.h"

namespace hotlens::jfr {

// The JDK's reader takes a constant from the chunk before if that has one under the same key. This
// goes before `next`, of which it needs only the header and the metadata right after that.
std::string separator_before(Bytes next);

}  // namespace hotlens::jfr
