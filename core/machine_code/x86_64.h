// Instruction patterns and register numbers of x86-64.
#pragma once

#include <vector>

#include "core/machine_code/patterns.h"
#include "core/unwind/unwind_rule.h"

namespace hotlens::x86_64 {

// DWARF numbers: System V psABI, figure 3.36.
constexpr RegisterRoles register_roles = {.stack_pointer = 7,
                                          .frame_pointer = 6,
                                          .return_address = 16,
                                          .system_call_result = 0,
                                          .address_mask = UINT64_MAX};

void find_plt_stubs(Bytes code, ElfAddress start, std::vector<PltStub>& stubs);

// For a PLT that the linker left without an unwind table.
UnwindRule rule_in_plt(Bytes plt, uint64_t offset);

UnwindRule rule_from_code(const CodePosition& position);

}  // namespace hotlens::x86_64
