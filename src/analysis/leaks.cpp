#include "analysis/leaks.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "sources/detail_labels.h"

namespace hotlens {
namespace {

constexpr ptrdiff_t fewest_tenths_of_a_leak = 6;

bool is_in_jdk(std::string_view method) {
  constexpr std::string_view packages[] = {"java.", "javax.", "jdk.", "sun.", "com.sun."};
  return std::ranges::any_of(packages, [&](auto package) { return method.starts_with(package); });
}

bool is_allocator(std::string_view function) {
  constexpr std::string_view parts[] = {"alloc", "Alloc", "operator new", "Arena::", "strdup"};
  return std::ranges::any_of(
      parts, [&](auto part) { return function.find(part) != std::string_view::npos; });
}

// The lower, the more it tells about who holds the memory.
int rank_as_site(const Function& function, const Profile& profile) {
  if (profile.codes[function.code].kind == CodeKind::java) {
    return is_in_jdk(function.name) ? 1 : 0;
  }
  return is_allocator(function.name) ? 3 : 2;
}

std::optional<FunctionId> find_site(const Selection& selection, StackId stack) {
  const Profile& profile = selection.profile();
  std::optional<FunctionId> site;
  int best_rank = INT32_MAX;

  for (; best_rank != 0 && !profile.stacks.is_root(stack); stack = profile.stacks.parent(stack)) {
    const std::span<const Frame> frames = selection.frames_of(profile.stacks.key(stack));

    for (size_t index = frames.size(); index-- > 0;) {
      const FunctionId function = frames[index].function;
      const int rank = rank_as_site(selection.resolution().functions[function], profile);
      if (rank < best_rank) {
        best_rank = rank;
        site = function;
      }
    }
  }
  return site;
}

// The values of one key, by LabelSetId. Empty for a set without it.
std::vector<std::string_view> values_of(const LabelTable& labels, std::string_view key) {
  std::vector<std::string_view> values;
  for (const LabelId label : labels.find_in_each_set(key)) {
    values.push_back(label != absent_label ? labels[label].value : std::string_view());
  }
  return values;
}

void add_age(HeldMemory& memory, std::string_view age) {
  // They are numbers without leading zeros.
  const auto is_less = [](std::string_view left, std::string_view right) {
    return std::pair(left.size(), left) < std::pair(right.size(), right);
  };

  if (memory.youngest.empty() || is_less(age, memory.youngest)) {
    memory.youngest = age;
  }
  if (is_less(memory.oldest, age)) {
    memory.oldest = age;
  }
}

void add_birth(HeldMemory& memory, std::string_view born, uint64_t bytes) {
  for (unsigned tenth = 0; tenth < memory.bytes_by_birth.size(); ++tenth) {
    memory.bytes_by_birth[tenth] += born == spell_tenth(tenth) ? bytes : 0;
  }
}

}  // namespace

bool HeldMemory::is_likely_leak() const {
  // A trickle after one large burst is none.
  const uint64_t least_bytes = std::ranges::max(bytes_by_birth) / 20;
  return std::ranges::count_if(bytes_by_birth, [&](uint64_t bytes) {
           return bytes > least_bytes;
         }) >= fewest_tenths_of_a_leak;
}

bool is_held_memory(const Measure& measure) {
  return measure.unit == Unit::bytes && (measure.name == "live" || measure.name == "unfreed");
}

std::vector<HeldMemory> find_held_memory(const Selection& selection, size_t measure) {
  const Profile& profile = selection.profile();
  const bool is_native = selection.measures()[measure].name == "unfreed";
  const auto kinds = values_of(profile.labels, is_native ? allocator_key : class_key);
  const auto ages = values_of(profile.labels, age_key);
  const auto births = values_of(profile.labels, born_key);

  std::map<std::pair<std::optional<FunctionId>, std::string_view>, HeldMemory> groups;
  selection.for_each_sample([&](size_t sample, size_t its_measure, Cost cost) {
    if (its_measure != measure) {
      return;
    }

    const LabelSetId labels = profile.samples.labels(sample);
    const auto site = find_site(selection, profile.samples.stack[sample]);
    HeldMemory& memory = groups[{site, kinds[labels]}];

    memory.site = site;
    memory.what = kinds[labels];
    memory.cost += cost;
    add_age(memory, ages[labels]);
    add_birth(memory, births[labels], cost.weight);
  });

  std::vector<HeldMemory> places;
  for (auto& [key, memory] : groups) {
    places.push_back(std::move(memory));
  }
  std::ranges::stable_sort(places, std::greater(), [](const HeldMemory& memory) {
    return std::pair(memory.is_likely_leak(), memory.cost.weight);
  });
  return places;
}

}  // namespace hotlens
