#include "agent/native/call_patch.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "agent/system/fault_guard.h"

namespace hotlens::agent {
namespace {

constexpr char call_opcode = '\xe8';
constexpr uint64_t call_size = 5;
constexpr uint64_t reach = uint64_t{1} << 30;
constexpr uint64_t cache_line = 64;

// That other bytes spell this very call is a chance of one in 2^40 at each place.
std::vector<uint64_t> find_calls(const Module& module, uint64_t function) {
  const ElfSection* text = module.file().find_section(".text");
  const std::string_view code = text != nullptr ? as_text(text->bytes) : "";
  std::vector<uint64_t> calls;

  for (size_t offset = code.find(call_opcode);
       offset != std::string_view::npos && offset + call_size <= code.size();
       offset = code.find(call_opcode, offset + 1)) {
    const uint64_t address = module.load_bias() + text->range.start.value + offset;
    if (address + call_size + load<int32_t>(text->bytes.data() + offset + 1) == function) {
      calls.push_back(address);
    }
  }

  module.release_pages();
  return calls;
}

// Zero if there is no room.
uint64_t make_jump_near(uint64_t origin, void* target) {
  constexpr uint64_t step = 4 << 20;
  constexpr std::array<uint8_t, 6> jump_through_next_word = {0xff, 0x25, 0, 0, 0, 0};
  const size_t size = sysconf(_SC_PAGESIZE);

  for (uint64_t hint = (origin - reach) / step * step; hint < origin + reach; hint += step) {
    void* page = mmap(reinterpret_cast<void*>(hint), size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == reinterpret_cast<void*>(hint)) {
      auto* code = static_cast<uint8_t*>(page);
      std::memcpy(code, jump_through_next_word.data(), jump_through_next_word.size());
      std::memcpy(code + jump_through_next_word.size(), static_cast<void*>(&target), sizeof target);
      return mprotect(page, size, PROT_READ | PROT_EXEC) == 0 ? hint : 0;
    }
    munmap(page, size);
  }
  return 0;
}

template <typename Value>
__attribute__((no_sanitize("address", "undefined"))) void poke(uint64_t address, Value value) {
  *reinterpret_cast<volatile Value*>(address) = value;
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

// Another CPU sees a write whole only if it lies in one cache line. Otherwise the call becomes a
// jump to itself while its tail is written, as in HotSpot's own patching.
void write_distance(uint64_t call, uint32_t distance) {
  constexpr uint16_t jump_to_itself = 0xfeeb;

  if ((call + 1) % cache_line + sizeof distance <= cache_line) {
    return poke(call + 1, distance);
  }

  poke(call, jump_to_itself);
  for (unsigned index = 1; index < sizeof distance; ++index) {
    poke<uint8_t>(call + 1 + index, distance >> 8 * index);
  }
  poke<uint16_t>(call, static_cast<uint8_t>(call_opcode) | distance << 8);
}

}  // namespace

std::optional<CallPatch> CallPatch::prepare(const Module& module, uint64_t function,
                                            void* replacement) {
  CallPatch patch;
  patch.function_ = function;
  if (host_architecture == Architecture::x86_64) {
    patch.calls_ = find_calls(module, function);
  }

  patch.jump_ = patch.calls_.empty() ? 0 : make_jump_near(function, replacement);
  return patch.jump_ != 0 ? std::optional(patch) : std::nullopt;
}

bool CallPatch::aim_at(uint64_t target) const {
  const uint64_t page_size = sysconf(_SC_PAGESIZE);

  for (const uint64_t call : calls_) {
    void* page = reinterpret_cast<void*>(call / page_size * page_size);
    const size_t size = call % page_size + call_size;
    if (mprotect(page, size, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
      return false;
    }

    write_distance(call, target - (call + call_size));
    mprotect(page, size, PROT_READ | PROT_EXEC);
  }
  return true;
}

}  // namespace hotlens::agent
