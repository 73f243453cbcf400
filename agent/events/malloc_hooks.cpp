// The hooks on malloc, mmap and their relatives.
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include "agent/events/gate.h"
#include "agent/events/interposition.h"
#include "agent/events/lottery.h"
#include "agent/events/native_memory.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

using Form = NativeMemory::Form;

Gate<NativeMemory> gate;
Lottery lottery;
AddressFilter filter;

// The program may read errno after a call that has succeeded.
template <typename Use>
void pass_gate(Use use) {
  const int error = errno;
  gate.pass(use);
  errno = error;
}

[[gnu::noinline]] void sample(void* memory, size_t size, const char* function, Form form) {
  const EventDetail detail = {
      .size = size, .address = reinterpret_cast<uint64_t>(memory), .scale = lottery.scale_of(size)};
  pass_gate([&](NativeMemory& target) { target.note_allocation(form, function, detail); });
}

// The draw comes first, so that a call that is not sampled is a tail call.
template <typename Allocate>
[[gnu::always_inline]] inline void* allocate(size_t size, const char* function, Allocate call) {
  if (!lottery.draws(size)) [[likely]] {
    return call();
  }

  void* block = call();
  if (block != nullptr) {
    sample(block, size, function, Form::block);
  }
  return block;
}

[[gnu::noinline]] std::optional<Holding> take_holding(uint64_t address) {
  std::optional<Holding> holding;
  pass_gate([&](NativeMemory& target) { holding = target.note_free(address); });
  return holding;
}

void* hooked_malloc(size_t size) {
  return allocate(size, "malloc", [=] { return malloc(size); });
}

void* hooked_calloc(size_t count, size_t size) {
  return allocate(count * size, "calloc", [=] { return calloc(count, size); });
}

void* hooked_aligned_alloc(size_t alignment, size_t size) {
  return allocate(size, "aligned_alloc", [=] { return aligned_alloc(alignment, size); });
}

void* hooked_memalign(size_t alignment, size_t size) {
  return allocate(size, "memalign", [=] { return memalign(alignment, size); });
}

int hooked_posix_memalign(void** block, size_t alignment, size_t size) {
  const int error = posix_memalign(block, alignment, size);
  if (error == 0 && lottery.draws(size)) {
    sample(*block, size, "posix_memalign", Form::block);
  }
  return error;
}

[[gnu::noinline]] void free_sampled(void* block) {
  take_holding(reinterpret_cast<uint64_t>(block));
  free(block);
}

void hooked_free(void* block) {
  return filter.may_hold(reinterpret_cast<uint64_t>(block)) ? free_sampled(block) : free(block);
}

void* hooked_realloc(void* block, size_t size) {
  const auto address = reinterpret_cast<uint64_t>(block);
  const auto holding = filter.may_hold(address) ? take_holding(address) : std::nullopt;
  void* moved = allocate(size, "realloc", [=] { return realloc(block, size); });

  if (holding && moved == nullptr && size != 0) {
    pass_gate([&](NativeMemory& target) { target.undo_free(address, *holding); });
  }
  return moved;
}

void unmap(void* address, size_t size, uint64_t time_ns = UINT64_MAX) {
  pass_gate([&](NativeMemory& target) {
    target.note_unmap(reinterpret_cast<uint64_t>(address), size, time_ns);
  });
}

// A reservation takes no memory, and the JVM commits its heap and code cache with MAP_FIXED.
template <auto map>
void* hooked_mmap(void* address, size_t size, int protection, int flags, int file, off_t offset) {
  void* mapping = map(address, size, protection, flags, file, offset);
  if (mapping == MAP_FAILED) {
    return mapping;
  }

  const bool is_fixed = (flags & MAP_FIXED) != 0;
  if (is_fixed && protection == PROT_NONE) {
    unmap(mapping, size);
  } else if (!is_fixed && protection != PROT_NONE && lottery.draws(size)) {
    sample(mapping, size, (flags & MAP_ANONYMOUS) != 0 ? "mmap" : "mmap of a file", Form::mapping);
  }
  return mapping;
}

int hooked_munmap(void* address, size_t size) {
  unmap(address, size);
  return munmap(address, size);
}

// The last argument is read only with MREMAP_FIXED, and is in a register like a named one.
void* hooked_mremap(void* address, size_t size, size_t new_size, int flags, void* new_address) {
  const uint64_t start_ns = now_ns();
  void* mapping = mremap(address, size, new_size, flags, new_address);
  if (mapping == MAP_FAILED) {
    return mapping;
  }

  unmap(address, size, start_ns);
  if (lottery.draws(new_size)) {
    sample(mapping, new_size, "mremap", Form::mapping);
  }
  return mapping;
}

std::vector<Interposer> interposers() {
  constexpr std::string_view blocks = "blocks";
  constexpr std::string_view mappings = "mappings";

  return {Interposer::of("malloc", malloc, hooked_malloc, blocks),
          Interposer::of("calloc", calloc, hooked_calloc, blocks),
          Interposer::of("realloc", realloc, hooked_realloc, blocks),
          Interposer::of("aligned_alloc", aligned_alloc, hooked_aligned_alloc, blocks),
          Interposer::of("memalign", memalign, hooked_memalign, blocks),
          Interposer::of("posix_memalign", posix_memalign, hooked_posix_memalign, blocks),
          Interposer::of("free", free, hooked_free, blocks),
          Interposer::of("mmap", mmap, hooked_mmap<mmap>, mappings),
#ifdef __GLIBC__
          Interposer::of("mmap64", mmap64, hooked_mmap<mmap64>, mappings),
#endif
          Interposer::of("mremap", mremap, hooked_mremap, mappings),
          Interposer::of("munmap", munmap, hooked_munmap, mappings)};
}

// An allocator such as jemalloc maps the memory that it then hands out.
bool is_not_the_allocator(const LoadedLibrary& library) {
  return !library.holds(reinterpret_cast<void*>(malloc)) ||
         library.holds(reinterpret_cast<void*>(getpid));
}

class NativeMemorySampler final : public EventSource {
 public:
  explicit NativeMemorySampler(const SourceSetup& setup) : memory_(setup, filter) {
    lottery.set_interval(*setup.options.events.native_interval_bytes);
    hooks_.emplace(setup.jvm, interposers(), is_not_the_allocator);

    // Only now is every free seen.
    gate.open(memory_);
  }

  ~NativeMemorySampler() override { gate.close(); }

  void maintain() override {
    memory_.ignore_current_thread();
    hooks_->catch_up();
  }

  Inventory* inventory() override { return memory_.inventory(); }

 private:
  NativeMemory memory_;
  std::optional<Interposition> hooks_;
};

}  // namespace

StartedSource start_native_memory_sampler(const SourceSetup& setup) {
  if (!setup.sink.walks_by_itself()) {
    return Error{"nativemem needs the agent's own stack walker, which cannot be used in this JVM"};
  }

  Gate<NativeMemory>::close_in_children<gate>();
  return {std::make_unique<NativeMemorySampler>(setup)};
}

}  // namespace hotlens::agent
