#include "core/unwind/frame_program.h"

#include <dwarf.h>

namespace hotlens {
namespace {

using Kind = RegisterRule::Kind;

// Compilers nest DW_CFA_remember_state one deep.
constexpr size_t most_remembered_rows = 8;

class FrameProgram {
 public:
  FrameProgram(const FrameSection& section, const FrameEntry& entry, ElfAddress target)
      : section_(section), common_(entry.common), location_(entry.range.start), target_(target) {
    rules_.cfa.kind = Kind::undefined;
  }

  const FrameRules& rules() const { return rules_; }

  // DW_CFA_restore goes back to the rules at this point.
  void end_initial_instructions() { initial_ = rules_; }

  bool run(Bytes instructions) {
    // Positions count from the start of the section, as expressions and pointers need.
    const uint64_t start = instructions.data() - section_.bytes.data();
    cursor_ = ByteCursor(section_.bytes.first(start + instructions.size()), start);

    while (!cursor_.at_end() && location_ <= target_) {
      execute(cursor_.read<uint8_t>());
    }
    return cursor_.ok();
  }

 private:
  void execute(uint8_t opcode) {
    const uint8_t operand = opcode & 0x3f;

    switch (opcode & 0xc0) {
      case DW_CFA_advance_loc:
        return advance(operand);
      case DW_CFA_offset:
        return set(operand, {Kind::at_offset, factored(cursor_.read_uleb128())});
      case DW_CFA_restore:
        return restore(operand);
      default:
        return execute_extended(opcode);
    }
  }

  void execute_extended(uint8_t opcode) {
    switch (opcode) {
      case DW_CFA_nop:
      case DW_CFA_AARCH64_negate_ra_state:  // See RegisterRoles::address_mask.
        return;
      case DW_CFA_GNU_args_size:
        cursor_.read_uleb128();
        return;
      case DW_CFA_set_loc:
        location_ = {read_encoded_pointer(cursor_, common_.pointer_encoding, section_.address)};
        return;
      case DW_CFA_advance_loc1:
        return advance(cursor_.read<uint8_t>());
      case DW_CFA_advance_loc2:
        return advance(cursor_.read<uint16_t>());
      case DW_CFA_advance_loc4:
        return advance(cursor_.read<uint32_t>());
      case DW_CFA_remember_state:
        return remember_state();
      case DW_CFA_restore_state:
        return restore_state();
      case DW_CFA_restore_extended:
        return restore(cursor_.read_uleb128());
      default:
        break;
    }

    if (!define_cfa(opcode)) {
      const uint64_t number = cursor_.read_uleb128();
      set(number, read_register_rule(opcode));
    }
  }

  bool define_cfa(uint8_t opcode) {
    if (opcode == DW_CFA_def_cfa || opcode == DW_CFA_def_cfa_sf ||
        opcode == DW_CFA_def_cfa_register) {
      rules_.cfa_register = cursor_.read_uleb128();
    }

    switch (opcode) {
      case DW_CFA_def_cfa:
      case DW_CFA_def_cfa_offset:
        cfa_offset_ = static_cast<int64_t>(cursor_.read_uleb128());
        break;
      case DW_CFA_def_cfa_sf:
      case DW_CFA_def_cfa_offset_sf:
        cfa_offset_ = factored(cursor_.read_sleb128());
        break;
      case DW_CFA_def_cfa_register:
        break;
      case DW_CFA_def_cfa_expression:
        rules_.cfa = {Kind::value_expression, skip_expression()};
        return true;
      default:
        return false;
    }

    rules_.cfa = {Kind::value_offset, cfa_offset_};
    return true;
  }

  RegisterRule read_register_rule(uint8_t opcode) {
    switch (opcode) {
      case DW_CFA_same_value:
        return {Kind::same_value, 0};
      case DW_CFA_undefined:
        return {Kind::undefined, 0};
      case DW_CFA_register:
        return {Kind::in_register, static_cast<int64_t>(cursor_.read_uleb128())};
      case DW_CFA_offset_extended:
        return {Kind::at_offset, factored(cursor_.read_uleb128())};
      case DW_CFA_offset_extended_sf:
        return {Kind::at_offset, factored(cursor_.read_sleb128())};
      case DW_CFA_GNU_negative_offset_extended:
        return {Kind::at_offset, factored(-cursor_.read_uleb128())};
      case DW_CFA_val_offset:
        return {Kind::value_offset, factored(cursor_.read_uleb128())};
      case DW_CFA_val_offset_sf:
        return {Kind::value_offset, factored(cursor_.read_sleb128())};
      case DW_CFA_expression:
        return {Kind::at_expression, skip_expression()};
      case DW_CFA_val_expression:
        return {Kind::value_expression, skip_expression()};
      default:
        cursor_.fail();
        return {Kind::undefined, 0};
    }
  }

  // Multiplies without a sign, where overflow is defined.
  int64_t factored(uint64_t offset) const {
    return static_cast<int64_t>(offset * static_cast<uint64_t>(common_.data_alignment));
  }

  int64_t skip_expression() {
    const auto offset = static_cast<int64_t>(cursor_.position());
    cursor_.skip(cursor_.read_uleb128());
    return offset;
  }

  void advance(uint64_t delta) { location_ = location_ + delta * common_.code_alignment; }

  // Vector registers play no part in finding a caller.
  void set(uint64_t number, RegisterRule rule) {
    if (number < register_count) {
      rules_.registers[number] = rule;
    }
  }

  void restore(uint64_t number) {
    if (number < register_count) {
      rules_.registers[number] = initial_.registers[number];
    }
  }

  void remember_state() {
    if (remembered_count_ == remembered_.size()) {
      return cursor_.fail();
    }
    remembered_[remembered_count_++] = rules_;
  }

  void restore_state() {
    if (remembered_count_ == 0) {
      return cursor_.fail();
    }

    rules_ = remembered_[--remembered_count_];
    if (rules_.cfa.kind == Kind::value_offset) {
      cfa_offset_ = rules_.cfa.operand;
    }
  }

  const FrameSection& section_;
  const CommonEntry& common_;
  ElfAddress location_;
  ElfAddress target_;
  ByteCursor cursor_{{}};

  FrameRules rules_{};
  FrameRules initial_{};
  int64_t cfa_offset_ =
      0;  // Outlives an expression: assembly code returns to it, as libgcc allows.
  std::array<FrameRules, most_remembered_rows> remembered_;
  size_t remembered_count_ = 0;
};

}  // namespace

std::optional<FrameRow> compute_row(const FrameSection& section, const FrameEntry& entry,
                                    ElfAddress address) {
  FrameProgram program(section, entry, address);
  if (entry.common.return_address_register >= register_count ||
      !program.run(entry.common.instructions)) {
    return std::nullopt;
  }

  program.end_initial_instructions();
  if (!program.run(entry.instructions)) {
    return std::nullopt;
  }

  return FrameRow{program.rules(), section.bytes,
                  static_cast<uint8_t>(entry.common.return_address_register),
                  entry.common.is_signal_frame};
}

}  // namespace hotlens
