#include "symbols/frame_tracing.h"

#include <Zydis/Zydis.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace hotlens {
namespace {

constexpr size_t largest_function = 64 << 10;
constexpr size_t most_remembered_bytes = 4 << 20;
constexpr int64_t deepest_frame = 256 << 10;
constexpr int64_t word_size = 8;

// Before an instruction. A depth is the distance below the stack pointer at the function's entry.
struct FrameState {
  std::optional<int64_t> stack_depth = 0;
  std::optional<int64_t> frame_depth;  // Of rbp, while it points into this frame.
  std::optional<int64_t> saved_depth;  // Of the slot that holds the caller's rbp.
  bool has_callers_rbp = true;

  friend bool operator==(const FrameState& left, const FrameState& right) = default;
};

constexpr FrameState lost_state = {std::nullopt, std::nullopt, std::nullopt, false};

// What both states agree on.
FrameState meet(const FrameState& left, const FrameState& right) {
  return {left.stack_depth == right.stack_depth ? left.stack_depth : std::nullopt,
          left.frame_depth == right.frame_depth ? left.frame_depth : std::nullopt,
          left.saved_depth == right.saved_depth ? left.saved_depth : std::nullopt,
          left.has_callers_rbp && right.has_callers_rbp};
}

std::optional<int64_t> moved(std::optional<int64_t> depth, int64_t down) {
  return depth ? std::optional(*depth + down) : std::nullopt;
}

struct Instruction {
  ZydisDecodedInstruction decoded;
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands;

  bool is(ZydisMnemonic mnemonic) const { return decoded.mnemonic == mnemonic; }
  bool has(size_t index, ZydisRegister name) const {
    return operands[index].type == ZYDIS_OPERAND_TYPE_REGISTER && operands[index].reg.value == name;
  }

  bool writes(ZydisRegister name) const {
    for (const ZydisDecodedOperand& operand : std::span(operands).first(decoded.operand_count)) {
      if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER &&
          (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0 &&
          ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, operand.reg.value) == name) {
        return true;
      }
    }
    return false;
  }
};

std::optional<int64_t> depth_in(ZydisRegister name, const FrameState& state) {
  if (name == ZYDIS_REGISTER_RSP) {
    return state.stack_depth;
  }
  return name == ZYDIS_REGISTER_RBP ? state.frame_depth : std::nullopt;
}

// The depth that an instruction gives to its first operand, if it is one of the plain forms.
std::optional<int64_t> resulting_depth(const Instruction& instruction, const FrameState& state) {
  const ZydisDecodedOperand& source = instruction.operands[1];
  if (instruction.decoded.operand_width != 64) {
    return std::nullopt;
  }

  if (instruction.is(ZYDIS_MNEMONIC_MOV) && source.type == ZYDIS_OPERAND_TYPE_REGISTER) {
    return depth_in(source.reg.value, state);
  }
  if (instruction.is(ZYDIS_MNEMONIC_LEA) && source.mem.index == ZYDIS_REGISTER_NONE) {
    return moved(depth_in(source.mem.base, state), -source.mem.disp.value);
  }

  const bool adds = instruction.is(ZYDIS_MNEMONIC_ADD);
  if ((adds || instruction.is(ZYDIS_MNEMONIC_SUB)) && source.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
    return moved(depth_in(instruction.operands[0].reg.value, state),
                 adds ? -source.imm.value.s : source.imm.value.s);
  }
  return std::nullopt;
}

// An epilogue may pop rbp where the depth is unknown, as it is after a call.
FrameState after_popping_rbp(const FrameState& state, std::optional<int64_t> depth) {
  if (!state.saved_depth || depth.value_or(*state.saved_depth) != *state.saved_depth) {
    return {moved(depth, -word_size), std::nullopt, state.saved_depth, false};
  }
  return {.stack_depth = *state.saved_depth - word_size};
}

void apply_writes(const Instruction& instruction, FrameState& state) {
  const auto depth = resulting_depth(instruction, state);
  state.stack_depth = instruction.writes(ZYDIS_REGISTER_RSP) ? depth : state.stack_depth;
  if (instruction.writes(ZYDIS_REGISTER_RBP)) {
    state.frame_depth = depth;
    state.has_callers_rbp = false;
  }
}

FrameState state_after(const Instruction& instruction, FrameState state) {
  const bool is_whole_word = instruction.decoded.operand_width == 64;

  if (instruction.is(ZYDIS_MNEMONIC_LEAVE)) {
    return state.frame_depth ? after_popping_rbp(state, state.frame_depth) : lost_state;
  }
  if (instruction.is(ZYDIS_MNEMONIC_POP) && instruction.has(0, ZYDIS_REGISTER_RBP)) {
    return after_popping_rbp(state, state.stack_depth);
  }

  if (instruction.is(ZYDIS_MNEMONIC_PUSH) && is_whole_word) {
    state.stack_depth = moved(state.stack_depth, word_size);
    if (instruction.has(0, ZYDIS_REGISTER_RBP) && state.has_callers_rbp && !state.saved_depth) {
      state.saved_depth = state.stack_depth;
    }
  } else if (instruction.is(ZYDIS_MNEMONIC_POP) && is_whole_word &&
             !instruction.has(0, ZYDIS_REGISTER_RSP)) {
    state.stack_depth = moved(state.stack_depth, -word_size);
  } else if (instruction.is(ZYDIS_MNEMONIC_CALL)) {
    // In generated code, which keeps a frame pointer, the callee may pop its arguments.
    state.stack_depth = state.frame_depth ? std::nullopt : state.stack_depth;
  } else {
    apply_writes(instruction, state);
  }

  // Code that pops its return address may put it anywhere.
  return state.stack_depth.value_or(0) < 0 ? lost_state : state;
}

