// The image of one blob of generated code.
#pragma once

#include "analysis/annotation/code_image.h"

namespace hotlens {

// Its addresses are runtime addresses. The blob must outlive it.
FoundImage open_blob(const CodeBlob& blob);

// What HotSpot has printed beside an instruction, if that tells something.
std::string printed_comment(const CodeBlob& blob, uint64_t address);

}  // namespace hotlens
