// The images of compiled code: bytes from an ELF file or the kernel's memory, scopes from DWARF.
#pragma once

#include "analysis/annotation/code_image.h"
#include "symbols/kernel_memory.h"

namespace hotlens {

// The module must have a binary.
std::unique_ptr<CodeImage> make_file_image(const Module& module);

std::unique_ptr<CodeImage> make_kernel_image(const Module& module, KernelMemory memory);

}  // namespace hotlens
