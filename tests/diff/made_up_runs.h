// Runs of made-up programs, whose true costs are known.
#pragma once

#include <deque>
#include <functional>
#include <random>

#include "analysis/diff/regression.h"
#include "sources/code_builder.h"
#include "sources/task_table.h"

namespace hotlens::diff {

// Function N is called `fN`, and `main` calls it.
struct Program {
  std::vector<double> costs;  // The mean number of samples of each function.
  double period = 1000;
  Unit unit = Unit::nanoseconds;

  size_t burst = 1;           // So many samples in a row land in one function.
  double weight_spread = 0;   // The standard deviation of the logarithm of a weight.
  double last_wander = 0;     // The same of the last function's cost, which changes now and then.
  bool runs_in_turn = false;  // Each function runs once, for all its samples.

  Program with(size_t function, double factor) const {
    Program other = *this;
    other.costs[function] *= factor;
    return other;
  }

  Program times(double factor) const {
    Program other = *this;
    for (double& cost : other.costs) {
      cost *= factor;
    }
    return other;
  }
};

class MadeUpRuns {
 public:
  explicit MadeUpRuns(uint64_t seed) : random_(seed) {}

  MadeUpRuns& add(Side side, const Program& program) {
    LoadedProfile& loaded = profiles_.emplace_back();
    const std::vector<StackId> stacks = add_functions(loaded, program.costs.size());
    loaded.profile.events.push_back({.name = "cpu", .unit = program.unit});
    add_samples(loaded.profile, stacks, program);

    WorkerPool pool(1);
    Progress progress;
    loaded.profile.finish();
    loaded.resolution =
        resolve(loaded.profile.locations, loaded.modules, Detail::inlines, pool, progress);

    runs_.push_back(
        {side, &selections_.emplace_back(loaded, choose_measures(loaded.profile, {}), Filter())});
    return *this;
  }

  Comparison compare(const ComparisonOptions& options = {}) const {
    return diff::compare(runs_, options);
  }

 private:
  static std::vector<StackId> add_functions(LoadedProfile& loaded, size_t count) {
    CodeBuilder builder(loaded);
    const CodeId code = builder.named_code("app");
    const auto call = [&](StackId caller, const std::string& name) {
      const RecordedFrame frame = {builder.function(code, {name, name})};
      return loaded.profile.stacks.child(caller, builder.locate(code, {&frame, 1}));
    };

    const StackId entry = call(StackTree::root(StackEnd::complete), "main");
    std::vector<StackId> stacks;
    for (size_t function = 0; function < count; ++function) {
      stacks.push_back(call(entry, "f" + std::to_string(function)));
    }
    builder.finish();
    return stacks;
  }

  double log_normal(double spread) {
    return spread != 0 ? std::exp(spread * std::normal_distribution<>()(random_)) : 1;
  }

  std::vector<size_t> draw_bursts(const Program& program) {
    constexpr size_t stretch_count = 5;
    const size_t stretches = program.runs_in_turn ? 1 : stretch_count;
    std::vector<size_t> bursts;

    for (size_t stretch = 0; stretch < stretches; ++stretch) {
      const auto start = std::ssize(bursts);
      for (size_t function = 0; function < program.costs.size(); ++function) {
        const bool is_last = function + 1 == program.costs.size();
        const double mean = program.costs[function] /
                            static_cast<double>(program.burst * stretches) *
                            log_normal(is_last ? program.last_wander : 0);
        bursts.insert(bursts.end(), mean > 0 ? std::poisson_distribution<>(mean)(random_) : 0,
                      function);
      }
      if (!program.runs_in_turn) {
        std::shuffle(bursts.begin() + start, bursts.end(), random_);
      }
    }
    return bursts;
  }

  void add_samples(Profile& profile, const std::vector<StackId>& stacks, const Program& program) {
    const ThreadId thread = TaskTable(profile).thread_of({});
    uint64_t time_ns = 0;

    for (const size_t function : draw_bursts(program)) {
      for (size_t sample = 0; sample < program.burst; ++sample) {
        const auto weight =
            static_cast<uint64_t>(program.period * log_normal(program.weight_spread));
        time_ns += static_cast<uint64_t>(program.period);
        profile.add_sample({time_ns, weight, stacks[function], thread});
      }
    }
  }

  std::mt19937_64 random_;
  std::deque<LoadedProfile> profiles_;
  std::deque<Selection> selections_;
  std::vector<Run> runs_;
};

}  // namespace hotlens::diff
