// Decodes AArch64 with Capstone.
#pragma once

#include "disasm/decoder.h"

namespace hotlens {

// Throws if Capstone is not installed.
std::unique_ptr<Decoder> make_aarch64_decoder();

}  // namespace hotlens
