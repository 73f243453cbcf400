// Gathers the ranges that make up one function: `f`, `f.cold`, `f.part.0` and its other clones.
#pragma once

#include "analysis/annotation/listing.h"

namespace hotlens {

// Adds the parts that are missing from `function`, and puts the main one first. Where several
// static functions share the name, a part is added only if a branch ties it to this one.
void complete_parts(FunctionCode& function, const Module& module, const CodeImage& image);

// By FunctionId: the symbols and unwind entries that hold its locations, so every sample of the
// function lies inside one. Empty for a function that is only inlined, or that nothing bounds.
FunctionCode sampled_parts(const LoadedProfile& loaded, FunctionId function);

// The function that holds an address, as one part.
std::optional<FunctionCode> function_code_at(const Modules& modules, CodeId code,
                                             ElfAddress address);

struct CodePlace {
  CodeId code = 0;
  ElfAddress address;
};

// The whole functions that hold the places, each once. Their code must have images.
std::vector<FunctionCode> functions_holding(std::span<const CodePlace> places,
                                            const Modules& modules, CodeImages& images);

}  // namespace hotlens
