#include "analysis/trust.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "analysis/advice.h"
#include "support/text.h"

namespace hotlens {
namespace {

constexpr double misleading_share = 0.05;
constexpr double misleading_loss = 0.01;

// Samples, each counted in one entry of each list.
struct Tally {
  std::map<std::pair<StackEnd, CodeId>, uint64_t> by_break;
  std::vector<uint64_t> by_code;
  std::vector<uint64_t> unnamed_by_code;
};

struct Break {
  StackEnd end = StackEnd::complete;
  CodeId code = 0;
};

// For each stack, where it broke: at its outermost frame, or in a chain of frame pointers below its
// innermost gap.
std::vector<Break> find_breaks(const Profile& profile, const Modules& modules) {
  const StackTree& stacks = profile.stacks;
  std::vector<Break> breaks(stacks.size());

  // A missing binary could hide a gap anywhere in a recorded chain.
  const auto lies_below_gap = [&](StackEnd end, StackId stack) {
    if (end == StackEnd::binary_missing) {
      const Module& module = *modules[profile.locations[stacks.key(stack)].code];
      return module.code().kind == CodeKind::file && module.binary() == nullptr;
    }
    return end == StackEnd::no_frame_pointer &&
           profile.locations[stacks.key(stacks.parent(stack))] == Location();
  };

  for (StackId stack = stack_end_count; stack < stacks.size(); ++stack) {
    const StackId parent = stacks.parent(stack);
    const StackEnd end =
        stacks.is_root(parent) ? StackTree::end_of_root(parent) : breaks[parent].end;
    const bool starts_part = stacks.is_root(parent) || lies_below_gap(end, stack);

    breaks[stack] = {end,
                     starts_part ? profile.locations[stacks.key(stack)].code : breaks[parent].code};
  }
  return breaks;
}

Tally tally_samples(const Selection& selection) {
  const Profile& profile = selection.profile();
  const StackTree& stacks = profile.stacks;

  std::vector<uint64_t> samples_by_stack(stacks.size());
  selection.for_each_stack(
      [&](StackId stack, size_t, Cost cost) { samples_by_stack[stack] += cost.samples; });

  Tally tally = {
      {}, std::vector<uint64_t>(profile.codes.size()), std::vector<uint64_t>(profile.codes.size())};
  const std::vector<Break> breaks = find_breaks(profile, selection.loaded().modules);

  for (StackId stack = stack_end_count; stack < stacks.size(); ++stack) {
    const uint64_t count = samples_by_stack[stack];
    if (count == 0) {
      continue;
    }

    const LocationId leaf = stacks.key(stack);
    const Function& function =
        selection.resolution().functions[selection.resolution().frames_of(leaf).front().function];
    tally.by_code[function.code] += count;
    tally.unnamed_by_code[function.code] += function.is_named() ? 0 : count;

    if (breaks[stack].end != StackEnd::complete) {
      tally.by_break[{breaks[stack].end, breaks[stack].code}] += count;
    }
  }
  return tally;
}

template <typename Entry>
void sort_largest_first(std::vector<Entry>& entries) {
  std::ranges::stable_sort(entries, std::greater(), &Entry::samples);
}

std::vector<IncompleteStacks> list_incomplete(const Tally& tally, const LoadedProfile& loaded) {
  std::vector<IncompleteStacks> list;

  for (const auto& [place, count] : tally.by_break) {
    if (list.empty() || list.back().reason != place.first) {
      list.push_back({place.first});
    }
    list.back().samples += count;
    list.back().breaks.push_back({place.second, count});
  }

  for (IncompleteStacks& entry : list) {
    sort_largest_first(entry.breaks);
    entry.fix =
        fix_for(entry.reason, *loaded.modules[entry.breaks.front().code], loaded.profile.metadata);
  }
  sort_largest_first(list);
  return list;
}

template <typename Entry>
uint64_t sum_samples(const std::vector<Entry>& entries) {
  return std::accumulate(entries.begin(), entries.end(), uint64_t{0},
                         [](uint64_t sum, const Entry& entry) { return sum + entry.samples; });
}

}  // namespace

uint64_t Trust::incomplete_samples() const {
  return sum_samples(incomplete);
}

uint64_t Trust::unnamed_samples() const {
  return sum_samples(unnamed);
}

Trust assess_trust(const Selection& selection) {
  const LoadedProfile& loaded = selection.loaded();
  const Tally tally = tally_samples(selection);

  Trust trust = {.samples = selection.sample_count(), .incomplete = list_incomplete(tally, loaded)};
  for (CodeId code = 0; code < loaded.modules.size(); ++code) {
    if (tally.unnamed_by_code[code] != 0) {
      trust.unnamed.push_back(explain_unnamed(*loaded.modules[code]));
      trust.unnamed.back().code = code;
      trust.unnamed.back().samples = tally.unnamed_by_code[code];
    }
    if (tally.by_code[code] != 0) {
      for (ModuleRemark& remark : remarks_on(*loaded.modules[code])) {
        trust.remarks.push_back(
            {code, tally.by_code[code], std::move(remark.text), remark.can_mislead});
      }
    }
  }
  for (const Resolution::Problem& problem : loaded.resolution.problems) {
    trust.remarks.push_back({problem.code, tally.by_code[problem.code], problem.cause, true});
  }

  sort_largest_first(trust.unnamed);
  sort_largest_first(trust.remarks);

  const Diagnostics& diagnostics = loaded.profile.diagnostics;
  trust.lost = diagnostics.lost;
  trust.lost_share =
      trust.lost != 0 ? trust.lost / (static_cast<double>(trust.lost) + diagnostics.sample_records)
                      : 0;
  return trust;
}

std::optional<std::string> summarise_doubts(const Trust& trust, const Profile& profile,
                                            bool uses_stacks) {
  std::string doubts;
  const auto add = [&](const std::string& doubt) {
    doubts += (doubts.empty() ? "" : "; ") + doubt;
  };

  if (const double share = trust.share(trust.incomplete_samples());
      uses_stacks && share >= misleading_share) {
    add(fmt::format("{} of stacks are incomplete ({})", format_share(share),
                    describe(trust.incomplete.front().reason)));
  }
  if (const double share = trust.share(trust.unnamed_samples()); share >= misleading_share) {
    add(fmt::format("{} of samples have no name ({})", format_share(share),
                    profile.codes[trust.unnamed.front().code].name()));
  }
  if (trust.lost_share >= misleading_loss) {
    add(fmt::format("{} of samples were lost", format_share(trust.lost_share)));
  }

  const auto remark = std::ranges::find(trust.remarks, true, &ModuleRemark::can_mislead);
  if (remark != trust.remarks.end() && trust.share(remark->samples) >= misleading_share) {
    add(fmt::format("{}: {}", profile.codes[remark->code].name(), remark->text));
  }

  return doubts.empty() ? std::nullopt
                        : std::optional(doubts + ". `hotlens check` shows causes and fixes.");
}

}  // namespace hotlens
