#include "support/memory_cap.h"

#include <fmt/core.h>
#include <malloc.h>
#include <sys/resource.h>

#include "support/text.h"

namespace hotlens {

std::optional<uint64_t> address_space_cap() {
  rlimit limit = {};
  const bool is_capped = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  return is_capped ? std::optional(limit.rlim_cur) : std::nullopt;
}

void fit_allocator_to_cap() {
  constexpr uint64_t cap_per_arena = 1 << 30;
  constexpr uint64_t most_arenas = 64;

  if (const auto cap = address_space_cap()) {
    mallopt(M_ARENA_MAX, static_cast<int>(std::min(1 + *cap / cap_per_arena, most_arenas)));
  }
}

std::string describe_memory_shortage() {
  const auto cap = address_space_cap();
  return cap ? fmt::format(
                   "out of memory: this input needs more than the {} that `ulimit -v` allows. "
                   "Raise that, or try --jobs 1.",
                   format_bytes(*cap))
             : "out of memory";
}

}  // namespace hotlens
