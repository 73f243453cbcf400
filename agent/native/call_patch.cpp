#include "agent/native/call_patch.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "agent/system/fault_guard.h"

namespace hotlens::agent {
namespace {

constexpr bool is_x86 = host_architecture == Architecture::x86_64;

// `call` and `jmp` have a distance of 32 bits from their end. `bl` and `b` have one of 26 bits, in
// words, and differ in their highest bit.
constexpr uint8_t call_opcode = 0xe8;
constexpr uint8_t jump_opcode = 0xe9;
constexpr uint32_t branch_opcode = 0x14000000;
constexpr uint32_t link_bit = 0x80000000;
constexpr uint32_t branch_distance_mask = 0x03ffffff;
constexpr uint64_t call_size = is_x86 ? 5 : 4;

// Less than theirs by the size of any module.
constexpr uint64_t reach = is_x86 ? 1 << 30 : 96 << 20;

uint32_t encode_branch(uint64_t address, uint64_t target) {
  return branch_opcode | ((target - address) / 4 & branch_distance_mask);
}

bool is_call(const uint8_t* code, uint64_t address, uint64_t function) {
  if (!is_x86) {
    return (load<uint32_t>(code) & ~link_bit) == encode_branch(address, function);
  }
  return address + call_size + load<int32_t>(code + 1) == function &&
         (*code == call_opcode || *code == jump_opcode);
}

// That other bytes spell this very call is a chance of one in 2^39 at each place.
std::vector<uint64_t> find_calls(const Module& module, uint64_t function) {
  const ElfSection* text = module.file().find_section(".text");
  const Bytes code = text != nullptr ? text->bytes : Bytes();
  const uint64_t start = text != nullptr ? module.load_bias() + text->range.start.value : 0;
  std::vector<uint64_t> calls;

  for (size_t offset = 0; offset + call_size <= code.size(); offset += is_x86 ? 1 : call_size) {
    if (is_call(code.data() + offset, start + offset, function)) {
      calls.push_back(start + offset);
    }
  }
  return calls;
}

// Zero if there is no room.
uint64_t make_jump_near(uint64_t origin, void* target) {
  constexpr uint64_t step = reach / 768 / 65536 * 65536;
  const size_t size = sysconf(_SC_PAGESIZE);

  // `jmp [rip + 2]`, or `ldr x16, .+8` and `br x16`.
  const std::array<uint64_t, 2> code = {is_x86 ? 0x0000'0000'0002'25ff : 0xd61f'0200'5800'0050,
                                        reinterpret_cast<uint64_t>(target)};

  for (uint64_t hint = (origin - reach) / step * step; hint < origin + reach; hint += step) {
    void* page = mmap(reinterpret_cast<void*>(hint), size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == reinterpret_cast<void*>(hint)) {
      std::memcpy(page, code.data(), sizeof code);
      __builtin___clear_cache(static_cast<char*>(page), static_cast<char*>(page) + sizeof code);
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
  constexpr uint64_t cache_line = 64;
  constexpr uint16_t jump_to_itself = 0xfeeb;

  if ((call + 1) % cache_line + sizeof distance <= cache_line) {
    return poke(call + 1, distance);
  }

  const auto opcode = peek<uint8_t>(call);
  poke(call, jump_to_itself);
  for (unsigned index = 1; index < sizeof distance; ++index) {
    poke<uint8_t>(call + 1 + index, distance >> 8 * index);
  }
  poke<uint16_t>(call, opcode | distance << 8);
}

// AArch64 allows one such branch to be replaced by another while it runs.
void write_call(uint64_t call, uint64_t target) {
  if (is_x86) {
    write_distance(call, target - (call + call_size));
  } else {
    poke(call, (peek<uint32_t>(call) & link_bit) | encode_branch(call, target));
    __builtin___clear_cache(reinterpret_cast<char*>(call),
                            reinterpret_cast<char*>(call + call_size));
  }
}

}  // namespace

std::optional<CallPatch> CallPatch::prepare(const Module& module, uint64_t function,
                                            void* replacement) {
  CallPatch patch;
  patch.function_ = function;
  patch.calls_ = find_calls(module, function);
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

    write_call(call, target);
    mprotect(page, size, PROT_READ | PROT_EXEC);
  }
  return true;
}

}  // namespace hotlens::agent
