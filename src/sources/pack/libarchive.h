// Loads libarchive when it is first called. Linked in, it would load libxml2 and ICU at the start
// of every command.
#pragma once

#include <archive.h>
#include <archive_entry.h>

#include "support/shared_library.h"

namespace hotlens::pack {

const SharedLibrary& libarchive();

}  // namespace hotlens::pack

// LIBARCHIVE(read_new) is the function archive_read_new. Throws if the library is not installed.
#define LIBARCHIVE(name) HOTLENS_FUNCTION_OF(::hotlens::pack::libarchive(), archive_##name)
