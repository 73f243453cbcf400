#include "disasm/decoder.h"

#include <fmt/format.h>

#include <algorithm>

#include "disasm/aarch64_decoder.h"
#include "disasm/x86_64_decoder.h"
#include "support/error.h"

namespace hotlens {
namespace {

// glibc jumps over a `lock` prefix while a process has one thread, so both starts are real.
bool is_prefix_and_rest(Decoder& decoder, const Instruction& whole, Bytes bytes, uint64_t split) {
  constexpr uint8_t lock_prefix = 0xf0;

  return bytes.front() == lock_prefix && split == whole.address + 1 &&
         decoder.decode(bytes.subspan(1), split).end() == whole.end();
}

}  // namespace

std::unique_ptr<Decoder> make_decoder(Architecture architecture, Syntax syntax) {
  switch (architecture) {
    case Architecture::x86_64:
      return make_x86_64_decoder(syntax);
    case Architecture::aarch64:
      return make_aarch64_decoder();
    case Architecture::other:
      break;
  }
  throw Error("only x86-64 and AArch64 code can be disassembled");
}

std::vector<Instruction> decode_all(Decoder& decoder, Bytes bytes, uint64_t address,
                                    std::span<const uint64_t> known_starts) {
  std::vector<Instruction> instructions;
  instructions.reserve(bytes.size() / 4);
  auto next_start = std::ranges::upper_bound(known_starts, address);

  while (!bytes.empty()) {
    Instruction instruction = decoder.decode(bytes, address);

    while (next_start != known_starts.end() && *next_start <= address) {
      ++next_start;
    }
    if (next_start != known_starts.end() && *next_start < instruction.end() &&
        !is_prefix_and_rest(decoder, instruction, bytes, *next_start)) {
      instruction = undecoded(bytes.first(*next_start - address), address);
    }

    address += instruction.size;
    bytes = bytes.subspan(instruction.size);
    instructions.push_back(std::move(instruction));
  }
  return instructions;
}

Instruction undecoded(Bytes bytes, uint64_t address) {
  return {.address = address,
          .size = static_cast<uint32_t>(bytes.size()),
          .flow = Flow::undecoded,
          .mnemonic = ".byte",
          .operands = fmt::format("{:#04x}", fmt::join(bytes, ", "))};
}

}  // namespace hotlens
