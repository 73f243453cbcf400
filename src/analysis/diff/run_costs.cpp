#include "analysis/diff/run_costs.h"

#include "analysis/diff/interrupts.h"
#include "support/error.h"

namespace hotlens::diff {
namespace {

constexpr uint64_t slices_per_run = 256;

// Sums a slice by stack or label set first, so that each of those is followed to its rows once.
class Gatherer {
 public:
  Gatherer(const Profile& profile, const RunRows& rows, size_t row_count)
      : profile_(profile), rows_(rows), last_visits_(row_count) {
    costs_.self.resize(row_count);
    costs_.total.resize(row_count);
  }

  void add(size_t sample, const Tally& tally) {
    const SampleColumns& columns = profile_.samples;
    pending_[rows_.frames ? columns.stack[sample] : columns.labels(sample)] += tally;
  }

  void end_slice() {
    for (const auto& [source, tally] : pending_) {
      costs_.whole.add(slice_, tally);

      if (rows_.frames) {
        add_stack(source, tally);
      } else {
        costs_.self[rows_.rows[source]].add(slice_, tally);
      }
    }
    pending_.clear();
    ++slice_;
  }

  RunCosts take() { return std::move(costs_); }

 private:
  // A sample counts once towards a total, however often recursion puts the row on its stack.
  void add_stack(StackId stack, const Tally& tally) {
    const StackTree& stacks = profile_.stacks;
    std::optional<uint32_t> leaf;
    ++visit_;

    for (; !stacks.is_root(stack); stack = stacks.parent(stack)) {
      const std::span<const Key> keys = rows_.frames->keys_of(stacks.key(stack));
      if (!leaf && !keys.empty()) {
        leaf = rows_.rows[keys.back()];
      }

      for (const Key key : keys) {
        if (std::exchange(last_visits_[rows_.rows[key]], visit_) != visit_) {
          costs_.total[rows_.rows[key]].add(slice_, tally);
        }
      }
    }

    // A root has samples of its own only if all their frames were folded away.
    if (!leaf) {
      leaf = rows_.rows[stack];
      costs_.total[*leaf].add(slice_, tally);
    }
    costs_.self[*leaf].add(slice_, tally);
  }

  const Profile& profile_;
  const RunRows& rows_;
  RunCosts costs_;

  HashMap<uint32_t, Tally> pending_;
  uint32_t slice_ = 0;
  std::vector<uint64_t> last_visits_;
  uint64_t visit_ = 0;
};

}  // namespace

void Series::add(uint32_t slice, const Tally& tally) {
  if (points.empty() || points.back().slice != slice) {
    points.push_back({slice});
  }
  points.back().weight += static_cast<float>(tally.weight);
  sum += tally;
}

Series RunCosts::sum_self(std::span<const uint32_t> rows) const {
  Series series;
  for (const Series::Point& point : whole.points) {
    series.points.push_back({point.slice});
  }

  for (const uint32_t row : rows) {
    series.sum += self[row].sum;
    for (const Series::Point& point : self[row].points) {
      series.points[point.slice].weight += point.weight;
    }
  }
  return series;
}

Series RunCosts::whole_without(const Series& part) const {
  Series rest = whole;
  rest.sum = {whole.sum.samples - part.sum.samples, whole.sum.weight - part.sum.weight,
              whole.sum.squared_weights - part.sum.squared_weights};

  for (const Series::Point& point : part.points) {
    rest.points[point.slice].weight -= point.weight;
  }
  return rest;
}

RunCosts gather_costs(const Run& run, const RunRows& rows, size_t row_count, bool counts_samples,
                      bool wants_totals) {
  if (run.event().total.samples == 0) {
    throw Error("{}: none of its samples is left by the chosen event and filters",
                run.profile().metadata.file_name);
  }

  const SampleColumns& columns = run.profile().samples;
  const std::vector<bool> interrupts = find_interrupt_stacks(run.selection->loaded());
  const uint64_t slice_size = run.event().total.samples / slices_per_run + 1;

  Gatherer gatherer(run.profile(), rows, row_count);
  uint64_t filled = 0;
  uint64_t last_time_ns = 0;

  run.selection->for_each_sample([&](size_t sample, size_t measure, Cost cost) {
    if (measure != run.measure || cost.samples == 0) {
      return;
    }

    // The order of samples with one time means nothing.
    if (filled >= slice_size && columns.time_ns[sample] != last_time_ns) {
      gatherer.end_slice();
      filled = 0;
    }
    filled += cost.samples;
    last_time_ns = columns.time_ns[sample];

    const auto weight = static_cast<double>(counts_samples ? cost.samples : cost.weight);
    gatherer.add(sample, {cost.samples, weight, weight * weight / cost.samples,
                          interrupts[columns.stack[sample]] ? weight : 0});
  });

  gatherer.end_slice();
  RunCosts costs = gatherer.take();

  if (!wants_totals) {
    costs.total.assign(row_count, {});
  }
  return costs;
}

}  // namespace hotlens::diff
