// The source lines in the answer for a function's code.
#pragma once

#include "analysis/annotation/annotation.h"
#include "views/answer.h"

namespace hotlens::views {

// Each file with the lines that have code, and as far as the setup allows their text and that of
// the lines around them.
Json describe_sources(const Annotation& annotation, const LoadedProfile& loaded, CodeImages& images,
                      const Setup& setup);

}  // namespace hotlens::views
