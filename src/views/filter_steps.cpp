#include "views/filter_steps.h"

#include <algorithm>
#include <map>

#include "support/error.h"
#include "support/terminal.h"
#include "support/text.h"

namespace hotlens::views {
namespace {

using Action = StackRule::Action;

constexpr size_t most_steps = 100;

// `FIRST-LAST`, or one number.
std::pair<uint64_t, uint64_t> parse_range(std::string_view text) {
  std::string_view rest = text;
  const auto first = parse_integer<uint64_t>(take_until(rest, '-'));
  const auto last = rest.empty() ? first : parse_integer<uint64_t>(rest);

  if (!first || !last || *first > *last) {
    throw Error::usage("{}: expected a range of numbers", text);
  }
  return {*first, *last};
}

class FilterBuilder {
 public:
  FilterBuilder(const Setup& setup, const Catalog& catalog, size_t run)
      : setup_(setup),
        catalog_(catalog),
        run_(run),
        profile_(setup.runs[run].loaded->profile),
        filter_(setup.runs[run].filter) {}

  Filter& filter() { return filter_; }

  void follow(const std::string& verb, const std::string& argument) {
    static const std::map<std::string_view, Action> actions = {
        {"focus", Action::focus}, {"drop", Action::drop}, {"fold", Action::fold}};
    const auto action = actions.find(std::string_view(verb).substr(0, verb.find('-')));

    if (verb == "time") {
      narrow_time(argument);
    } else if (verb == "threads" || verb == "drop-threads") {
      choose_threads(argument, verb == "threads");
    } else if (verb == "label" || verb == "drop-label") {
      (verb == "label" ? filter_.required_labels : filter_.drop_labels).push_back(argument);
    } else if (verb == "no-inlines") {
      filter_.shows_inlines = false;
    } else if (verb == "collapse-recursion") {
      filter_.collapses_recursion = true;
    } else if (action != actions.end() && verb == action->first) {
      add_function_rule(action->second, argument);
    } else if (action != actions.end() && verb.ends_with("-module")) {
      add_module_rule(action->second, argument);
    } else if (verb != "baseline") {
      throw Error::usage("no filter is called {}", verb);
    }
  }

 private:
  void narrow_time(std::string_view argument) {
    const auto [start_ns, end_ns] = parse_range(argument);
    const TimeRange wider = filter_.time.value_or(TimeRange());

    filter_.time = {std::max(start_ns, wider.start_ns), std::min(end_ns, wider.end_ns)};
  }

  void choose_threads(std::string_view list, bool keeps_listed) {
    if (setup_.is_comparison()) {
      throw Error::usage("threads are not matched between recordings. Start with --thread NAME.");
    }

    std::vector<bool> is_listed(profile_.threads.size());
    while (!list.empty()) {
      const auto [first, last] = parse_range(take_until(list, ','));
      if (last >= is_listed.size()) {
        throw Error::usage("the recording has only {}", count_of(is_listed.size(), "thread"));
      }
      std::fill(is_listed.begin() + first, is_listed.begin() + last + 1, true);
    }

    for (ThreadId thread = 0; thread < is_listed.size(); ++thread) {
      if (is_listed[thread] != keeps_listed) {
        filter_.dropped_threads.push_back(thread);
      }
    }
  }

  void add_function_rule(Action action, const std::string& id) {
    const Key wanted = catalog_.require(id);
    if (wanted < stack_end_count) {
      throw Error::usage("{} is not a function", catalog_[wanted].name);
    }

    filter_.rules.push_back({action, catalog_.functions_of_key(run_, wanted)});
  }

  void add_module_rule(Action action, const std::string& module) {
    filter_.rules.push_back({action, catalog_.functions_in_module(run_, module)});
  }

  const Setup& setup_;
  const Catalog& catalog_;
  size_t run_;
  const Profile& profile_;
  Filter filter_;
};

bool tests_samples(std::string_view verb) {
  return verb == "time" || verb.ends_with("threads") || verb.ends_with("label");
}

}  // namespace

FilterSteps::FilterSteps(const Query& query) {
  for (const std::string& step : query.all("f")) {
    std::string_view argument = step;
    const std::string_view verb = take_until(argument, ':');
    steps_.push_back({std::string(verb), std::string(argument)});
  }

  if (steps_.size() > most_steps) {
    throw Error::usage("at most {} filters can be stacked", most_steps);
  }
}

bool FilterSteps::has_baseline() const {
  return std::ranges::count(steps_, "baseline", &Step::verb) != 0 &&
         std::ranges::count(steps_, "time", &Step::verb) != 0;
}

FilterSteps FilterSteps::without_times() const {
  FilterSteps other = *this;
  std::erase_if(other.steps_,
                [](const Step& step) { return step.verb == "time" || step.verb == "baseline"; });
  return other;
}

FilterSteps FilterSteps::without_threads() const {
  FilterSteps other = *this;
  std::erase_if(other.steps_, [](const Step& step) { return step.verb.ends_with("threads"); });
  return other;
}

FilterSteps FilterSteps::at_baseline() const {
  FilterSteps other = without_times();

  for (const Step& step : steps_) {
    if (step.verb == "baseline") {
      other.steps_.push_back({"time", step.argument});
    }
  }
  return other;
}

std::string FilterSteps::key_of_samples() const {
  FilterSteps other = *this;
  std::erase_if(other.steps_, [](const Step& step) { return !tests_samples(step.verb); });
  return other.key();
}

std::string FilterSteps::key() const {
  std::string key;
  for (const auto& [verb, argument] : steps_) {
    key += fmt::format("{}:{}:{}", verb, argument.size(), argument);
  }
  return key;
}

Filter FilterSteps::filter_for(const Setup& setup, const Catalog& catalog, size_t run) const {
  FilterBuilder builder(setup, catalog, run);

  for (const auto& [verb, argument] : steps_) {
    builder.follow(verb, argument);
  }
  return std::move(builder.filter());
}

// The value is a shell pattern. What JSON cannot carry becomes a wildcard for one byte.
std::string label_step(std::string_view verb, const SampleLabel& label) {
  const bool is_plain = printable(label.value) == label.value;
  std::string step = fmt::format("{}:{}=", verb, label.key);

  for (const char letter : label.value) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) {
      step += '\\';
    }
    step += !is_plain && (letter & 0x80) != 0 ? '?' : letter;
  }
  return step;
}

}  // namespace hotlens::views
