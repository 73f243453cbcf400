#include "sources/perf_data/byte_source.h"

#include <algorithm>

namespace hotlens::perf_data {
namespace {

// Records are scanned while they are still in the CPU's cache.
constexpr size_t fill_size = 256 << 10;

uint64_t block_start(uint64_t offset) {
  return offset - offset % BlockStore::block_size;
}

// The CPU ignores a hint to fetch from a page that is not mapped yet. One fault maps this much.
void fault_in(Bytes bytes) {
  constexpr size_t fault_around_size = 64 << 10;

  for (size_t offset = 0; offset < bytes.size(); offset += fault_around_size) {
    [[maybe_unused]] const uint8_t byte = *static_cast<const volatile uint8_t*>(&bytes[offset]);
  }
}

}  // namespace

bool ByteSource::skip(uint64_t size) {
  while (size != 0 && !peek(1).empty()) {
    const size_t part = std::min<uint64_t>(size, unread_.size());
    consume(part);
    size -= part;
  }
  return size == 0;
}

MappedSource::MappedSource(Bytes file, uint64_t start, uint64_t end, BlockStore& blocks)
    : ByteSource(start), file_(file.first(end)), held_until_(block_start(start)), blocks_(blocks) {}

void MappedSource::refill(size_t wanted) {
  const uint64_t finished = block_start(position());
  if (finished > held_until_) {
    blocks_.hold_mapped(file_.subspan(held_until_, finished - held_until_));
    held_until_ = finished;
  }

  const uint64_t end = std::max(finished + BlockStore::block_size, position() + wanted);
  unread() = file_.subspan(position(), std::min<uint64_t>(end, file_.size()) - position());
  fault_in(unread());
}

void BufferedSource::refill(size_t wanted) {
  if (filled_ - unread().size() + wanted > buffer_.bytes().size()) {
    move_to_new_buffer();
  }

  while (unread().size() < wanted) {
    const std::span<uint8_t> space = buffer_.bytes().subspan(filled_);
    const size_t size = fill_(space.first(std::min(space.size(), fill_size)));
    if (size == 0) {
      return;
    }

    filled_ += size;
    unread() = {unread().data(), unread().size() + size};
  }
}

void BufferedSource::move_to_new_buffer() {
  Pages fresh = blocks_.take_buffer();
  std::ranges::copy(unread(), fresh.bytes().begin());
  filled_ = unread().size();
  unread() = fresh.bytes().first(filled_);

  std::swap(buffer_, fresh);
  if (!fresh.bytes().empty()) {
    blocks_.hold_buffer(std::move(fresh));
  }
}

}  // namespace hotlens::perf_data
