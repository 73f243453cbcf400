#include "analysis/frame_kind.h"

namespace hotlens {

FrameKind kind_of(const Frame& frame, const Code& code) {
  if (code.tier() == Tier::kernel) {
    return FrameKind::kernel;
  }

  switch (frame.tier) {
    case Tier::inlined:
      return code.tier() == Tier::native ? FrameKind::native_inlined : FrameKind::jit_inlined;
    case Tier::interpreted:
      return FrameKind::interpreted;
    case Tier::c1:
      return FrameKind::c1;
    case Tier::compiled:
      return FrameKind::compiled;
    case Tier::native_method:
      return FrameKind::native_method;
    case Tier::stub:
      return FrameKind::stub;
    case Tier::native:
      return FrameKind::native;
    case Tier::kernel:
      return FrameKind::kernel;
    case Tier::none:
      break;
  }
  return FrameKind::unknown;
}

}  // namespace hotlens
