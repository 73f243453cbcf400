#include "model/code.h"

#include "support/file.h"

namespace hotlens {

std::string_view Code::name() const {
  switch (kind) {
    case CodeKind::unmapped:
      return "[unknown]";
    case CodeKind::anonymous:
    case CodeKind::jit:
      return "[jit]";
    case CodeKind::kernel:
    case CodeKind::kernel_blob:
      return "[kernel]";
    case CodeKind::java:
      return "[java]";
    default:
      return file_name_of(path);
  }
}

Tier Code::tier() const {
  const std::string_view module = name();

  if (is_in_kernel() || module == "[kernel]") {
    return Tier::kernel;
  }

  // `perf inject --jit` makes a file of each function.
  if (module == "[jit]" || (module.starts_with("jitted-") && module.ends_with(".so"))) {
    return Tier::compiled;
  }
  if (module == "[stubs]") {
    return Tier::stub;
  }
  return module == "[unknown]" || kind == CodeKind::java ? Tier::none : Tier::native;
}

}  // namespace hotlens
