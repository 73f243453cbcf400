// Instruction patterns and register numbers of AArch64.
#pragma once

#include <vector>

#include "core/machine_code/patterns.h"
#include "core/unwind/unwind_rule.h"

namespace hotlens::aarch64 {

// DWARF numbers: "DWARF for the Arm 64-bit Architecture", section 4.1. Pointer authentication
// keeps its signature above bit 47, where Linux maps no code unless a program asks for it. The mask
// is applied to every return address, since frame records do not say whether they are signed.
constexpr RegisterRoles register_roles = {.stack_pointer = 31,
                                          .frame_pointer = 29,
                                          .return_address = 30,
                                          .system_call_result = 0,
                                          .address_mask = (uint64_t{1} << 48) - 1};

void find_plt_stubs(Bytes code, ElfAddress start, std::vector<PltStub>& stubs);

// For a PLT that the linker left without an unwind table.
UnwindRule rule_in_plt(Bytes plt, uint64_t offset);

UnwindRule rule_from_code(const CodePosition& position);

}  // namespace hotlens::aarch64
