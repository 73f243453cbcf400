// Makes unwind rules from the frame sizes of a Go program. Its .debug_frame, if it has one, lacks
// the frame pointer and is wrong wherever the runtime switches stacks.
#pragma once

#include "core/unwind/unwind_rule.h"
#include "symbols/go/program.h"

namespace hotlens::go {

// Whether a stack that reaches the function lacks nothing: it starts a goroutine, a thread or a
// signal handler, or enters the scheduler for good.
bool is_root(const Function& function);

// Whether its caller may be on another stack.
bool leaves_stack(const Function& function);

// `address` is not stepped back from a return address, since Go also makes up calls to preempt a
// goroutine, and those return to any instruction.
UnwindRule find_unwind_rule(const ElfView& binary, const Program& program, const Function& function,
                            ElfAddress address);

}  // namespace hotlens::go
