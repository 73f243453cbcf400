// Any bytes decode into instructions that cover them, and have a flow graph with loops.
#include <cstdlib>

#include "disasm/decoder.h"
#include "disasm/loops.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace hotlens;
  constexpr uint64_t start = 0x400000;
  const Bytes bytes(data, size);

  const FlowFacts facts = {
      .data_at = [&](uint64_t address) { return slice_from(bytes, address - start); },
      .returns = [](const Instruction& call) { return call.address % 8 != 0; }};

  for (const Architecture architecture : {Architecture::x86_64, Architecture::aarch64}) {
    const auto decoder = make_decoder(architecture, size % 2 == 0 ? Syntax::intel : Syntax::att);
    const std::vector<Instruction> instructions = decode_all(*decoder, bytes, start);
    if (size != 0 && instructions.back().end() != start + size) {
      std::abort();
    }

    find_loops(FlowGraph(instructions, facts), 0);
    may_return(instructions);
  }
  return 0;
}
