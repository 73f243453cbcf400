// Decodes x86-64 with Zydis.
#pragma once

#include "disasm/decoder.h"

namespace hotlens {

std::unique_ptr<Decoder> make_x86_64_decoder(Syntax syntax);

}  // namespace hotlens
