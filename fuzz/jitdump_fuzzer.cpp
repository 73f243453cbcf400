// A jitdump, with the content and the unwind table of each of its blobs.
#include "read_blobs.h"
#include "sources/jit/jitdump.h"
#include "support/error.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace hotlens;

  try {
    jit::Jitdump dump = jit::read_jitdump({data, size}, "input");
    dump.source.timing = size % 2 == 0 ? jit::Timing::exact : jit::Timing::unknown;
    read_blobs(dump.source);
  } catch (const Error&) {
    // Bad input is meant to end here.
  }
  return 0;
}
