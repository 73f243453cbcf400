// The places that the bytes of records come from: a mapped file, a pipe, a zstd stream.
#pragma once

#include <functional>

#include "sources/perf_data/block_store.h"

namespace hotlens::perf_data {

class ByteSource {
 public:
  ByteSource(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  // The unread bytes: at least `wanted` of them, unless there are no more for now.
  Bytes peek(size_t wanted) {
    if (unread_.size() < wanted) {
      refill(wanted);
    }
    return unread_;
  }

  void consume(size_t size) {
    unread_ = unread_.subspan(size);
    position_ += size;
  }

  // Returns false if the source ended first.
  bool skip(uint64_t size);

  uint64_t position() const { return position_; }
  bool has_unread() const { return !unread_.empty(); }

 protected:
  explicit ByteSource(uint64_t position) : position_(position) {}

  Bytes& unread() { return unread_; }

 private:
  virtual void refill(size_t wanted) = 0;

  Bytes unread_;
  uint64_t position_;
};

// Hands out a part of a mapped file block by block.
class MappedSource final : public ByteSource {
 public:
  MappedSource(Bytes file, uint64_t start, uint64_t end, BlockStore& blocks);

 private:
  void refill(size_t wanted) override;

  Bytes file_;  // Up to the end of the part.
  uint64_t held_until_;
  BlockStore& blocks_;
};

class BufferedSource final : public ByteSource {
 public:
  // Writes into the space that it is given and returns how much; zero if it has no more.
  using Fill = std::function<size_t(std::span<uint8_t>)>;

  BufferedSource(Fill fill, uint64_t position, BlockStore& blocks)
      : ByteSource(position), fill_(std::move(fill)), blocks_(blocks) {}

 private:
  void refill(size_t wanted) override;
  void move_to_new_buffer();

  Fill fill_;
  BlockStore& blocks_;
  Pages buffer_;
  size_t filled_ = 0;
};

}  // namespace hotlens::perf_data
