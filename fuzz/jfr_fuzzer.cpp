// A JFR file, from its first byte to the queries.
#include "core/jfr/wire_format.h"
#include "read_and_query.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace hotlens;

  // Other formats have their own targets.
  if (as_text({data, size}).starts_with(jfr::chunk_magic)) {
    read_and_query({data, size});
  }
  return 0;
}
