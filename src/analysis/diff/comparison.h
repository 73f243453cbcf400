// Compares the runs before a change with those after it, and tells changes from noise.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/diff/matching.h"

namespace hotlens::diff {

// Each side is the mean of its runs.
struct Difference {
  double before = 0;
  double after = 0;
  double low = 0;  // The confidence interval of the change.
  double high = 0;
  bool is_significant = false;

  double change() const { return after - before; }
  double margin() const { return (high - low) / 2; }
  bool excludes_zero() const { return low > 0 || high < 0; }
};

enum class Verdict : uint8_t {
  noise,
  unsure,   // Beyond the noise within these runs, but runs of one build can differ as much.
  shifted,  // The share has changed, but the cost has not, or not for certain.
  grew,
  shrank,
};

std::string_view verdict_name(Verdict verdict);

struct Change {
  Difference share;  // From 0 to 1.
  Difference cost;   // In the event's unit.
  uint64_t samples_before = 0;
  uint64_t samples_after = 0;

  Verdict verdict = Verdict::noise;
  double growth = 0;  // If it grew or shrank: by what part of the whole cost before.

  bool is_significant() const { return share.is_significant || cost.is_significant; }
};

struct Comparison {
  struct Row {
    Subject subject;
    Change self;
    Change total;
  };

  std::vector<Row> rows;  // Those with samples. The largest change of the self share comes first.
  Change whole;

  Unit unit = Unit::count;
  bool counts_samples = false;  // The runs' events have no unit in common.
  bool has_repeats = false;     // A side has several runs, so the whole can be judged too.
  bool has_totals = false;
  double least_share = 0;  // The noise floor that was used.
};

struct ComparisonOptions {
  std::string by = "function";  // As for match_rows().
  bool is_per_second = false;   // Otherwise costs are those of one run.
  double confidence = 0.99;     // For all rows together.

  // No smaller change is significant, as a part of the whole. The default goes by the runs.
  std::optional<double> least_share;
};

// Each side needs a run. Throws if a run has no cost, or if costs are per second and it has no
// times.
Comparison compare(std::span<const Run> runs, const ComparisonOptions& options);

}  // namespace hotlens::diff
