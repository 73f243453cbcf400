// Makes one blob of what several chunks say about the same generated code.
#pragma once

#include <tuple>

#include "sources/jfr/blob_reader.h"

namespace hotlens::jfr {

class BlobMerger {
 public:
  // The same place, in the first blob of its identity.
  BlobPlace merge(const BlobPlace& place);

  // They may come before or after their blobs.
  void add(std::span<const Retirement> retirements);
  void finish();

 private:
  using Compilation = std::tuple<int32_t, uint64_t, uint32_t>;

  struct Identity {
    const CodeBlob* blob;

    auto fields() const { return std::tie(blob->pid, blob->range, blob->compile_id, blob->name); }
    size_t hash() const { return mix_bits(blob->range.start.value + blob->compile_id); }
    bool operator==(const Identity& other) const { return fields() == other.fields(); }
  };

  HashMap<Identity, std::shared_ptr<CodeBlob>> blobs_;
  std::map<Compilation, uint64_t> retirement_times_;
};

}  // namespace hotlens::jfr
