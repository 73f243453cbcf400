#include "exchange/thread_samples.h"

#include <algorithm>

namespace hotlens {

std::vector<ThreadSamples> samples_by_thread(const Selection& selection, size_t measure) {
  std::vector<ThreadSamples> threads(selection.profile().threads.size());

  selection.for_each_sample([&](size_t sample, size_t own_measure, Cost cost) {
    if (own_measure == measure) {
      const ThreadId thread = selection.profile().samples.thread[sample];
      threads[thread].thread = thread;
      threads[thread].total += cost;
      threads[thread].rows.push_back(sample);
    }
  });

  std::erase_if(threads, [](const ThreadSamples& thread) { return thread.rows.empty(); });
  std::ranges::stable_sort(threads, std::greater(),
                           [](const ThreadSamples& thread) { return thread.total.weight; });
  return threads;
}

}  // namespace hotlens
