// A pprof file, from its first byte to the queries, and out again in each format.
#include "exchange/firefox.h"
#include "exchange/pprof.h"
#include "exchange/speedscope.h"
#include "read_and_query.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace hotlens;

  read_and_query({data, size}, [](const Selection& selection) {
    for (const auto write : {write_pprof, write_speedscope, write_firefox}) {
      Output output("/dev/null");
      write(selection, false, output);
    }
  });
  return 0;
}
