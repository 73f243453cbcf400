// Unpacks an archive that anybody may have made.
#pragma once

#include <string>

#include "core/byte_cursor.h"

namespace hotlens::pack {

// Writes nothing but plain files, and nothing outside `folder`, which must be empty. Throws at the
// first entry that is anything else. `name` is for messages.
void extract(Bytes archive, const std::string& name, const std::string& folder);

}  // namespace hotlens::pack
