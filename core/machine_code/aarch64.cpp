#include "core/machine_code/aarch64.h"

#include <algorithm>

namespace hotlens::aarch64 {
namespace {

struct Pattern {
  uint32_t mask;
  uint32_t bits;

  bool matches(uint32_t instruction) const { return (instruction & mask) == bits; }
};

constexpr Pattern adrp_x16 = {0x9f00001f, 0x90000010};
constexpr Pattern ldr_x17_from_x16 = {0xffc003ff, 0xf9400211};
constexpr Pattern br_x17 = {UINT32_MAX, 0xd61f0220};
constexpr Pattern bti_c = {UINT32_MAX, 0xd503245f};
constexpr Pattern push_x16_x30 = {UINT32_MAX, 0xa9bf7bf0};
constexpr Pattern set_x29_from_sp = {0xffc003ff, 0x910003fd};
constexpr Pattern store_x29_x30 = {0xfe407fff, 0xa8007bfd};
constexpr Pattern any_return = {0xfffff000, 0xd65f0000};
constexpr Pattern mov_x8_sigreturn = {UINT32_MAX, 0xd2801168};
constexpr Pattern svc_0 = {UINT32_MAX, 0xd4000001};
constexpr Pattern any_call = {0xfc000000, 0x94000000};
constexpr Pattern any_indirect_call = {0xfefff000, 0xd63f0000};
constexpr Pattern subtract_from_sp = {0xff0003ff, 0xd10003ff};
constexpr Pattern push_pair = {0x3bc003e0, 0x298003e0};
constexpr Pattern push_one = {0x3b600fe0, 0x38000fe0};

constexpr uint64_t instruction_size = 4;
constexpr uint64_t longest_prologue = 16 * instruction_size;
constexpr uint64_t longest_stub = 6 * instruction_size;
constexpr uint64_t plt_header_size = 32;

constexpr UnwindRule in_link_register = {.kind = RuleKind::from_stack_pointer};

uint32_t instruction_at(Bytes code, uint64_t offset) {
  return ByteCursor(code, offset).read<uint32_t>();
}

// The offset of the first instruction in [begin, end) that matches, or `end`.
uint64_t find(Bytes code, uint64_t begin, uint64_t end, Pattern pattern) {
  for (uint64_t offset = begin; offset < end; offset += instruction_size) {
    if (pattern.matches(instruction_at(code, offset))) {
      return offset;
    }
  }
  return end;
}

ElfAddress slot_of(ElfAddress address, uint32_t adrp, uint32_t ldr) {
  const uint32_t page_bits = ((adrp >> 5) & 0x7ffff) << 2 | ((adrp >> 29) & 3);
  const int64_t pages = static_cast<int32_t>(page_bits << 11) >> 11;

  return ElfAddress{address.value & ~uint64_t{0xfff}} + pages * 4096 + ((ldr >> 10) & 0xfff) * 8;
}

// Whether the code before `end` has left both sp and the link register alone.
bool has_no_frame(Bytes code, uint64_t end) {
  for (const Pattern pattern :
       {any_call, any_indirect_call, subtract_from_sp, push_pair, push_one}) {
    if (find(code, 0, end, pattern) != end) {
      return false;
    }
  }
  return true;
}

UnwindRule rule_in_function(const CodePosition& position) {
  const uint64_t end = std::min<uint64_t>(position.code.size(), longest_prologue);
  const uint64_t store = find(position.code, 0, end, store_x29_x30);
  const uint64_t link = find(position.code, store, end, set_x29_from_sp);

  if (link < end && position.offset > link) {
    return UnwindRule::frame_record();
  }

  const bool is_leaf = position.role == AddressRole::instruction;
  if (is_leaf && has_no_frame(position.code, std::min(position.offset, position.code.size()))) {
    return in_link_register;
  }
  return UnwindRule::stop(StackEnd::no_unwind_table);
}

}  // namespace

void find_plt_stubs(Bytes code, ElfAddress start, std::vector<PltStub>& stubs) {
  for (uint64_t offset = 0; offset < code.size(); offset += instruction_size) {
    const uint32_t adrp = instruction_at(code, offset);
    const uint32_t ldr = instruction_at(code, offset + instruction_size);
    if (!adrp_x16.matches(adrp) || !ldr_x17_from_x16.matches(ldr)) {
      continue;
    }

    const bool has_landing_pad = bti_c.matches(instruction_at(code, offset - instruction_size));
    const uint64_t first = has_landing_pad ? offset - instruction_size : offset;
    const uint64_t end = find(code, offset, offset + longest_stub, br_x17) + instruction_size;
    stubs.push_back({{start + first, start + end}, slot_of(start + offset, adrp, ldr)});
  }
}

UnwindRule rule_in_plt(Bytes plt, uint64_t offset) {
  const bool has_pushed = offset < plt_header_size && find(plt, 0, offset, push_x16_x30) < offset;

  return {.kind = RuleKind::from_stack_pointer, .cfa_offset = has_pushed ? 16 : 0};
}

UnwindRule rule_from_code(const CodePosition& position) {
  const uint32_t here = instruction_at(position.code, position.offset);
  const uint32_t next = instruction_at(position.code, position.offset + instruction_size);

  // The kernel's vdso has no unwind table for its signal trampoline.
  if (mov_x8_sigreturn.matches(here) && svc_0.matches(next)) {
    return {.kind = RuleKind::signal_context};
  }
  if (position.role == AddressRole::instruction && any_return.matches(here)) {
    return in_link_register;
  }
  return position.starts_at_function ? rule_in_function(position) : UnwindRule::frame_record();
}

}  // namespace hotlens::aarch64
