// What hotlens adds to the perf.data files that it writes. perf gives up on a record type that it
// does not know, so each addition lives in a place that perf passes over.
#pragma once

#include <optional>
#include <string_view>

#include "core/unwind/stack_end.h"

namespace hotlens::perf {

// The version section starts with this.
constexpr std::string_view recorder_name = "hotlens ";

// A sample's transaction field says why its walk ended. The tag lies in bits that no CPU's abort
// code reaches.
constexpr uint64_t stack_end_tag = 0x686c73;

constexpr uint64_t encode_stack_end(StackEnd end) {
  return stack_end_tag << 40 | uint64_t{static_cast<uint8_t>(end)} << 32;
}

// Empty for a sample that hotlens did not unwind.
constexpr std::optional<StackEnd> decode_stack_end(uint64_t transaction) {
  if (transaction >> 40 != stack_end_tag) {
    return std::nullopt;
  }

  const size_t number = transaction >> 32 & 0xff;
  return number < stack_end_count ? static_cast<StackEnd>(number) : StackEnd::chain_ended;
}

// For a binary without a build id, this and a hash of its code follow the padded path of a mapping
// record. In the place of a build id, the hash would make perf refuse the binary.
constexpr std::string_view code_hash_tag = "codehash";

}  // namespace hotlens::perf
