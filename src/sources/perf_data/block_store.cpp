#include "sources/perf_data/block_store.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "support/error.h"

namespace hotlens::perf_data {
namespace {

void evict(Bytes part_of_file) {
  madvise(const_cast<uint8_t*>(part_of_file.data()), part_of_file.size(), MADV_DONTNEED);
}

}  // namespace

Pages BlockStore::take_buffer() {
  if (free_buffers_.empty()) {
    return Pages::allocate(block_size);
  }

  Pages buffer = std::move(free_buffers_.back());
  free_buffers_.pop_back();
  return buffer;
}

void BlockStore::hold_buffer(Pages buffer) {
  const Bytes bytes = buffer.bytes();
  hold({bytes, std::move(buffer)});
}

void BlockStore::hold_mapped(Bytes part_of_file) {
  hold({part_of_file});
}

void BlockStore::hold(Block block) {
  block.last_order = latest_order_;
  block.is_resident = resident_size_ + block.bytes.size() <= resident_budget_;
  Block& held = blocks_.emplace_back(std::move(block));

  if (held.is_resident) {
    resident_size_ += held.bytes.size();
  } else if (held.buffer.bytes().empty()) {
    evict(held.bytes);
  } else {
    spill(held);
  }
}

// Maps a copy of the block over the block, so that pointers into it stay good.
void BlockStore::spill(Block& block) {
  if (!spill_file_) {
    spill_file_ = File::temporary();
  }
  spill_file_->write_all(block.bytes);

  if (mmap(block.buffer.bytes().data(), block_size, PROT_READ, MAP_PRIVATE | MAP_FIXED,
           spill_file_->descriptor(), spill_size_) == MAP_FAILED) {
    throw Error("{}: cannot map it into memory: {}", spill_file_->name(), describe_errno());
  }
  spill_size_ += block_size;
}

void BlockStore::release_before(uint64_t order) {
  for (; !blocks_.empty() && blocks_.front().last_order < order; blocks_.pop_front()) {
    Block& block = blocks_.front();
    resident_size_ -= block.is_resident ? block.bytes.size() : 0;

    if (block.buffer.bytes().empty()) {
      evict(block.bytes);
    } else if (block.is_resident) {
      free_buffers_.push_back(std::move(block.buffer));
    } else {
      fallocate(spill_file_->descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                spill_released_, block_size);
      spill_released_ += block_size;
    }
  }
}

}  // namespace hotlens::perf_data
