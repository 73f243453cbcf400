#include "model/resolution.h"

#include "core/demangle.h"

namespace hotlens {

std::string Function::full_name() const {
  return is_named() ? demangle(linker_name, NameDetail::full) : name;
}

}  // namespace hotlens
