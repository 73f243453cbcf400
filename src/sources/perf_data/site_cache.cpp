#include "sources/perf_data/site_cache.h"

#include "symbols/blob_unwinding.h"

namespace hotlens::perf_data {

UnwindRule SiteCache::find_rule(const Mapping& mapping, CodeAddress address) {
  return mapping.blob != nullptr
             ? find_unwind_rule(*mapping.blob, address)
             : find_unwind_rule(*mapping.module, location_of(&mapping, address));
}

Site& SiteCache::add(const Location& location, const Mapping* mapping) {
  const LocationId id = locations_.intern(location, mapping != nullptr ? mapping->module : nullptr);
  return sites_[location] = {.id = id};
}

FunctionRole SiteCache::role(const Mapping* mapping, CodeAddress address) {
  if (mapping == nullptr) {
    return FunctionRole::ordinary;
  }

  Site& found = site(mapping, address);
  if (!found.role) {
    found.role = find_function_role(*mapping->module, location_of(mapping, address));
  }
  return *found.role;
}

const FrameRow* SiteCache::row(const Mapping& mapping, CodeAddress address) {
  const auto [found, is_new] = rows_.try_emplace(location(&mapping, address));
  if (is_new) {
    found->second = mapping.blob != nullptr
                        ? find_frame_row(*mapping.blob, address)
                        : find_frame_row(*mapping.module, location_of(&mapping, address));
  }
  return found->second ? &*found->second : nullptr;
}

}  // namespace hotlens::perf_data
