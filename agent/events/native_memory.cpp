#include "agent/events/native_memory.h"

#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

// Mappings have keys of their own, since blocks may lie inside them.
constexpr uint64_t mapping_bit = uint64_t{1} << 63;

}  // namespace

NativeMemory::NativeMemory(const SourceSetup& setup, AddressFilter& filter)
    : storage_(setup.storage), sink_(setup.sink), filter_(filter) {
  if (setup.options.events.matches_frees) {
    inventory_.emplace(Inventory::Rules{SampleKind::unfreed_memory},
                       setup.options.memory_limit_bytes, setup.storage, setup.directory);
  }
}

NativeMemory::~NativeMemory() {
  if (inventory_) {
    forget(inventory_->take_all());
  }
}

void NativeMemory::forget(const std::vector<uint64_t>& keys) {
  for (const uint64_t key : keys) {
    if (key < mapping_bit) {
      filter_.remove(key);
    }
  }
}

void NativeMemory::hold(uint64_t key, const Holding& holding) {
  if (key < mapping_bit) {
    filter_.add(key);
  }
  forget(inventory_->add(key, holding));
}

void NativeMemory::note_allocation(Form form, std::string_view function,
                                   const EventDetail& detail) {
  if (pthread_self() == ignored_thread_) {
    return;
  }

  const Storage::Lease lease(storage_);
  const auto sample = sink_.capture(
      lease, {SampleKind::native_allocation, now_ns(), function, detail, Leaf::native});
  if (!sample) {
    return;
  }

  lease.record(*sample);
  if (inventory_) {
    hold(detail.address | (form == Form::mapping ? mapping_bit : 0),
         {.sample = *sample,
          .generation = lease.generation().number,
          .size = detail.size,
          .scale = detail.scale});
  }
}

std::optional<Holding> NativeMemory::note_free(uint64_t address) {
  const auto holding = inventory_ ? inventory_->take(address) : std::nullopt;
  if (holding) {
    filter_.remove(address);
  }
  return holding;
}

void NativeMemory::undo_free(uint64_t address, const Holding& holding) {
  hold(address, holding);
}

void NativeMemory::note_unmap(uint64_t address, uint64_t size, uint64_t time_ns) {
  const uint64_t page_size = sysconf(_SC_PAGESIZE);
  const uint64_t start = address | mapping_bit;

  if (inventory_ && address % page_size == 0) {
    inventory_->cut({start, start + (size + page_size - 1) / page_size * page_size}, time_ns);
  }
}

}  // namespace hotlens::agent
