#include "agent/hotspot/retirement_watch.h"

#include "agent/hotspot/nmethod.h"

namespace hotlens::agent {

void RetirementWatch::watch(const Blob& compilation) {
  by_compile_id_.try_emplace(compilation.version,
                             Watched{compilation.nmethod, compilation.start, false});
}

// The JVM never gives back the memory of its code cache, so these reads need no guard.
std::vector<Retirement> RetirementWatch::poll() {
  std::vector<Retirement> retirements;

  for (auto entry = by_compile_id_.begin(); layout_ && entry != by_compile_id_.end();) {
    auto& [compile_id, watched] = *entry;
    const Nmethod nmethod(*layout_, watched.nmethod);
    const bool is_freed = !nmethod.is_still(compile_id);

    if ((is_freed || !nmethod.is_in_use()) && !std::exchange(watched.is_reported, true)) {
      retirements.push_back({watched.start, compile_id});
    }
    entry = is_freed ? by_compile_id_.erase(entry) : std::next(entry);
  }
  return retirements;
}

}  // namespace hotlens::agent
