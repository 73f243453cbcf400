// Names that a recording holds itself, as JFR does, so that they need no binary.
#pragma once

#include <string>
#include <vector>

#include "model/prefix_tree.h"

namespace hotlens {

// How the JVM ran a frame.
enum class Tier : uint8_t { none, interpreted, c1, compiled, inlined, native_method };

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

  size_t hash() const { return mix_bits(pair_key(function, line * 8 + static_cast<int>(tier))); }
  friend bool operator==(const RecordedFrame& left, const RecordedFrame& right) = default;
};

struct RecordedNames {
  std::vector<RecordedFunction> functions;

  // For code without addresses. Each node is a frame, with those inlined into it below it.
  std::vector<RecordedFrame> frames;
  PrefixTree chains{1};

  // For a file, in case its binary is not found: the function at each offset that is looked up.
  HashMap<uint64_t, uint32_t> function_at;
};

}  // namespace hotlens
