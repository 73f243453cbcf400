// Reads the code and the scopes of one blob in a PrintAssembly log.
#pragma once

#include "sources/jit/assembly_log.h"

namespace hotlens::jit {

BlobContent read_logged_content(const LoggedBlob& logged, const LogDialect& dialect);

}  // namespace hotlens::jit
