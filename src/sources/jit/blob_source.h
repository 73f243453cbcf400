// What a jitdump or a log says about the generated code of one process.
#pragma once

#include <functional>

#include "model/code_blob.h"

namespace hotlens::jit {

// How well the blobs' times fit those of the samples.
enum class Timing : uint8_t {
  exact,
  approximate,  // Code may run before its time.
  unknown,
};

struct BlobSource {
  std::vector<std::shared_ptr<CodeBlob>> blobs;  // Without content, in the order of their times.
  Timing timing = Timing::unknown;

  // Few blobs are sampled, so content is read on demand. Its first function is the blob's own.
  std::function<BlobContent(size_t index)> read_content;
};

}  // namespace hotlens::jit
