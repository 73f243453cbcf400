#include "agent/events/holdings.h"

#include <algorithm>
#include <numeric>

namespace hotlens::agent {
namespace {

// If each is kept with the chance of its bytes over this, `target` are expected to stay.
double find_threshold(const Holdings& holdings, size_t target) {
  std::vector<double> weights;
  for (const auto& [key, holding] : holdings) {
    weights.push_back(holding.bytes());
  }
  std::ranges::sort(weights, std::greater());

  double rest = std::reduce(weights.begin(), weights.end());
  size_t places = target;
  for (auto weight = weights.begin(); places > 1 && *weight * places >= rest; ++weight) {
    rest -= *weight;
    --places;
  }
  return rest / places;
}

}  // namespace

std::vector<uint64_t> thin_out(Holdings& holdings, size_t target, std::mt19937_64& random) {
  std::vector<uint64_t> dropped;
  if (holdings.size() <= target) {
    return dropped;
  }

  // One holding is kept for each `threshold` bytes, from a random start. So their total stays too.
  const double threshold = find_threshold(holdings, target);
  double position = std::uniform_real_distribution<double>(0, threshold)(random);

  // In a random order, since a pattern in the addresses could fall in step with that.
  std::vector<Holdings::value_type*> light;
  for (auto& item : holdings) {
    if (item.second.bytes() < threshold) {
      light.push_back(&item);
    }
  }
  std::ranges::shuffle(light, random);

  for (auto* item : light) {
    position += item->second.bytes();
    if (position >= threshold) {
      position -= threshold;
      item->second.scale *= threshold / item->second.bytes();
    } else {
      dropped.push_back(item->first);
    }
  }
  return dropped;
}

}  // namespace hotlens::agent
