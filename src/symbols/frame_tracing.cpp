#include "symbols/frame_tracing.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "symbols/frame_state.h"

namespace hotlens {
namespace {

constexpr size_t largest_function = 64 << 10;
constexpr size_t most_remembered_bytes = 4 << 20;
constexpr int64_t deepest_frame = 256 << 10;
constexpr int64_t word_size = 8;

// What both states agree on.
FrameState meet(const FrameState& left, const FrameState& right) {
  return {left.stack_depth == right.stack_depth ? left.stack_depth : std::nullopt,
          left.frame_depth == right.frame_depth ? left.frame_depth : std::nullopt,
          left.saved_depth == right.saved_depth ? left.saved_depth : std::nullopt,
          left.has_callers_rbp && right.has_callers_rbp};
}

std::optional<UnwindRule> rule_of(const FrameState& state) {
  const auto depth = state.frame_depth ? state.frame_depth : state.stack_depth;
  const int64_t saved_depth = state.saved_depth.value_or(0);
  if (!depth || std::abs(*depth) >= deepest_frame || saved_depth >= deepest_frame / 2 ||
      saved_depth % word_size != 0 || (!state.has_callers_rbp && !state.saved_depth)) {
    return std::nullopt;
  }

  return UnwindRule{
      .kind = state.frame_depth ? RuleKind::from_frame_pointer : RuleKind::from_stack_pointer,
      .frame_pointer_slot =
          static_cast<int16_t>(state.has_callers_rbp ? 0 : -1 - saved_depth / word_size),
      .return_address_slot = -1,
      .cfa_offset = static_cast<int32_t>(*depth + word_size)};
}

// Adjacent instructions that have one rule.
struct Stretch {
  uint64_t start;
  uint64_t end;
  std::optional<UnwindRule> rule;
};

using Stretches = std::vector<Stretch>;

class Tracer {
 public:
  explicit Tracer(Bytes function) : function_(function) {
    // A state only ever loses knowledge, so each instruction is visited a few times at most.
    reach(0, {});
    while (!pending_.empty()) {
      const uint64_t offset = pending_.back();
      pending_.pop_back();
      visit(offset);
    }
  }

  Stretches stretches() const {
    Stretches result;

    for (const auto& [start, place] : places_) {
      const auto rule = rule_of(place.state);
      if (result.empty() || result.back().end != start || result.back().rule != rule) {
        result.push_back({start, start, rule});
      }
      result.back().end = start + place.size;
    }
    return result;
  }

 private:
  struct Place {
    FrameState state;
    uint8_t size = 0;
  };

  void reach(uint64_t offset, const FrameState& state) {
    if (offset >= function_.size()) {
      return;
    }

    const auto [found, is_new] = places_.try_emplace(offset, Place{state});
    const FrameState agreed = meet(found->second.state, state);
    if (is_new || agreed != found->second.state) {
      found->second.state = agreed;
      pending_.push_back(offset);
    }
  }

  void visit(uint64_t offset) {
    Place& place = places_[offset];
    const auto step = step_over(function_.subspan(offset), place.state);
    if (!step) {
      return;
    }

    place.size = step->size;
    if (step->jump) {
      reach(offset + step->size + *step->jump, step->after);
    }
    if (step->falls_through) {
      reach(offset + step->size, step->after);
    }
  }

  Bytes function_;
  std::map<uint64_t, Place> places_;
  std::vector<uint64_t> pending_;
};

// A hot function is asked about at hundreds of addresses. Its bytes are the key, since they are all
// that the answer depends on.
const Stretches& stretches_of(Bytes function) {
  thread_local std::map<std::string, Stretches, std::less<>> known;
  thread_local size_t known_size = 0;

  if (const auto found = known.find(as_text(function)); found != known.end()) {
    return found->second;
  }

  known_size += function.size();
  if (known_size > most_remembered_bytes) {
    known.clear();
    known_size = function.size();
  }
  return known.emplace(as_text(function), Tracer(function).stretches()).first->second;
}

}  // namespace

std::optional<UnwindRule> trace_frame(Bytes function, uint64_t offset) {
  if (offset >= function.size() || function.size() > largest_function) {
    return std::nullopt;
  }

  const Stretches& stretches = stretches_of(function);
  const Stretch& stretch =
      *std::prev(std::ranges::upper_bound(stretches, offset, {}, &Stretch::start));
  return offset < stretch.end ? stretch.rule : std::nullopt;
}

std::optional<UnwindRule> look_ahead_for_frame(Bytes code) {
  // Any depth will do that leaves room above it.
  constexpr int64_t start_depth = deepest_frame / 2;
  const auto returning_at = [](int64_t depth) {
    return depth <= start_depth ? rule_of({.stack_depth = start_depth - depth}) : std::nullopt;
  };

  // All paths have the same frame, so a conditional jump need not be taken.
  FrameState state = {.stack_depth = start_depth};
  while (const auto step = step_over(code, state)) {
    if (step->returns) {
      return returning_at(*state.stack_depth);
    }

    state = step->after;
    if (state.frame_depth) {
      return returning_at(*state.frame_depth - word_size);
    }
    if (step->calls || !step->falls_through || !state.has_callers_rbp || !state.stack_depth) {
      break;
    }
    code = code.subspan(step->size);
  }
  return std::nullopt;
}

}  // namespace hotlens
