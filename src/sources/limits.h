// The limits that several readers share. docs/limits.md lists all.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "support/error.h"
#include "support/text.h"

namespace hotlens {

constexpr size_t most_events = 1000;
constexpr size_t deepest_stack = 1'000'000;

// No compiler writes a name this long.
constexpr size_t longest_name = 1 << 20;

// Below this size, nothing is taken for a bomb.
constexpr uint64_t always_allowed_size = uint64_t{64} << 20;

inline std::string describe_too_deep() {
  return fmt::format("a stack has more than {}", count_of(deepest_stack, "frame"));
}

// Tells a decompression bomb from data that merely packs well.
struct ExpansionLimit {
  std::string_view what;
  uint64_t highest_ratio;
  std::string_view way_out;

  // The sizes are those so far.
  void check(std::string_view name, uint64_t packed_size, uint64_t unpacked_size) const {
    if (unpacked_size > always_allowed_size && unpacked_size / highest_ratio > packed_size) {
      throw Error("{}: {} to more than {} times its size, like a decompression bomb{}", name, what,
                  format_count(highest_ratio), way_out);
    }
  }
};

// zstd reaches 32,768 to 1 on a run of one byte, and a few thousand on stack copies that are alike.
constexpr uint64_t highest_zstd_ratio = 10'000;

// A short file can name one long text any number of times, and each use is a copy.
class TextBudget {
 public:
  explicit TextBudget(uint64_t file_size) : size_(always_allowed_size + per_byte * file_size) {}

  // False once more has been copied than a file of this size can mean. Any thread may call it.
  bool spend(uint64_t size) const { return (std::atomic_ref(spent_) += size) <= size_; }

  static std::string describe_excess() {
    return fmt::format("its names, counted at each use, come to more than {} times its size",
                       per_byte);
  }

 private:
  static constexpr uint64_t per_byte = 64;

  uint64_t size_;
  mutable uint64_t spent_ = 0;
};

}  // namespace hotlens
