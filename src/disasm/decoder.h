// Turns machine code into instructions.
#pragma once

#include <memory>
#include <vector>

#include "core/architecture.h"
#include "core/byte_cursor.h"
#include "disasm/instruction.h"

namespace hotlens {

// Only x86 has two spellings. `none` leaves the text out, which is quicker.
enum class Syntax : uint8_t { intel, att, none };

// Give it one run of code in order: it follows the addresses that are built in several steps.
class Decoder {
 public:
  virtual ~Decoder() = default;

  // The instruction at the start of `bytes`, which are not empty. Its size is never zero.
  virtual Instruction decode(Bytes bytes, uint64_t address) = 0;
};

// Throws for an architecture that has no decoder.
std::unique_ptr<Decoder> make_decoder(Architecture architecture, Syntax syntax);

// The instructions cover every byte once. `known_starts` are sorted addresses at which the CPU was
// seen to start an instruction. They bring decoding back into step after data among the code.
std::vector<Instruction> decode_all(Decoder& decoder, Bytes bytes, uint64_t address,
                                    std::span<const uint64_t> known_starts = {});

// Shows bytes as data.
Instruction undecoded(Bytes bytes, uint64_t address);

}  // namespace hotlens
