#include "symbols/frame_state.h"

#include <Zydis/Zydis.h>

#include <array>
#include <span>

namespace hotlens {
namespace {

constexpr int64_t word_size = 8;

constexpr FrameState lost_state = {std::nullopt, std::nullopt, std::nullopt, false};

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

bool falls_through(const Instruction& instruction) {
  const ZydisInstructionCategory category = instruction.decoded.meta.category;
  return category != ZYDIS_CATEGORY_UNCOND_BR && category != ZYDIS_CATEGORY_RET &&
         !instruction.is(ZYDIS_MNEMONIC_INT3) && !instruction.is(ZYDIS_MNEMONIC_UD2) &&
         !instruction.is(ZYDIS_MNEMONIC_HLT);
}

}  // namespace

std::optional<FrameStep> step_over(Bytes code, const FrameState& before) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);

  Instruction instruction;
  if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, code.data(), code.size(), &instruction.decoded,
                                         instruction.operands.data()))) {
    return std::nullopt;
  }

  FrameStep step = {.after = state_after(instruction, before),
                    .size = instruction.decoded.length,
                    .calls = instruction.is(ZYDIS_MNEMONIC_CALL),
                    .returns = instruction.is(ZYDIS_MNEMONIC_RET),
                    .falls_through = falls_through(instruction)};
  if (const auto& immediate = instruction.decoded.raw.imm[0];
      immediate.is_relative && !step.calls) {
    step.jump = immediate.value.s;
  }
  return step;
}

}  // namespace hotlens
