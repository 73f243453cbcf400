#include "agent/hotspot/vframe_array.h"

namespace hotlens::agent {
namespace {

// HotSpot's class `frame` begins with sp and pc. Near its end come fp and the unextended sp, which
// for the caller of a compiled frame is sp again.
std::optional<FramePosition> read_frame(uint64_t frame) {
  const uint64_t sp = peek(frame);

  for (uint64_t offset = 32; offset < 64; offset += 8) {
    if (peek(frame + offset) == sp) {
      return FramePosition{.pc = peek(frame + 8), .sp = sp, .fp = peek(frame + offset - 8)};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<FramePosition> add_replaced_frames(const Layout& layout, uint64_t array,
                                                 JavaFrames& frames, Trace& trace) {
  // The array ends with the first of its elements, which is the innermost frame.
  const auto& vframes = layout.vframes;
  uint64_t element = array + vframes.size.value() - vframes.element_size.value();

  for (auto left = vframes.frame_count.of<uint32_t>(array); left != 0 && !trace.is_full(); --left) {
    const auto entry = frames.interpreted(vframes.method.of(element),
                                          vframes.bytecode_index.of<int32_t>(element), trace);
    if (!entry) {
      return std::nullopt;
    }

    trace.add(*entry);
    element += vframes.element_size.value();
  }
  return read_frame(array + vframes.caller.value());
}

}  // namespace hotlens::agent
