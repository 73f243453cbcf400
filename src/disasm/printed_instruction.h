// Makes an instruction of the text that another disassembler has printed.
#pragma once

#include <string_view>

#include "core/architecture.h"
#include "disasm/instruction.h"

namespace hotlens {

// The flow comes from the mnemonic, and the target from an operand that is a plain address.
Instruction read_printed_instruction(std::string_view text, Architecture architecture,
                                     uint64_t address, uint64_t end);

}  // namespace hotlens
