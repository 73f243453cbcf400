// One row of the call-frame table (DWARF 5, section 6.4.1): how to restore every register.
#pragma once

#include <array>

#include "core/byte_cursor.h"
#include "core/unwind/registers.h"
#include "core/unwind/unwind_rule.h"

namespace hotlens {

struct RegisterRule {
  enum class Kind : uint8_t {
    same_value,
    undefined,
    at_offset,         // Saved at CFA + operand.
    value_offset,      // Is CFA + operand.
    in_register,       // Is in the register numbered `operand`.
    at_expression,     // Saved at the address that the expression gives.
    value_expression,  // Is the value of the expression.
  };

  // No default values, so that the interpreter's stack of rows costs nothing to set up.
  Kind kind;
  int64_t operand;  // For an expression, its offset in FrameRow::section.
};

struct FrameRules {
  // `value_offset` means cfa_register + operand. The other valid kind is `value_expression`.
  RegisterRule cfa;
  uint64_t cfa_register;
  std::array<RegisterRule, register_count> registers;
};

struct FrameRow {
  FrameRules rules{};
  Bytes section;
  uint8_t return_address_register = 0;
  bool is_signal_frame = false;  // The caller was interrupted, so its address is exact.

  Bytes expression(const RegisterRule& rule) const;
};

// The short form of a row, or a rule of kind `general` if it has none.
UnwindRule compile_rule(const FrameRow& row, const RegisterRoles& roles);

}  // namespace hotlens
