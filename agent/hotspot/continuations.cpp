#include "agent/hotspot/continuations.h"

#include "agent/hotspot/flags.h"
#include "agent/lookahead/x86_64_decoder.h"

namespace hotlens::agent {
namespace {

constexpr unsigned most_chunks = 4096;

// No table has JavaThread::_cont_entry. The barrier begins by loading it into the stack pointer.
std::optional<uint64_t> find_entry_offset(uint64_t barrier) {
  if (is_x86) {
    constexpr uint8_t thread_register = 15;
    const auto load = decode_x86_64({reinterpret_cast<const uint8_t*>(barrier), 15});
    const bool is_load = load && load->opcode == 0x8b && load->base == thread_register;
    return is_load ? std::optional<uint64_t>(load->displacement) : std::nullopt;
  }

  // ldr xN, [x28, #offset]
  const auto bits = peek<uint32_t>(barrier);
  const bool is_load = (bits & 0xffc003e0) == 0xf9400380;
  return is_load ? std::optional<uint64_t>(8 * (bits >> 10 & 0xfff)) : std::nullopt;
}

// An entry holds its parent, which is null or on the stack, and then the Continuation, which is
// neither. Newer JDKs have a word of padding before them.
uint64_t parent_slot(uint64_t entry, const StackMemory& stack) {
  const uint64_t second = stack.read(entry + 8).value_or(0);
  return second == 0 || stack.read(second) ? entry + 8 : entry;
}

// Generational ZGC keeps 16 bits of color below the address. On x86 the address starts right above
// the one that is set of the highest four.
uint64_t remove_color(uint64_t pointer) {
  return pointer >> (is_x86 ? 13 + std::countr_zero(pointer >> 12 | 8) : 16);
}

}  // namespace

Continuations::Continuations(const Layout& layout, const CodeCache& code, JavaFrames& frames)
    : layout_(layout), code_(code), frames_(frames), barrier_(layout.continuation.barrier.read()) {
  if (barrier_ == 0) {
    return;
  }

  // The three stubs follow each other. The last is the one before it plus a few instructions.
  const uint64_t last = layout.continuation.exception_barrier.read();
  thaw_stubs_ = {{layout.continuation.thaw.read()}, {last + (last - barrier_)}};
  entry_offset_ = find_entry_offset(barrier_);

  if (read_flag(layout, "UseCompressedOops").value_or(false)) {
    references_ = References::compressed;
  } else if (read_flag(layout, "UseZGC").value_or(false)) {
    const bool is_generational = read_flag(layout, "ZGenerational").value_or(true);
    references_ = is_generational ? References::colored : References::plain;
    colors_ = is_generational ? &layout.generational_z : &layout.single_z;
  }
}

uint64_t Continuations::innermost_entry(uint64_t thread) const {
  return entry_offset_ && thread != 0 ? peek(thread + *entry_offset_) : 0;
}

uint64_t Continuations::parent_of(uint64_t entry, const StackMemory& stack) {
  return stack.read(parent_slot(entry, stack)).value_or(0);
}

uint64_t Continuations::read_reference(uint64_t field) const {
  if (references_ != References::compressed) {
    return references_ == References::colored ? remove_color(peek(field)) : peek(field);
  }

  const uint64_t narrow = peek<uint32_t>(field);
  const auto shift = layout_.objects.shift.read<uint32_t>();
  return narrow != 0 ? layout_.objects.base.read() + (narrow << shift) : 0;
}

// ZGC moves an object and frees its page long before it mends the fields that refer to it. Such a
// field has a bad color, and nobody has changed the chunk since, so the old copy will do if it is
// still there. Then its owner is this continuation, or an old copy of it, with the very same tail.
std::optional<uint64_t> Continuations::read_chunk(uint64_t field, uint64_t continuation) const {
  if (colors_ == nullptr) {
    return read_reference(field);
  }
  if (!colors_->bad.exists()) {
    return std::nullopt;
  }

  const bool is_mended = (peek(field) & peek(colors_->bad.of(colors_->globals.read()))) == 0;
  const uint64_t chunk = read_reference(field);
  if (is_mended || chunk == 0) {
    return chunk;
  }

  const uint64_t owner = read_reference(chunk + layout_.continuation.owner.read<uint32_t>());
  const auto tail = layout_.continuation.tail.read<uint32_t>();
  const bool is_still_there = owner != 0 && peek(owner + tail) == peek(continuation + tail);
  return is_still_there ? std::optional(chunk) : std::nullopt;
}

// In a chunk, the pointers of an interpreted frame are distances in words.
bool Continuations::add_interpreted(const StackMemory& memory, uint64_t end, FramePosition& frame,
                                    Trace& trace) const {
  const auto relative = [&](uint64_t base, uint64_t slot) {
    return base + 8 * memory.read(slot).value_or(0);
  };

  const uint64_t fp = relative(frame.fp, frame.fp);
  const auto entry = frames_.interpreted_caller(InterpreterState::read(memory, fp), trace);
  if (!entry) {
    return false;
  }
  trace.add(*entry);

  // The locals of the lowest frame reach the end. Of the candidates, only their slot is that small.
  for (const int64_t slot : interpreter_slot::bytecode_pointer) {
    const uint64_t distance = memory.read(fp + slot + 8).value_or(0);
    if (distance <= UINT16_MAX + 2 && distance > 0 && fp + 8 * (distance + 1) >= end) {
      frame.sp = end;
      return true;
    }
  }

  frame = {.pc = caller_by_size(memory, fp, 16).pc,
           .sp = relative(fp, fp + interpreter_slot::caller_sp),
           .fp = fp};
  return true;
}

bool Continuations::add_chunk(uint64_t chunk, Trace& trace) const {
  const auto field = [chunk](const Fact& offset) { return chunk + offset.read<uint32_t>(); };
  const uint64_t start = field(layout_.continuation.stack);
  const uint64_t end = start + uint64_t{8} * peek<uint32_t>(field(layout_.continuation.bottom));
  const StackMemory memory = {start, {reinterpret_cast<const uint8_t*>(start), end - start + 16}};

  // Here `fp` is the slot that holds the frame pointer.
  FramePosition frame = {
      .pc = peek(field(layout_.continuation.pc)),
      .sp = start + uint64_t{8} * peek<uint32_t>(field(layout_.continuation.sp))};
  frame.fp = frame.sp - 16;

  while (frame.sp + 16 < end && !trace.is_full()) {
    if (code_.is_in_interpreter(frame.pc)) {
      if (!add_interpreted(memory, end, frame, trace)) {
        return false;
      }
      continue;
    }

    const auto site =
        frames_.compiled({{frame.pc}, AddressRole::return_address}, frame.sp, memory, trace);
    if (!site || !site->follows_call) {
      return false;
    }

    trace.add(site->frame);
    frame = caller_by_size(memory, frame.sp, site->frame_bytes);
    frame.fp = frame.sp - 16;
  }
  return true;
}

bool Continuations::add_frames_in_heap(uint64_t entry, const StackMemory& stack,
                                       Trace& trace) const {
  const uint64_t continuation = peek(parent_slot(entry, stack) + 8);
  auto chunk = read_chunk(continuation + layout_.continuation.tail.read<uint32_t>(), continuation);

  for (unsigned count = 0; chunk != uint64_t{0}; ++count) {
    if (!chunk || count == most_chunks || !add_chunk(*chunk, trace)) {
      return false;
    }
    chunk = read_chunk(*chunk + layout_.continuation.parent.read<uint32_t>(), continuation);
  }
  return true;
}

}  // namespace hotlens::agent
