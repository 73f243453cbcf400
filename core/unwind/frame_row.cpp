#include "core/unwind/frame_row.h"

#include <utility>

namespace hotlens {
namespace {

using Kind = RegisterRule::Kind;

std::optional<int16_t> slot_of(const RegisterRule& rule) {
  if (rule.kind == Kind::same_value) {
    return 0;
  }

  const int64_t slot = rule.operand / 8;
  const bool fits = rule.operand % 8 == 0 && slot != 0 && std::in_range<int16_t>(slot);
  return rule.kind == Kind::at_offset && fits ? std::optional<int16_t>(slot) : std::nullopt;
}

}  // namespace

Bytes FrameRow::expression(const RegisterRule& rule) const {
  ByteCursor cursor(section, rule.operand);
  return cursor.take(cursor.read_uleb128());
}

UnwindRule compile_rule(const FrameRow& row, const RegisterRoles& roles) {
  const FrameRules& rules = row.rules;
  const RegisterRule& return_address = rules.registers[row.return_address_register];
  if (return_address.kind == Kind::undefined) {
    return UnwindRule::stop(StackEnd::complete);
  }

  const auto return_address_slot = slot_of(return_address);
  const auto frame_pointer_slot = slot_of(rules.registers[roles.frame_pointer]);
  const bool uses_stack_pointer = rules.cfa_register == roles.stack_pointer;
  const bool has_plain_cfa = rules.cfa.kind == Kind::value_offset &&
                             std::in_range<int32_t>(rules.cfa.operand) &&
                             (uses_stack_pointer || rules.cfa_register == roles.frame_pointer);

  if (!has_plain_cfa || !return_address_slot || !frame_pointer_slot || row.is_signal_frame ||
      row.return_address_register != roles.return_address ||
      rules.registers[roles.stack_pointer].kind != Kind::same_value) {
    return {.kind = RuleKind::general};
  }

  return {.kind = uses_stack_pointer ? RuleKind::from_stack_pointer : RuleKind::from_frame_pointer,
          .frame_pointer_slot = *frame_pointer_slot,
          .return_address_slot = *return_address_slot,
          .cfa_offset = static_cast<int32_t>(rules.cfa.operand)};
}

}  // namespace hotlens
