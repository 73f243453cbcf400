// Records, reads and swaps in any order, and checks the storage against a plain list.
#include <fuzzer/FuzzedDataProvider.h>

#include <deque>

#include "agent/storage/storage.h"

namespace hotlens::agent {
namespace {

void require(bool condition) {
  if (!condition) {
    __builtin_trap();
  }
}

class Model {
 public:
  void record(const std::string& stack) {
    const Storage::Lease lease(storage_);
    lease.record({.stack = lease.generation().entries.intern(EntryType::stack, as_bytes(stack))});

    if (storage_.counters().take(Counter::storage_full) == 0) {
      expected_.push_back(stack);
    }
  }

  void read() { drain(storage_.current()); }

  void swap() {
    storage_.swap([this](Generation& generation) { drain(generation); });
  }

 private:
  void drain(Generation& generation) {
    while (const Sample* sample = generation.samples.read_next()) {
      require(!expected_.empty() && as_text(generation.entries[sample->stack]) == expected_[0]);
      expected_.pop_front();
    }
    require(expected_.empty());
  }

  // Small enough to overflow.
  Bell bell_;
  Storage storage_{4096, bell_};
  std::deque<std::string> expected_;
};

}  // namespace
}  // namespace hotlens::agent

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzedDataProvider input(data, size);
  hotlens::agent::Model model;

  while (input.remaining_bytes() != 0) {
    const auto choice = input.ConsumeIntegral<uint8_t>();
    if (choice == 0) {
      model.swap();
    } else if (choice == 1) {
      model.read();
    } else {
      model.record(input.ConsumeRandomLengthString(choice));
    }
  }

  model.swap();
  return 0;
}
