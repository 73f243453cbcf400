// Loads libarchive when it is first called. Linked in, it would load libxml2 and ICU at the start
// of every command.
#pragma once

#include <archive.h>
#include <archive_entry.h>

namespace hotlens::pack {

// Throws if the library is not installed.
void* find_in_libarchive(const char* name);

}  // namespace hotlens::pack

// LIBARCHIVE(read_new) is the function archive_read_new.
#define LIBARCHIVE(name)                            \
  reinterpret_cast<decltype(&archive_##name)>(      \
      ::hotlens::pack::find_in_libarchive("archive" \
                                          "_" #name))
