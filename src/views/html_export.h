// Writes the viewer's page as one file, with the answers that it needs most built in.
#pragma once

#include "support/output.h"
#include "views/viewer.h"

namespace hotlens::views {

// Returns whether the file holds source text.
bool write_html(const Viewer& viewer, Output& output);

}  // namespace hotlens::views
