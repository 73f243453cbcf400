// The part of a filter that looks at a sample's own fields: time, thread, CPU and labels.
#pragma once

#include <vector>

#include "analysis/filter.h"
#include "model/profile.h"

namespace hotlens {

class SampleTest {
 public:
  // Throws if the filter asks for something that the recording does not hold.
  SampleTest(const Profile& profile, const Filter& filter);

  // No sample outside these rows passes.
  size_t first_row() const { return first_row_; }
  size_t end_row() const { return end_row_; }

  bool passes(size_t sample) const {
    return (!tests_more_ || passes_the_rest(sample)) && threads_[columns_.thread[sample]] != 0;
  }

 private:
  void choose_rows(const Profile& profile, TimeRange range);
  bool passes_the_rest(size_t sample) const;

  const SampleColumns& columns_;
  size_t first_row_ = 0;
  size_t end_row_ = 0;
  std::vector<uint8_t> threads_;

  bool tests_more_ = false;
  std::optional<TimeRange> time_;  // Only for samples out of order.
  std::vector<CpuRange> cpus_;
  std::vector<uint8_t> label_sets_;
};

// These throw unless the samples say which CPU they ran on, or some carry a label with this key.
void require_cpus(const Profile& profile);
void require_label(const Profile& profile, std::string_view key);

}  // namespace hotlens
