#include "record/jvm/chunk_copy.h"

#include "core/jfr/separator.h"
#include "sources/jfr/chunk_finder.h"
#include "support/mapped_file.h"

namespace hotlens::jvm {

void append_chunks(const File& recording, const File& output) {
  const MappedFile content(recording);

  for (const jfr::ChunkPlace& chunk : jfr::find_chunks(content.bytes()).chunks) {
    if (chunk.is_cut) {
      continue;
    }
    if (chunk.offset == 0 && output.status().size != 0) {
      output.write_all(as_bytes(jfr::separator_before(chunk.bytes)));
    }
    output.write_all(chunk.bytes);
  }
}

}  // namespace hotlens::jvm
