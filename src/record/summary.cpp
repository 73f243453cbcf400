#include "record/summary.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "symbols/resolve.h"

namespace hotlens::record {
namespace {

constexpr size_t most_functions = 5;

}  // namespace

std::vector<Summary::HotFunction> hottest_functions(std::span<const uint64_t> weights,
                                                    std::span<const Location> locations,
                                                    const Modules& modules) {
  std::map<std::pair<CodeId, FileOffset>, uint64_t> by_address;
  for (size_t id = 0; id < weights.size(); ++id) {
    if (weights[id] != 0) {
      by_address[{locations[id].code, locations[id].lookup()}] += weights[id];
    }
  }

  std::vector<Location> sampled;
  sampled.reserve(by_address.size());
  for (const auto& [address, weight] : by_address) {
    sampled.push_back({address.second, address.first});
  }

  // Inlined functions would need the debug information, which is slow to read.
  WorkerPool pool(1);
  Progress progress;
  const Resolution resolution = resolve(sampled, modules, Detail::symbols, pool, progress);

  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<Summary::HotFunction> functions;
  for (const Function& function : resolution.functions) {
    functions.push_back({function.name, std::string(modules[function.code]->code().name())});
  }

  LocationId id = 0;
  for (const auto& [address, weight] : by_address) {
    functions[resolution.frames_of(id++).front().function].share += weight / total;
  }

  std::ranges::stable_sort(functions, std::greater(), &Summary::HotFunction::share);
  functions.resize(std::min(functions.size(), most_functions));
  return functions;
}

}  // namespace hotlens::record
