// The instructions in the answer for a function's code.
#pragma once

#include "analysis/annotation/annotation.h"
#include "views/answer.h"

namespace hotlens::views {

// Adds `instructions` and their `chains`, which start at the annotated function.
void add_instructions(const Annotation& annotation, const Stage& stage, size_t run, Json& answer);

}  // namespace hotlens::views
