// Folded stacks and the text of `perf script`, from the first byte to the queries.
#include "read_and_query.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  hotlens::read_and_query({data, size});
  return 0;
}
