// Keeps the memory of records alive until they have been processed, and bounds how much of it is
// resident.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "support/file.h"
#include "support/pages.h"

namespace hotlens::perf_data {

// Records wait here for those that may precede them in time. That is usually two rounds of a few
// megabytes, but it is the whole input for `perf record --threads`, which marks no rounds. Blocks
// beyond the budget leave memory, and come back from their file when they are read again.
class BlockStore {
 public:
  static constexpr size_t block_size = huge_page_size;

  explicit BlockStore(uint64_t resident_budget) : resident_budget_(resident_budget) {}

  bool is_half_full() const { return resident_size_ > resident_budget_ / 2; }

  Pages take_buffer();

  // Call these once all records in the block have been queued. Their addresses stay valid.
  void hold_buffer(Pages buffer);
  void hold_mapped(Bytes part_of_file);

  // The order of a record that has been queued, and the order up to which all are processed.
  void note_queued(uint64_t order) { latest_order_ = std::max(latest_order_, order); }
  void release_before(uint64_t order);

 private:
  struct Block {
    Bytes bytes;
    Pages buffer;  // Empty for a part of a mapped file.
    uint64_t last_order = 0;
    bool is_resident = true;
  };

  void hold(Block block);
  void spill(Block& block);

  uint64_t resident_budget_;
  uint64_t resident_size_ = 0;
  uint64_t latest_order_ = 0;
  std::deque<Block> blocks_;
  std::vector<Pages> free_buffers_;

  std::optional<File> spill_file_;
  uint64_t spill_size_ = 0;
  uint64_t spill_released_ = 0;
};

}  // namespace hotlens::perf_data
