// Reads the names that a JIT has written to /tmp/perf-PID.map (perf's jit-interface.txt).
#pragma once

#include <string>

#include "core/symbol_table.h"
#include "model/code.h"
#include "symbols/search_context.h"

namespace hotlens {

struct PerfMap {
  SymbolTable symbols;
  uint64_t rejected_lines = 0;
  uint64_t replaced_entries = 0;  // Those whose start a later entry of another name has taken.
};

// Lines are `START SIZE name`, in hexadecimal. A map has no times, so the later line wins.
PerfMap parse_perf_map(std::string text);

// Empty if the process left none.
PerfMap find_perf_map(const Code& code, const SearchContext& context, Attempts& attempts);

}  // namespace hotlens
