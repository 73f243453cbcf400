#include "sources/pack/layout.h"

#include "support/text.h"

namespace hotlens::pack {

bool stays_inside(std::string_view path) {
  if (path.empty() || path.starts_with('/')) {
    return false;
  }

  while (!path.empty()) {
    if (take_until(path, '/') == "..") {
      return false;
    }
  }
  return true;
}

}  // namespace hotlens::pack
