#include "analysis/stack_rules.h"

#include <algorithm>

#include "analysis/name_match.h"
#include "support/error.h"

namespace hotlens {
namespace {

using Action = StackRule::Action;
using Patterns = std::vector<std::string>;

// What a function, a location or a stack has in it: one bit for all that drops it, and one for each
// focus.
using Marks = uint32_t;
constexpr Marks dropped = 1;
constexpr Marks last_focus = Marks{1} << 31;

std::vector<bool> functions_named(const LoadedProfile& loaded, const Patterns& patterns) {
  return match_any(patterns, "function", [&](const std::string& pattern) {
    return match_functions(loaded.resolution.functions, pattern);
  });
}

std::vector<bool> functions_in_modules(const LoadedProfile& loaded, const Patterns& patterns) {
  const std::vector<bool> codes = match_any(patterns, "module", [&](const std::string& pattern) {
    return match_modules(loaded.profile.codes, pattern);
  });

  std::vector<bool> functions;
  for (const Function& function : loaded.resolution.functions) {
    functions.push_back(codes[function.code]);
  }
  return functions;
}

// Returns the marks that a stack must have.
Marks mark_functions(std::span<const StackRule> rules, std::vector<Marks>& marks) {
  Marks wanted = 0;
  Marks latest = dropped;

  for (const StackRule& rule : rules) {
    if (rule.action == Action::focus && latest == last_focus) {
      throw Error::usage("at most 31 functions or modules can be in focus at once");
    }

    Marks mark = rule.action == Action::drop ? dropped : 0;
    if (rule.action == Action::focus) {
      latest <<= 1;
      mark = latest;
      wanted |= mark;
    }
    for (FunctionId function = 0; function < marks.size(); ++function) {
      marks[function] |= rule.functions[function] ? mark : 0;
    }
  }
  return wanted;
}

}  // namespace

std::vector<StackRule> rules_of(const LoadedProfile& loaded, const Filter& filter) {
  std::vector<StackRule> rules = filter.rules;
  const auto add = [&](Action action, const Patterns& patterns, auto find_functions) {
    if (!patterns.empty()) {
      rules.push_back({action, find_functions(loaded, patterns)});
    }
  };

  add(Action::focus, filter.focus_functions, functions_named);
  add(Action::focus, filter.focus_modules, functions_in_modules);
  add(Action::drop, filter.drop_functions, functions_named);
  add(Action::drop, filter.drop_modules, functions_in_modules);
  add(Action::fold, filter.fold_functions, functions_named);
  return rules;
}

std::vector<uint8_t> find_kept_stacks(const LoadedProfile& loaded,
                                      std::span<const StackRule> rules) {
  if (std::ranges::count(rules, Action::fold, &StackRule::action) == std::ssize(rules)) {
    return {};
  }

  std::vector<Marks> function_marks(loaded.resolution.functions.size());
  const Marks wanted = mark_functions(rules, function_marks);

  std::vector<Marks> location_marks(loaded.profile.locations.size());
  for (LocationId location = 0; location < location_marks.size(); ++location) {
    for (const Frame& frame : loaded.resolution.frames_of(location)) {
      location_marks[location] |= function_marks[frame.function];
    }
  }

  const StackTree& stacks = loaded.profile.stacks;
  std::vector<Marks> stack_marks(stacks.size());
  std::vector<uint8_t> kept(stacks.size(), wanted == 0 ? 1 : 0);
  for (StackId stack = stack_end_count; stack < stacks.size(); ++stack) {
    stack_marks[stack] = stack_marks[stacks.parent(stack)] | location_marks[stacks.key(stack)];
    kept[stack] = stack_marks[stack] == wanted ? 1 : 0;
  }
  return kept;
}

std::vector<bool> find_folded_functions(const Resolution& resolution,
                                        std::span<const StackRule> rules) {
  std::vector<bool> folded(resolution.functions.size());

  for (const StackRule& rule : rules) {
    if (rule.action == Action::fold) {
      add_marks(rule.functions, folded);
    }
  }
  return folded;
}

}  // namespace hotlens
