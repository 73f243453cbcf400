// Takes the blobs of a jitdump or a log through the timeline, the unwinder and their images.
#pragma once

#include <cstdlib>

#include "analysis/annotation/blob_image.h"
#include "analysis/annotation/sampled_blobs.h"
#include "sources/jit/blob_directory.h"
#include "sources/jit/blob_timeline.h"
#include "symbols/blob_unwinding.h"

namespace hotlens {

// A listing relies on there being one instruction for every byte.
inline void check_listing(const CodeBlob& blob, const CodeImage& image) {
  std::vector<ElfAddress> addresses;
  uint64_t next = blob.range.start.value;

  for (const Instruction& instruction : image.decode(range_of(blob), Syntax::none, {})) {
    if (instruction.address != next || instruction.size == 0) {
      std::abort();
    }
    addresses.push_back({next});
    next = instruction.end();
  }

  if (next != blob.range.end.value) {
    std::abort();
  }
  image.scopes_at(addresses);
}

inline void list_blob(const CodeBlob& blob) {
  const FoundImage found = open_blob(blob);
  if (found.image && blob.architecture == Architecture::x86_64) {
    check_listing(blob, *found.image);
  }
}

inline void read_blobs(jit::BlobSource& source) {
  constexpr size_t most_read = 16;
  jit::make_timeline(source);
  const jit::BlobDirectory directory(source);

  for (size_t index = 0; index < std::min(source.blobs.size(), most_read); ++index) {
    CodeBlob& blob = *source.blobs[index];
    blob.content = std::make_shared<const BlobContent>(source.read_content(index));
    directory.name_at(blob.range.start, blob.created_ns);
    find_unwind_rule(blob, {blob.range.start});
    list_blob(blob);
  }
}

}  // namespace hotlens
