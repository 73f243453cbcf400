// Reads the source lines of one function in a jitdump.
#pragma once

#include "core/byte_cursor.h"
#include "model/code_blob.h"

namespace hotlens::jit {

// The body of a JIT_CODE_DEBUG_INFO record.
struct LineTable {
  uint64_t code_address = 0;
  uint64_t count = 0;
  Bytes entries;
};

// Old versions of `perf inject` forgot that the code follows an ELF header, so V8 and LLVM add its
// size to every address. Nothing marks that, except that no table has an entry before it.
bool may_be_shifted(const LineTable& table);

// Fills in the functions and scopes of content that has its bytes.
void add_lines(const LineTable& table, std::string_view function_name, bool is_shifted,
               BlobContent& content);

}  // namespace hotlens::jit
