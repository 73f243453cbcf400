// Follows sampled allocations until they are freed, and lists those that are left in each chunk.
#pragma once

#include <memory>
#include <mutex>

#include "agent/events/holdings.h"
#include "agent/storage/entry_copier.h"
#include "agent/storage/storage.h"
#include "agent/storage/thread_directory.h"

namespace hotlens::agent {

class Inventory {
 public:
  struct Rules {
    SampleKind kind;

    // These two are called with the table locked, if they are set.
    std::function<bool(uint64_t key)> is_gone;
    std::function<uint32_t(const Holding&)> age_of;  // Those of age zero are not listed.
  };

  // The size of the table follows the limit.
  Inventory(Rules rules, size_t memory_limit_bytes, Storage& storage, ThreadDirectory& directory);

  // Call under the lease of the holding's generation. Gives the keys that have left the table.
  std::vector<uint64_t> add(uint64_t key, Holding holding);

  std::optional<Holding> take(uint64_t key);
  std::vector<uint64_t> take_all();

  // For keys that are addresses. Keeps the parts of holdings that lie outside the range, and
  // those that are younger than the time.
  void cut(Range<uint64_t> range, uint64_t time_ns = UINT64_MAX);

  // The rest is for the writer.

  // Adds a sample for each holding, and then one that ends the list.
  void write_list(Generation& generation, uint32_t thread);

  // Copies the stacks out of a generation that is about to be emptied.
  void rescue_from(const Generation& generation);

 private:
  struct Item {
    uint64_t key;
    Holding holding;
    uint32_t age;
  };

  // The samples of holdings from earlier generations, by their serial numbers.
  struct Archive {
    explicit Archive(size_t capacity_bytes) : entries(capacity_bytes) {}

    InternTable entries;
    std::unordered_map<uint64_t, Sample> samples;
  };

  class Mover;

  std::vector<Item> items_up_to(uint32_t generation);
  std::vector<uint64_t> make_room();
  void insert(uint64_t key, const Holding& holding);
  Holdings::iterator erase(Holdings::iterator position);

  const Rules rules_;
  const size_t capacity_;
  const size_t archive_bytes_;
  Counters& counters_;
  ThreadDirectory& directory_;
  const uint64_t start_ns_;

  std::mutex mutex_;
  Holdings holdings_;
  size_t tidy_at_size_ = 0;
  uint64_t last_serial_ = 0;
  std::mt19937_64 random_;

  std::unique_ptr<Archive> archive_;
};

}  // namespace hotlens::agent
