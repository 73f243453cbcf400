// One worker's memory of the addresses that it has seen. A million samples touch a few thousand.
#pragma once

#include <optional>
#include <unordered_map>

#include "sources/perf_data/address_space.h"
#include "sources/perf_data/location_table.h"
#include "symbols/module_unwinding.h"

namespace hotlens::perf_data {

// What is known of one location. The rule and the role are worked out when first wanted.
struct Site {
  LocationId id = 0;
  UnwindRule rule;
  bool has_rule = false;
  std::optional<FunctionRole> role;
};

// Keyed by code and offset, so that all processes that map a binary share its entries.
class SiteCache {
 public:
  explicit SiteCache(LocationTable& locations) : locations_(locations) {}

  // `mapping` holds the address, or is null if none does. A reference lasts until the next call.
  LocationId location(const Mapping* mapping, CodeAddress address) {
    return site(mapping, address).id;
  }

  const Site& with_rule(const Mapping& mapping, CodeAddress address) {
    Site& found = site(&mapping, address);
    if (!found.has_rule) {
      found.rule = find_rule(mapping, address);
      found.has_rule = true;
    }
    return found;
  }

  FunctionRole role(const Mapping* mapping, CodeAddress address);
  const FrameRow* row(const Mapping& mapping, CodeAddress address);

 private:
  static Location location_of(const Mapping* mapping, CodeAddress address) {
    if (mapping == nullptr) {
      return {{address.address.value}, 0, address.role};
    }
    return {mapping->offset_of(address.address), mapping->code, address.role};
  }

  Site& site(const Mapping* mapping, CodeAddress address) {
    const Location location = location_of(mapping, address);
    auto found = sites_.find(location);
    return found != sites_.end() ? found.value() : add(location, mapping);
  }

  static UnwindRule find_rule(const Mapping& mapping, CodeAddress address);
  Site& add(const Location& location, const Mapping* mapping);

  LocationTable& locations_;
  HashMap<Location, Site> sites_;
  std::unordered_map<LocationId, std::optional<FrameRow>> rows_;
};

}  // namespace hotlens::perf_data
