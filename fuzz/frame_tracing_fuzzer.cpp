// Any bytes as a function without an unwind table.
#include "symbols/frame_tracing.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  hotlens::trace_frame({data, size}, size / 2);
  return 0;
}
