// Translates the registers of a sample from perf's numbering to DWARF's.
#pragma once

#include <optional>

#include "core/architecture.h"
#include "core/perf/sample_record.h"
#include "core/unwind/registers.h"

namespace hotlens::perf {

// `mask` is the attribute's sample_regs_user. The program counter is zero if the mask lacks it.
Registers user_registers(Architecture architecture, uint64_t mask, Words values);

// The value for sample_regs_user that gives a walk all that it can use.
uint64_t unwinding_register_mask(Architecture architecture);

// Tells the architecture of a recording that lost its header, from the registers that perf asks
// for on each.
std::optional<Architecture> architecture_from_register_mask(uint64_t mask);

}  // namespace hotlens::perf
