// Where samples wait for the writer. One generation is filled while the other is written out.
#pragma once

#include <array>

#include "agent/storage/counters.h"
#include "agent/storage/sample_log.h"
#include "agent/storage/spool.h"
#include "agent/system/worker.h"

namespace hotlens::agent {

// The content of one chunk.
struct Generation {
  explicit Generation(size_t capacity_bytes)
      : entries(capacity_bytes / 2), samples(capacity_bytes / 4), code(capacity_bytes / 4) {}

  InternTable entries;
  SampleLog samples;
  Spool code;  // The contents of the blobs among the entries.

  // Never zero and never repeated. An id that is kept must be kept with this number.
  uint32_t number = 0;

  std::atomic<uint32_t> leases = 0;
};

class Storage {
 public:
  // Keeps a generation from being retired. Safe in a signal handler.
  class Lease {
   public:
    explicit Lease(Storage& storage);
    Lease(const Lease&) = delete;
    ~Lease() { generation_->leases.fetch_sub(1); }

    Generation& generation() const { return *generation_; }

    // Counts the sample as lost if it has no stack or there is no room.
    void record(const Sample& sample) const;

   private:
    Storage& storage_;
    Generation* generation_ = nullptr;
  };

  // The bell rings when the storage wants a flush.
  Storage(size_t limit_bytes, Bell& bell);

  bool is_mapped() const;
  Counters& counters() { return counters_; }

  // The rest is for the writer, of which there is one at a time.

  Generation& current() { return *current_; }
  bool wants_swap() const { return is_filling_up(*current_); }
  bool wants_flush() const { return needs_writer(*current_); }

  // Turns new samples to the other generation and waits for the leases of this one to end. Lets
  // `drain` read it, then empties it.
  void swap(const std::function<void(Generation&)>& drain);

  // Called in each swap before `drain`, for those who keep ids or have last samples to add.
  void on_retire(std::function<void(Generation&)> listener) { on_retire_ = std::move(listener); }

 private:
  bool is_filling_up(const Generation& generation) const;
  bool needs_writer(const Generation& generation) const;

  std::array<Generation, 2> generations_;
  std::atomic<Generation*> current_;
  size_t limit_bytes_;
  Counters counters_;
  Bell& bell_;
  std::function<void(Generation&)> on_retire_;
};

}  // namespace hotlens::agent
