// A PrintAssembly log, with the content of each of its blobs.
#include "read_blobs.h"
#include "sources/jit/assembly_log.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace hotlens;

  const jit::AssemblyLog log = jit::scan_assembly_log(as_text({data, size}));
  jit::BlobSource source = jit::blobs_of_process(log, Architecture::x86_64, 1);
  read_blobs(source);
  return 0;
}
