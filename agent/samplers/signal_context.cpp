#include "agent/samplers/signal_context.h"

#include <cerrno>

#include "agent/hotspot/frame_layout.h"
#include "agent/system/fault_guard.h"

namespace hotlens::agent {

Registers registers_of(const ucontext_t& context) {
  const mcontext_t& machine = context.uc_mcontext;
  Registers registers;

#if defined(__x86_64__)
  constexpr std::array by_dwarf_number = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                          REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                          REG_R12, REG_R13, REG_R14, REG_R15};
  for (unsigned number = 0; number < by_dwarf_number.size(); ++number) {
    registers.set(number, machine.gregs[by_dwarf_number[number]]);
  }
  registers.program_counter.address = {static_cast<uint64_t>(machine.gregs[REG_RIP])};
#else
  for (unsigned number = 0; number < host_roles.stack_pointer; ++number) {
    registers.set(number, machine.regs[number]);
  }
  registers.set(host_roles.stack_pointer, machine.sp);
  registers.program_counter.address = {machine.pc};
#endif
  return registers;
}

bool was_blocked(const Registers& registers) {
  const auto is_system_call = [](uint64_t address) {
    return is_x86 ? peek<uint16_t>(address) == 0x050f : peek<uint32_t>(address) == 0xd4000001;
  };

  // The kernel has either stepped back to restart the call, or made it fail.
  const uint64_t pc = registers.program_counter.address.value;
  const bool has_failed = registers[host_roles.system_call_result] == static_cast<uint64_t>(-EINTR);
  bool is_at_call = false;

  run_guarded([&] {
    is_at_call = is_system_call(pc) || (has_failed && is_system_call(pc - (is_x86 ? 2 : 4)));
  });
  return is_at_call;
}

}  // namespace hotlens::agent
