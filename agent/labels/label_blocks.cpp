#include "agent/labels/label_blocks.h"

#include <algorithm>

namespace hotlens::agent {
namespace {

// More than one, so that the loans to ended threads cannot pile up.
constexpr int loans_checked_per_block = 3;

// Only a thread that is read from outside while it runs can change its labels during a read.
constexpr int most_reads = 4;

}  // namespace

std::u16string_view LabelBlock::log_in(uint32_t its_state) {
  return {logs() + ((its_state & second_log_bit) != 0 ? capacity : 0),
          std::min(its_state & end_mask, capacity)};
}

void LabelBlocks::take_back_unused(const IsUnused& is_unused) {
  for (int count = 0; count < loans_checked_per_block && !loans_.empty(); ++count) {
    const Loan loan = loans_.front();
    loans_.pop_front();

    if (!is_unused(loan.token)) {
      loans_.push_back(loan);
      continue;
    }

    // If the block was outgrown, the entry has passed on.
    if (loan.entry->value == loan.block) {
      loan.entry->id = 0;
    }
    spare_by_capacity_[loan.block->capacity].push_back(loan.block);
  }
}

LabelBlock& LabelBlocks::take_spare(uint32_t capacity) {
  std::vector<LabelBlock*>& spare = spare_by_capacity_[capacity];

  if (spare.empty()) {
    const size_t words = LabelBlock{.capacity = capacity}.size_bytes() / sizeof(uint64_t) + 1;
    return *new (memory_.emplace_back(words).data()) LabelBlock{.capacity = capacity};
  }

  LabelBlock& block = *spare.back();
  spare.pop_back();
  return block;
}

LabelBlock& LabelBlocks::open(int64_t thread, uint32_t capacity, LabelBlock* previous,
                              const MakeToken& make_token, const IsUnused& is_unused) {
  const std::lock_guard lock(mutex_);
  take_back_unused(is_unused);
  LabelBlock& block = take_spare(capacity);

  const std::u16string_view log = previous != nullptr ? previous->log_in(previous->state) : u"";
  block.state = log.copy(block.logs(), capacity);

  Table::Entry* entry = by_thread_.find(thread);
  while (entry != nullptr && entry->value != previous) {
    entry = Table::find_next(*entry, thread);
  }

  if (entry != nullptr) {
    entry->value = &block;
  } else {
    entry = &by_thread_.add(thread, &block);
  }
  loans_.push_back({&block, entry, make_token(block)});
  return block;
}

EntryId LabelBlocks::intern_labels_of(int64_t thread, InternTable& entries) const {
  for (int reads = 0; reads < most_reads; ++reads) {
    LabelSetBuilder builder(entries);
    bool has_changed = false;

    for (const Table::Entry* entry = by_thread_.find(thread); entry != nullptr;
         entry = Table::find_next(*entry, thread)) {
      LabelBlock* block = entry->value;
      const uint32_t state = block->state;
      if (block->log_in(state).empty()) {
        continue;
      }
      builder.add_log(block->log_in(state));

      // As a read-modify-write, this cannot move before the reads of the log.
      has_changed |= block->state.fetch_or(0) != state || entry->value != block;
      has_changed |= entry->id != thread;
    }

    if (!has_changed) {
      return builder.intern();
    }
  }
  return 0;
}

}  // namespace hotlens::agent
