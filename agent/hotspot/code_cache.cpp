#include "agent/hotspot/code_cache.h"

#include <algorithm>

namespace hotlens::agent {

std::string_view CodeBlob::name() const {
  const char* name = layout_.blob.name.of<const char*>(address_);
  return name != nullptr ? name : "";
}

bool CodeBlob::is_allocated() const {
  return layout_.heap.block_is_used.of<uint8_t>(address_ - layout_.heap.block_size.value()) != 0;
}

RuntimeRange CodeBlob::code() const {
  return {{layout_.blob.code.of(address_)}, {address_ + layout_.blob.size.of<uint32_t>(address_)}};
}

uint64_t CodeBlob::frame_bytes() const {
  return uint64_t{8} * std::max(layout_.blob.frame_words.of<int32_t>(address_), 0);
}

int32_t CodeBlob::prologue_size() const {
  // The field has 16 bits in some JDKs and 32 in others.
  return layout_.blob.frame_complete.of<int16_t>(address_);
}

bool CodeBlob::is_in_prologue(uint64_t pc) const {
  return pc < layout_.blob.code.of(address_) + prologue_size();
}

bool CodeBlob::is_nmethod() const {
  const std::string_view its_name = name();
  return its_name == "nmethod" || its_name == "native nmethod";
}

bool CodeBlob::finds_exception_handler() const {
  const std::string_view its_name = name();
  return its_name.find("handle_exception") != std::string_view::npos ||
         its_name.find("forward_exception") != std::string_view::npos;
}

CodeCache::CodeCache(const Layout& layout)
    : layout_(layout), call_stub_return_(layout.anchor.call_stub_return.read()) {
  const uint64_t queue = layout.interpreter.queue.read();
  interpreter_.start = {layout.interpreter.start.of(queue)};
  interpreter_.end = interpreter_.start + layout.interpreter.size.of<uint32_t>(queue);

  if (layout.heap.single.exists()) {
    add_heap(layout.heap.single.read());
    return;
  }

  const uint64_t list = layout.heap.list.read();
  for (uint64_t index = 0; index < layout.heap.list_size.of<uint32_t>(list); ++index) {
    add_heap(peek(layout.heap.list_data.of(list) + 8 * index));
  }
}

void CodeCache::add_heap(uint64_t heap) {
  const uint64_t memory = heap + layout_.heap.memory.value();
  const RuntimeRange reserved = {{layout_.heap.start.of(memory)}, {layout_.heap.end.of(memory)}};

  heaps_.push_back({.reserved = reserved,
                    .memory = memory,
                    .segment_map = layout_.heap.start.of(heap + layout_.heap.segment_map.value()),
                    .segment_shift = layout_.heap.segment_shift.of<uint32_t>(heap)});
  bounds_ = {std::min(bounds_.start, reserved.start), std::max(bounds_.end, reserved.end)};
}

std::optional<CodeBlob> CodeCache::find(uint64_t pc) const {
  for (const Heap& heap : heaps_) {
    if (heap.reserved.contains({pc}) && pc < layout_.heap.committed_end.of(heap.memory)) {
      return find_in(heap, pc);
    }
  }
  return std::nullopt;
}

RuntimeRange CodeCache::instructions_of(const CodeBlob& blob) const {
  const RuntimeRange range = {blob.code().start, {layout_.blob.code_end.of(blob.address())}};
  const bool is_sound =
      bounds_.start <= range.start && range.start <= range.end && range.end <= bounds_.end;
  return is_sound ? range : RuntimeRange();
}

// The map has a byte for each segment: how many segments to go back towards the block's first.
std::optional<CodeBlob> CodeCache::find_in(const Heap& heap, uint64_t pc) const {
  constexpr uint8_t unused_segment = 0xff;
  uint64_t segment = (pc - heap.reserved.start.value) >> heap.segment_shift;

  while (const auto hop = peek<uint8_t>(heap.segment_map + segment)) {
    if (hop == unused_segment || hop > segment) {
      return std::nullopt;
    }
    segment -= hop;
  }

  const uint64_t block = heap.reserved.start.value + (segment << heap.segment_shift);
  const CodeBlob blob(layout_, block + layout_.heap.block_size.value());
  return blob.is_allocated() && blob.code().contains({pc}) ? std::optional(blob) : std::nullopt;
}

}  // namespace hotlens::agent
