// Numbers the distinct locations that the workers come across.
#pragma once

#include <functional>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "model/code.h"

namespace hotlens {

class Module;

namespace perf_data {

// Thread-safe. Workers ask only about locations that their own caches lack.
class LocationTable {
 public:
  // Called once for each module, when the first location in it appears.
  using OnFirstUse = std::function<void(const Module&)>;

  explicit LocationTable(OnFirstUse on_first_use = nullptr)
      : on_first_use_(std::move(on_first_use)) {}

  LocationId intern(const Location& location, const Module* module);

  // Once the workers have stopped.
  std::vector<Location> take() { return std::move(locations_); }

 private:
  OnFirstUse on_first_use_;
  std::mutex mutex_;
  HashMap<Location, LocationId> ids_;
  std::vector<Location> locations_;
  std::unordered_set<const Module*> used_modules_;
};

}  // namespace perf_data
}  // namespace hotlens
