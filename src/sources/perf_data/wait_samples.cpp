#include "sources/perf_data/wait_samples.h"

#include <algorithm>
#include <array>

namespace hotlens::perf_data {
namespace {

// A sample has one time. Long waits are cut into pieces, so that a span of time gets its share.
constexpr uint64_t shortest_piece_ns = 10'000'000;
constexpr uint64_t most_pieces_of_a_wait = 1000;
constexpr uint64_t most_added_pieces = 4'000'000;

uint64_t piece_length(std::span<const Wait> waits) {
  uint64_t longest_ns = 0;
  uint64_t shared_out_ns = 0;

  for (const Wait& wait : waits) {
    longest_ns = std::max(longest_ns, wait.end_ns - wait.start_ns);
    shared_out_ns += (wait.end_ns - wait.start_ns) / most_added_pieces;
  }
  return std::max({shortest_piece_ns, longest_ns / most_pieces_of_a_wait, shared_out_ns});
}

struct Part {
  EventId event = 0;
  StackId without_stack = 0;
};

Part add_part(const std::string& name, bool lacks_stacks, CodeTable& codes,
              LocationTable& locations, Profile& profile) {
  Part part = {static_cast<EventId>(profile.events.size())};
  profile.events.push_back({.name = std::string(off_cpu_event),
                            .source = "switches",
                            .unit = Unit::nanoseconds,
                            .is_measured_by_weight = true,
                            .is_precise = true,
                            .part = name});

  if (lacks_stacks) {
    const Mapping frame = codes.placeholder("[" + name + "]");
    part.without_stack = profile.stacks.child(StackTree::root(StackEnd::no_stack_at_switch),
                                              locations.intern({{0}, frame.code}, frame.module));
  }
  return part;
}

}  // namespace

void add_wait_samples(std::span<const Wait> waits, std::span<const StackId> switch_stacks,
                      CodeTable& codes, LocationTable& locations, Profile& profile) {
  if (waits.empty()) {
    return;
  }

  const auto part_for = [&](const char* name, bool is_preempted) {
    const bool lacks_stacks = std::ranges::any_of(waits, [&](const Wait& wait) {
      return wait.is_preempted == is_preempted && !wait.switch_sample;
    });
    return add_part(name, lacks_stacks, codes, locations, profile);
  };
  const Part sleeping = part_for("sleeping", false);
  const Part preempted = part_for("preempted", true);
  const uint64_t piece_ns = piece_length(waits);

  for (const Wait& wait : waits) {
    const Part& part = wait.is_preempted ? preempted : sleeping;
    Sample piece = {
        .time_ns = wait.start_ns,
        .stack = wait.switch_sample ? switch_stacks[*wait.switch_sample] : part.without_stack,
        .thread = wait.thread,
        .cpu = wait.cpu,
        .event = part.event};

    for (; piece.time_ns < wait.end_ns; piece.time_ns += piece.weight) {
      piece.weight = std::min(piece_ns, wait.end_ns - piece.time_ns);
      profile.add_sample(piece);
    }
  }
  profile.samples.put_in_time_order();
}

}  // namespace hotlens::perf_data
