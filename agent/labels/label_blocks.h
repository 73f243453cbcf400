// The memory into which each Java thread writes its labels, and from which samplers read them.
#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "agent/labels/id_table.h"
#include "agent/labels/label_set.h"

namespace hotlens::agent {

// Two logs of `capacity` units follow it. The thread writes only where no reader looks: past the
// end of the log in use, or into the other. Then it changes `state` with one store.
struct LabelBlock {
  static constexpr uint32_t end_mask = 0xffff;
  static constexpr uint32_t second_log_bit = 0x10000;  // The bits above count the changes.

  std::atomic<uint32_t> state = 0;
  uint32_t capacity = 0;

  size_t size_bytes() const { return sizeof *this + 2 * sizeof(char16_t) * capacity; }
  char16_t* logs() { return reinterpret_cast<char16_t*>(this + 1); }
  std::u16string_view log_in(uint32_t its_state);
};

// A block is reused but never freed, so a reader that comes too late reads only a wrong block, and
// can tell.
class LabelBlocks {
 public:
  // Tells whether Java can no longer reach the block that was given this token.
  using IsUnused = std::function<bool(void* token)>;
  using MakeToken = std::function<void*(LabelBlock&)>;

  // A block for the Java thread with this id. It takes over from `previous`, unless that is null.
  // A thread has several if several class loaders have loaded the API.
  LabelBlock& open(int64_t thread, uint32_t capacity, LabelBlock* previous,
                   const MakeToken& make_token, const IsUnused& is_unused);

  // Safe in a signal handler, and on another thread.
  EntryId intern_labels_of(int64_t thread, InternTable& entries) const;

  size_t block_count() const { return memory_.size(); }

 private:
  using Table = IdTable<LabelBlock*>;

  struct Loan {
    LabelBlock* block;
    Table::Entry* entry;
    void* token;
  };

  void take_back_unused(const IsUnused& is_unused);
  LabelBlock& take_spare(uint32_t capacity);

  Table by_thread_{1 << 16};

  std::mutex mutex_;
  std::deque<std::vector<uint64_t>> memory_;
  std::deque<Loan> loans_;
  std::map<uint32_t, std::vector<LabelBlock*>> spare_by_capacity_;
};

}  // namespace hotlens::agent
