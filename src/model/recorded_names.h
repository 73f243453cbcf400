// Names that a recording holds itself, as JFR does, so that they need no binary.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/addresses.h"
#include "model/prefix_tree.h"

namespace hotlens {

struct CodeBlob;

// How a frame was run.
enum class Tier : uint8_t {
  none,  // Nothing is known of its code.
  interpreted,
  c1,
  compiled,  // By C2 or another JIT. The JDK's own recorder says this of C1 too.
  inlined,   // Into Java or native code.
  native_method,
  stub,
  native,
  kernel,
};

struct RecordedFunction {
  std::string name;       // Empty if it is to be made from the full name.
  std::string full_name;  // Empty if `name` only says that the name is not known.
  std::string file;

  // Entries that differ only in their file are one function. This keeps apart two of one name.
  uint32_t namesake = 0;
};

struct RecordedFrame {
  uint32_t function = 0;
  uint32_t line = 0;  // Zero if not known.
  Tier tier = Tier::none;

  size_t hash() const { return mix_bits(pair_key(function, line * 16 + static_cast<int>(tier))); }
  friend bool operator==(const RecordedFrame& left, const RecordedFrame& right) = default;
};

// Where in generated code a frame was.
struct BlobPlace {
  std::shared_ptr<const CodeBlob> blob;
  CodeAddress address;
};

// The offset of a location in code without addresses: a chain, and perhaps a place. So a method is
// one function, however often it was compiled.
struct RecordedOffset {
  PrefixTree::Node chain = 0;
  uint32_t place = 0;  // Counted from one.

  static RecordedOffset of(FileOffset offset) {
    return {static_cast<uint32_t>(offset.value), static_cast<uint32_t>(offset.value >> 32)};
  }
  FileOffset packed() const { return {pair_key(place, chain)}; }
};

struct RecordedNames {
  std::vector<RecordedFunction> functions;

  // For code without addresses. Each node is a frame, with those inlined into it below it.
  std::vector<RecordedFrame> frames;
  PrefixTree chains{1};

  std::vector<BlobPlace> places;

  const BlobPlace* place_at(FileOffset offset) const {
    const uint32_t place = RecordedOffset::of(offset).place;
    return place != 0 ? &places[place - 1] : nullptr;
  }

  // For a file, in case its binary is not found: the function at each offset that is looked up.
  HashMap<uint64_t, uint32_t> function_at;
};

}  // namespace hotlens
