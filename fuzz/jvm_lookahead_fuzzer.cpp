// Runs any bytes as the machine code of both architectures, with themselves as the stack.
#include "agent/lookahead/lookahead.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace hotlens;
  const RuntimeAddress start = {reinterpret_cast<uint64_t>(data)};
  const StackMemory stack = {0x1000, {data, size}};

  Registers registers;
  registers.program_counter.address = start;
  for (unsigned number = 0; number < register_count; ++number) {
    registers.set(number, stack.start + 8 * number);
  }

  for (const Architecture architecture : {Architecture::x86_64, Architecture::aarch64}) {
    agent::Lookahead(architecture, {start, start + size}, registers, stack).run(256, [] {
      return false;
    });
  }
  return 0;
}
