// Evaluates the DWARF expressions of call-frame tables (DWARF 5, section 2.5).
#pragma once

#include <optional>

#include "core/unwind/registers.h"

namespace hotlens {

struct Evaluation {
  std::optional<uint64_t> value;
  std::optional<uint64_t> unreadable_address;  // Set if a read outside the stack copy ended it.
};

// `initial` is put on the stack first: the CFA, for the rule of a register.
Evaluation evaluate_expression(Bytes expression, const Registers& registers,
                               const StackMemory& memory, std::optional<uint64_t> initial);

}  // namespace hotlens
