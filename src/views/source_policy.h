// Decides which source files may go to the page. Debug information can name any path, and that of
// somebody else's recording must not bring the user's private files into a page that is passed on.
#pragma once

#include "views/setup.h"

namespace hotlens::views {

// Empty if the file may be shown. Otherwise why not, with the way out.
std::optional<std::string> objection_to_showing(const SourceFile& file, const Module& module,
                                                const Setup& setup);

}  // namespace hotlens::views
