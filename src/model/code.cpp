#include "model/code.h"

#include "support/file.h"

namespace hotlens {

std::string_view Code::name() const {
  switch (kind) {
    case CodeKind::unmapped:
      return "[unknown]";
    case CodeKind::anonymous:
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

}  // namespace hotlens
