// Finds the addresses outside a piece of machine code that it calls or jumps to.
#pragma once

#include <functional>

#include "core/addresses.h"
#include "core/architecture.h"
#include "core/byte_cursor.h"

namespace hotlens::agent {

// It looks for the bytes of the forms that HotSpot emits, which is many times faster than decoding.
// So it visits some addresses that belong to no instruction, and some more than once. Safe in a
// signal handler, if `visit` was made without allocating.
void find_outgoing_addresses(Architecture architecture, RuntimeAddress start, Bytes code,
                             const std::function<void(uint64_t)>& visit);

}  // namespace hotlens::agent
