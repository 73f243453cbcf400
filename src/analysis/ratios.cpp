#include "analysis/ratios.h"

#include <array>

namespace hotlens {
namespace {

constexpr uint64_t fewest_samples = 10;

struct KnownRatio {
  std::string_view name;
  std::string_view numerator;
  std::string_view denominator;
  bool is_share;
};

constexpr std::array<KnownRatio, 8> known_ratios = {{
    {"IPC", "instructions", "cycles", false},
    {"Branch misses", "branch-misses", "branches", true},
    {"Cache misses", "cache-misses", "cache-references", true},
    {"L1d misses", "L1-dcache-load-misses", "L1-dcache-loads", true},
    {"LLC misses", "LLC-load-misses", "LLC-loads", true},
    {"dTLB misses", "dTLB-load-misses", "dTLB-loads", true},
    {"Front-end stalls", "stalled-cycles-frontend", "cycles", true},
    {"Back-end stalls", "stalled-cycles-backend", "cycles", true},
}};

// Two events can be divided if they count on the same kind of core, in the same privilege levels.
std::string scope_of(std::string_view name) {
  std::string scope(name.starts_with("cpu_") ? name.substr(0, name.find('/')) : "");

  const size_t separator = name.find_last_of(":/");
  const std::string_view modifiers =
      separator == std::string_view::npos ? "" : name.substr(separator);
  for (const char level : {'u', 'k'}) {
    scope += modifiers.find(level) != std::string_view::npos ? std::string(1, level) : "";
  }
  return scope;
}

}  // namespace

std::optional<double> Ratio::of(CostRow costs) const {
  const bool is_meaningful =
      costs[denominator].samples >= fewest_samples && costs[denominator].weight != 0;
  if (!is_meaningful) {
    return std::nullopt;
  }
  return static_cast<double>(costs[numerator].weight) / costs[denominator].weight;
}

std::vector<Ratio> find_ratios(std::span<const Measure> measures) {
  std::vector<Ratio> ratios;

  for (const KnownRatio& known : known_ratios) {
    for (size_t top = 0; top < measures.size(); ++top) {
      const bool is_numerator = base_event_name(measures[top].name) == known.numerator;

      for (size_t bottom = 0; is_numerator && bottom < measures.size(); ++bottom) {
        if (base_event_name(measures[bottom].name) == known.denominator &&
            scope_of(measures[top].name) == scope_of(measures[bottom].name)) {
          ratios.push_back({std::string(known.name), top, bottom, known.is_share});
        }
      }
    }
  }
  return ratios;
}

}  // namespace hotlens
