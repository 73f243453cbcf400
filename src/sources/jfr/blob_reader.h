// Decodes the generated code that the agent has captured, and where in it the frames were.
#pragma once

#include "model/code_blob.h"
#include "sources/jfr/methods.h"

namespace hotlens::jfr {

// For one batch of stacks.
class BlobReader {
 public:
  BlobReader(const Chunk& chunk, int32_t pid);

  // For each frame that is not inlined, from the leaf: its place, counted from one, or zero. Those
  // at the end may be left out. The span lasts until the next call.
  std::span<const uint32_t> places_of_stack(uint64_t position);

  // Call it last.
  std::vector<BlobPlace> take_places();

 private:
  uint32_t place_of_site(uint64_t key);
  std::shared_ptr<const CodeBlob> blob_of(uint64_t key);
  CodeBlob read_blob(const Record& record);
  BlobContent read_content(const Record& record, uint64_t size);
  void read_scopes(Cursor cursor, BlobContent& content);
  uint32_t function_of(uint64_t method_key);
  std::string name_of(uint64_t method_key);

  const Chunk& chunk_;
  int32_t pid_;
  MethodReader methods_;
  const Type& site_type_;
  const Type& blob_type_;
  const Type& content_type_;

  HashMap<uint64_t, uint64_t> sites_by_stack_;  // Both are positions in the chunk.
  HashMap<uint64_t, uint32_t> place_numbers_;
  HashMap<uint64_t, std::shared_ptr<const CodeBlob>> blobs_;
  HashMap<uint64_t, uint32_t> function_indexes_;
  std::shared_ptr<std::vector<RecordedFunction>> functions_;

  std::vector<BlobPlace> places_;
  std::vector<uint32_t> stack_places_;
};

bool has_captured_code(const Chunk& chunk);

// The JVM has stopped entering a compilation.
struct Retirement {
  int32_t pid = -1;
  RuntimeAddress start;
  uint32_t compile_id = 0;
  uint64_t time_ns = 0;
};

// `keeps_ticks` is as for read_samples().
std::vector<Retirement> read_retirements(const Chunk& chunk, int32_t pid, bool keeps_ticks);

}  // namespace hotlens::jfr
