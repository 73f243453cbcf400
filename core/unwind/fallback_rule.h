// Finds a rule for code that no unwind table covers.
#pragma once

#include "core/elf/elf_view.h"
#include "core/symbol_table.h"
#include "core/unwind/frame_table.h"
#include "core/unwind/unwind_rule.h"

namespace hotlens {

// Null for an architecture that hotlens does not unwind.
const RegisterRoles* register_roles(Architecture architecture);

// `function` is the symbol that holds the address, if there is one. Without it no prologue
// can confirm a frame record, and the rule has an `end`: a stack that passes it is not to be
// trusted.
UnwindRule fallback_rule(const ElfView& file, const FrameTable& frames, const Symbol* function,
                         ElfAddress address, AddressRole role);

}  // namespace hotlens
