// Packs the debug data of a compilation into the `scopes` field of docs/jfr-format.md.
#pragma once

#include "agent/hotspot/methods.h"
#include "agent/hotspot/nmethod.h"

namespace hotlens::agent {

// Fills in `scopes` and `methods`, which then point into the trace's workspace. It leaves them
// empty if the data is damaged or too large. Safe in a signal handler, inside a fault guard.
void pack_scopes(const Nmethod& nmethod, Methods& methods, const Trace& trace,
                 BlobContent& content);

}  // namespace hotlens::agent
