#include "analysis/diff/interrupts.h"

#include <algorithm>

namespace hotlens::diff {
namespace {

// The entry points on x86-64 since Linux 5.8 and before it, and on AArch64.
bool enters_interrupt(std::string_view name) {
  constexpr std::string_view beginnings[] = {
      "asm_common_interrupt", "asm_sysvec_", "ret_from_intr", "apic_timer_interrupt",
      "el0t_64_irq",          "el1h_64_irq", "el0_irq",       "el1_irq"};

  return std::ranges::any_of(beginnings,
                             [name](std::string_view start) { return name.starts_with(start); });
}

}  // namespace

std::vector<bool> find_interrupt_stacks(const LoadedProfile& loaded) {
  const Resolution& resolution = loaded.resolution;
  const StackTree& stacks = loaded.profile.stacks;

  std::vector<bool> entries;
  for (const Function& function : resolution.functions) {
    entries.push_back(enters_interrupt(function.name));
  }

  std::vector<bool> found(stacks.size());
  for (StackId stack = stack_end_count; stack < stacks.size(); ++stack) {
    found[stack] = found[stacks.parent(stack)] ||
                   entries[resolution.frames_of(stacks.key(stack)).front().function];
  }
  return found;
}

}  // namespace hotlens::diff
