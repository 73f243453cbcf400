// A progress bar on standard error, for work that takes longer than half a second.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace hotlens {

// Draws nothing unless standard error is a terminal. Any thread may report progress.
class Progress {
 public:
  Progress();
  ~Progress() { finish(); }

  // `label` must outlive this object. A total of zero means that it is not known.
  void begin_phase(const char* label, uint64_t total);
  void advance(uint64_t amount) { done_.fetch_add(amount, std::memory_order_relaxed); }

  // Erases the bar. Call it before printing anything else.
  void finish();

 private:
  void draw_until_finished();

  std::atomic<const char*> label_ = "";
  std::atomic<uint64_t> total_ = 0;
  std::atomic<uint64_t> done_ = 0;

  std::mutex mutex_;
  std::condition_variable finished_;
  bool is_finished_ = false;
  std::thread thread_;
};

}  // namespace hotlens
