#include "sources/perf_data/location_table.h"

namespace hotlens::perf_data {

LocationId LocationTable::intern(const Location& location, const Module* module) {
  const std::lock_guard lock(mutex_);

  const auto [found, is_new] = ids_.try_emplace(location, locations_.size());
  if (is_new) {
    locations_.push_back(location);
  }
  if (is_new && module != nullptr && on_first_use_ && used_modules_.insert(module).second) {
    on_first_use_(*module);
  }
  return found->second;
}

}  // namespace hotlens::perf_data
