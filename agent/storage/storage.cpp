#include "agent/storage/storage.h"

#include <sched.h>

#include <algorithm>

namespace hotlens::agent {
namespace {

// Memory in use stays near these. The rest of the limit is for a writer that falls behind. Each
// chunk names its methods and copies its code anew, so the entries use all of three huge pages.
constexpr size_t usual_entry_bytes = (6 << 20) - (128 << 10);
constexpr size_t usual_sample_bytes = 2 << 20;
constexpr size_t usual_spool_bytes = 512 << 10;

}  // namespace

Storage::Lease::Lease(Storage& storage) : storage_(storage) {
  while (true) {
    generation_ = storage.current_.load();
    generation_->leases.fetch_add(1);

    // Otherwise a swap came in between, and may not have seen this lease.
    if (storage.current_.load() == generation_) {
      return;
    }
    generation_->leases.fetch_sub(1);
  }
}

void Storage::Lease::record(const Sample& sample) const {
  const bool is_whole = sample.stack != 0 && sample.labels != unstored_labels;
  if (!is_whole || !generation_->samples.append(sample)) {
    storage_.counters_.add(Counter::storage_full, sample.weight);
  }
  if (storage_.needs_writer(*generation_)) {
    storage_.bell_.ring();
  }
}

Storage::Storage(size_t limit_bytes, Bell& bell)
    : generations_{Generation(limit_bytes / 2), Generation(limit_bytes / 2)},
      current_(generations_.data()),
      limit_bytes_(limit_bytes),
      bell_(bell) {
  current().number = 1;
}

bool Storage::is_mapped() const {
  return std::ranges::all_of(generations_, [](const Generation& generation) {
    return generation.entries.is_mapped() && generation.samples.is_mapped() &&
           generation.code.is_mapped();
  });
}

bool Storage::is_filling_up(const Generation& generation) const {
  return generation.entries.used_bytes() > std::min(usual_entry_bytes, limit_bytes_ / 8) ||
         generation.samples.used_bytes() > std::min(usual_sample_bytes, limit_bytes_ / 16);
}

bool Storage::needs_writer(const Generation& generation) const {
  return is_filling_up(generation) ||
         generation.code.unread_bytes() > std::min(usual_spool_bytes, limit_bytes_ / 32);
}

void Storage::swap(const std::function<void(Generation&)>& drain) {
  Generation& retired = current();
  Generation& next = generations_[retired.number % 2];
  next.number = retired.number + 1;
  current_ = &next;

  while (retired.leases.load() != 0) {
    sched_yield();
  }

  if (on_retire_) {
    on_retire_(retired);
  }
  drain(retired);
  retired.entries.clear();
  retired.samples.clear();
  retired.code.clear();
}

}  // namespace hotlens::agent