std::optional<UnwindRule> rule_of(const FrameState& state) {
  const auto depth = state.frame_depth ? state.frame_depth : state.stack_depth;
  const int64_t saved_depth = state.saved_depth.value_or(0);
  if (!depth || std::abs(*depth) >= deepest_frame || saved_depth >= deepest_frame / 2 ||
      saved_depth % word_size != 0 || (!state.has_callers_rbp && !state.saved_depth)) {
    return std::nullopt;
  }

  return UnwindRule{
      .kind = state.frame_depth ? RuleKind::from_frame_pointer : RuleKind::from_stack_pointer,
      .frame_pointer_slot =
          static_cast<int16_t>(state.has_callers_rbp ? 0 : -1 - saved_depth / word_size),
      .return_address_slot = -1,
      .cfa_offset = static_cast<int32_t>(*depth + word_size)};
}

bool falls_through(const Instruction& instruction) {
  const ZydisInstructionCategory category = instruction.decoded.meta.category;
  return category != ZYDIS_CATEGORY_UNCOND_BR && category != ZYDIS_CATEGORY_RET &&
         !instruction.is(ZYDIS_MNEMONIC_INT3) && !instruction.is(ZYDIS_MNEMONIC_UD2) &&
         !instruction.is(ZYDIS_MNEMONIC_HLT);
}

// Adjacent instructions that have one rule.
struct Stretch {
  uint64_t start;
  uint64_t end;
  std::optional<UnwindRule> rule;
};

using Stretches = std::vector<Stretch>;

class Tracer {
 public:
  explicit Tracer(Bytes function) : function_(function) {
    ZydisDecoderInit(&decoder_, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);

    // A state only ever loses knowledge, so each instruction is visited a few times at most.
    reach(0, {});
    while (!pending_.empty()) {
      const uint64_t offset = pending_.back();
      pending_.pop_back();
      visit(offset);
    }
  }

  Stretches stretches() const {
    Stretches result;

    for (const auto& [start, place] : places_) {
      const auto rule = rule_of(place.state);
      if (result.empty() || result.back().end != start || result.back().rule != rule) {
        result.push_back({start, start, rule});
      }
      result.back().end = start + place.size;
    }
    return result;
  }

 private:
  struct Place {
    FrameState state;
    uint8_t size = 0;
  };

  void reach(uint64_t offset, const FrameState& state) {
    if (offset >= function_.size()) {
      return;
    }

    const auto [found, is_new] = places_.try_emplace(offset, Place{state});
    const FrameState agreed = meet(found->second.state, state);
    if (is_new || agreed != found->second.state) {
      found->second.state = agreed;
      pending_.push_back(offset);
    }
  }

  void visit(uint64_t offset) {
    Instruction instruction;
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder_, &function_[offset], function_.size() - offset,
                                           &instruction.decoded, instruction.operands.data()))) {
      return;
    }

    Place& place = places_[offset];
    place.size = instruction.decoded.length;
    const FrameState next = state_after(instruction, place.state);
    const uint64_t end = offset + place.size;

    const auto& immediate = instruction.decoded.raw.imm[0];
    if (immediate.is_relative && !instruction.is(ZYDIS_MNEMONIC_CALL)) {
      reach(end + immediate.value.u, next);
    }
    if (falls_through(instruction)) {
      reach(end, next);
    }
  }

  Bytes function_;
  ZydisDecoder decoder_ = {};
  std::map<uint64_t, Place> places_;
  std::vector<uint64_t> pending_;
};

// A hot function is asked about at hundreds of addresses. Its bytes are the key, since they are all
// that the answer depends on.
const Stretches& stretches_of(Bytes function) {
  thread_local std::map<std::string, Stretches, std::less<>> known;
  thread_local size_t known_size = 0;

  if (const auto found = known.find(as_text(function)); found != known.end()) {
    return found->second;
  }

  known_size += function.size();
  if (known_size > most_remembered_bytes) {
    known.clear();
    known_size = function.size();
  }
  return known.emplace(as_text(function), Tracer(function).stretches()).first->second;
}

}  // namespace

std::optional<UnwindRule> trace_frame(Bytes function, uint64_t offset) {
  if (offset >= function.size() || function.size() > largest_function) {
    return std::nullopt;
  }

  const Stretches& stretches = stretches_of(function);
  const Stretch& stretch =
      *std::prev(std::ranges::upper_bound(stretches, offset, {}, &Stretch::start));
  return offset < stretch.end ? stretch.rule : std::nullopt;
}

}  // namespace hotlens
