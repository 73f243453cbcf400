#include "agent/storage/spool.h"

namespace hotlens::agent {

bool Spool::has_room_for(size_t size) const {
  return reserved_bytes_.load(std::memory_order_relaxed) + room_for(size) <= memory_.size();
}

std::span<uint8_t> Spool::reserve(size_t size) {
  size_t offset = reserved_bytes_.load();

  while (offset + room_for(size) <= memory_.size()) {
    if (reserved_bytes_.compare_exchange_weak(offset, offset + room_for(size))) {
      return {memory_.data() + offset + sizeof(Header), size};
    }
  }
  return {};
}

void Spool::publish(std::span<uint8_t> record) {
  auto* header = reinterpret_cast<Header*>(record.data()) - 1;
  *header = {.next = published_.load(), .size = record.size()};
  unread_bytes_.fetch_add(record.size(), std::memory_order_relaxed);

  while (!published_.compare_exchange_weak(header->next, header)) {
  }
}

void Spool::drain(const std::function<void(Bytes)>& visit) {
  for (const Header* header = published_.exchange(nullptr); header != nullptr;
       header = header->next) {
    visit({reinterpret_cast<const uint8_t*>(header + 1), header->size});
    unread_bytes_.fetch_sub(header->size, std::memory_order_relaxed);
    read_bytes_ += room_for(header->size);
  }

  if (size_t expected = read_bytes_; reserved_bytes_.compare_exchange_strong(expected, 0)) {
    read_bytes_ = 0;
  }
}

void Spool::clear() {
  memory_.release_pages();
  reserved_bytes_ = 0;
  unread_bytes_ = 0;
  published_ = nullptr;
  read_bytes_ = 0;
}

}  // namespace hotlens::agent
