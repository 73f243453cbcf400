// Runs tasks on a fixed number of threads, the caller's among them.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace hotlens {

// The CPUs that this process may run on.
unsigned available_cpus();

// One thread, the owner, submits tasks and waits for them. It is worker zero.
class WorkerPool {
 public:
  explicit WorkerPool(unsigned size);
  ~WorkerPool();

  unsigned size() const { return threads_.size() + 1; }

  // A task gets the number of its worker, by which it can keep state without locks.
  std::future<void> submit(std::function<void(unsigned worker)> task);

  // Works on other tasks until this one is done, and passes on its exception.
  void wait(std::future<void>& result);

  // Runs task(0) to task(count - 1), starting them in that order.
  void for_each(size_t count, const std::function<void(size_t index)>& task);

  // Starts work that somebody will need later and would otherwise do then. Any thread may call
  // this. The task may never run, and its exceptions are dropped.
  void prefetch(std::function<void()> task, bool goes_first = false);

 private:
  using Task = std::packaged_task<void(unsigned)>;

  void work(unsigned worker);

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::deque<Task> tasks_;
  std::deque<Task> prefetches_;
  bool is_closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace hotlens
