// Walks garbage: any registers, any stack, any machine code and damaged JVM structures.
#include <fuzzer/FuzzedDataProvider.h>

#include "../tests/agent/fake_vm.h"

namespace hotlens::agent {
namespace {

// Mostly a pointer that means something to the walker.
uint64_t take_word(FuzzedDataProvider& input, const fake::Memory& the) {
  using fake::address_of;
  const auto offset = input.ConsumeIntegral<uint8_t>();

  return input.PickValueInArray<uint64_t>({
      0,
      offset,
      UINT64_MAX - offset,
      address_of(the.stack[offset]),
      address_of(the.interpreter.blob.code[offset]),
      address_of(the.stub.blob.code[offset]),
      address_of(the.nmethod.blob.code[offset]),
      address_of(the.nmethod.blob.code[fake::call_site]),
      the.call_stub_return,
      address_of(the.inner),
      address_of(the.inner.bytecodes) + offset,
  });
}

void damage(FuzzedDataProvider& input, fake::Memory& the) {
  for (fake::Block* block : {&the.interpreter, &the.stub, &the.nmethod}) {
    input.ConsumeData(block->blob.code, input.ConsumeIntegralInRange(0, 48));
  }

  auto* const words = reinterpret_cast<uint64_t*>(&the);
  while (input.remaining_bytes() != 0) {
    const auto index = input.ConsumeIntegralInRange<size_t>(0, sizeof the / 8 - 1);
    uint64_t& word = input.ConsumeBool() ? words[index] : the.stack[index % std::size(the.stack)];
    word = take_word(input, the);
  }
}

void walk(FuzzedDataProvider input) {
  static fake::Vm vm;
  vm.reset();

  Registers registers;
  registers.program_counter.address = {take_word(input, vm.memory())};
  for (const unsigned number : {0U, 1U, 3U, 13U, unsigned{host_roles.frame_pointer}}) {
    registers.set(number, take_word(input, vm.memory()));
  }
  registers.set(host_roles.stack_pointer,
                fake::address_of(vm.memory().stack[input.ConsumeIntegralInRange(16, 255)]));
  damage(input, vm.memory());

  // The thread's entry is native code, of which this JVM has none.
  std::vector<EntryId> frames;
  if (vm.walk(registers, frames) == StackEnd::complete) {
    __builtin_trap();
  }
}

}  // namespace
}  // namespace hotlens::agent

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  hotlens::agent::walk({data, size});
  return 0;
}
