// What a flame graph colours a frame by.
#pragma once

#include <array>

#include "model/resolution.h"

namespace hotlens {

enum class FrameKind : uint8_t {
  unknown,
  incomplete,  // The root of stacks whose walk ended early.
  native,
  native_inlined,
  kernel,
  interpreted,
  c1,
  compiled,
  jit_inlined,
  native_method,
  stub,
};

constexpr size_t frame_kind_count = static_cast<size_t>(FrameKind::stub) + 1;

struct FrameKindLook {
  std::string_view name;
  uint16_t hue = 0;  // In degrees and percent, as CSS has them.
  uint8_t saturation = 0;
  uint8_t lightness = 0;
};

// By FrameKind.
constexpr std::array<FrameKindLook, frame_kind_count> frame_kind_looks = {{
    {"unknown", 220, 6, 76},
    {"incomplete stack", 350, 70, 76},
    {"native", 28, 90, 68},
    {"native, inlined", 44, 92, 72},
    {"kernel", 265, 62, 79},
    {"interpreted", 330, 58, 81},
    {"compiled by C1", 78, 56, 66},
    {"compiled by C2 or another JIT", 138, 46, 62},
    {"inlined by a JIT", 178, 48, 66},
    {"native method", 12, 72, 76},
    {"stub", 210, 72, 76},
}};

// `code` is that of the frame's function.
FrameKind kind_of(const Frame& frame, const Code& code);

}  // namespace hotlens
