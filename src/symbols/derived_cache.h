// Keeps what takes long to derive from one build, such as its unpacked DWARF, for later commands.
// It only saves time: an entry that cannot be written, or is damaged, is as good as none.
#pragma once

#include <optional>
#include <string>

#include "core/build_id.h"
#include "support/pages.h"

namespace hotlens {

struct Derived {
  std::string path;
  Bytes bytes;
  Pages storage;
};

// `name` is that of a file, and must tell apart all that the content depends on besides the build.
std::optional<Derived> find_derived(const BuildId& build_id, std::string_view name);
void keep_derived(const BuildId& build_id, std::string_view name, Bytes content);

}  // namespace hotlens
