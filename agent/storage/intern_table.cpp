#include "agent/storage/intern_table.h"

#include <algorithm>

namespace hotlens::agent {
namespace {

// An id is an offset in units of this.
constexpr size_t alignment = 8;
constexpr size_t most_buckets = 1 << 17;

uint64_t mix(uint64_t hash, uint64_t word) {
  const __uint128_t product = static_cast<__uint128_t>(hash ^ word) * 0x9E3779B97F4A7C15;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

}  // namespace

uint64_t hash_of(Bytes content) {
  uint64_t hash = mix(0x2545F4914F6CDD1D, content.size());
  for (; content.size() >= 8; content = content.subspan(8)) {
    hash = mix(hash, load<uint64_t>(content.data()));
  }

  uint64_t tail = 0;
  for (const uint8_t byte : content) {
    tail = tail << 8 | byte;
  }
  return mix(hash, tail);
}

InternTable::InternTable(size_t capacity_bytes)
    : bucket_count_(std::clamp<size_t>(std::bit_floor(capacity_bytes / 64), 2, most_buckets)),
      memory_(Mapping::zeroed_in_huge_pages(capacity_bytes)) {
  clear();
}

void InternTable::clear() {
  memory_.release_pages();
  used_bytes_ = bucket_count_ * sizeof(EntryId);
}

EntryId InternTable::next_id() const {
  return static_cast<EntryId>(std::min(used_bytes(), memory_.size()) / alignment);
}

void InternTable::prefetch_room() const {
  constexpr size_t usual_bytes_of_sample = 320;
  constexpr size_t cache_line_bytes = 64;
  const size_t end = std::min(used_bytes() + usual_bytes_of_sample, memory_.size());

  for (size_t offset = used_bytes(); offset < end; offset += cache_line_bytes) {
    __builtin_prefetch(memory_.data() + offset, 1);
  }
}

InternTable::Header& InternTable::header(EntryId id) const {
  return *reinterpret_cast<Header*>(memory_.data() + id * alignment);
}

Bytes InternTable::operator[](EntryId id) const {
  const Header& entry = header(id);
  return {reinterpret_cast<const uint8_t*>(&entry + 1), entry.size};
}

EntryId InternTable::find(EntryId first, EntryId last, uint32_t hash_and_type,
                          Bytes content) const {
  for (EntryId id = first; id != last; id = header(id).next) {
    if (header(id).hash_and_type == hash_and_type && as_text((*this)[id]) == as_text(content)) {
      return id;
    }
  }
  return 0;
}

EntryId InternTable::allocate(uint32_t hash_and_type, Bytes content) {
  const size_t size = sizeof(Header) + (content.size() + alignment - 1) / alignment * alignment;
  const size_t offset = used_bytes_.fetch_add(size, std::memory_order_relaxed);
  if (offset + size > memory_.size()) {
    return 0;
  }

  const auto id = static_cast<EntryId>(offset / alignment);
  header(id) = {.hash_and_type = hash_and_type, .size = static_cast<uint32_t>(content.size())};
  std::ranges::copy(content, memory_.data() + offset + sizeof(Header));
  return id;
}

EntryId InternTable::intern(EntryType type, Bytes content) {
  const uint64_t hash = hash_of(content);
  const auto hash_and_type = static_cast<uint32_t>(hash >> 40 << 8 | static_cast<uint8_t>(type));
  const std::atomic_ref<EntryId> bucket(bucket_of(hash));

  EntryId first = bucket.load(std::memory_order_acquire);
  if (const EntryId found = find(first, 0, hash_and_type, content)) {
    return found;
  }

  const EntryId id = allocate(hash_and_type, content);
  while (id != 0) {
    const EntryId searched = header(id).next = first;
    if (bucket.compare_exchange_strong(first, id, std::memory_order_acq_rel)) {
      break;
    }

    // Another thread came first, perhaps with the same content.
    if (const EntryId found = find(first, searched, hash_and_type, content)) {
      return found;
    }
  }
  return id;
}

}  // namespace hotlens::agent
