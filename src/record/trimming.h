// Copies a record out of the kernel's buffer, without the stack bytes that no walk will read.
#pragma once

#include "record/stack_tops.h"
#include "record/writing/byte_builder.h"
#include "sources/perf_data/event_table.h"

namespace hotlens::record {

void add_trimmed(Bytes record, const perf_data::EventTable& events, const StackTops& tops,
                 ByteBuilder& out);

}  // namespace hotlens::record
