#include "support/worker_pool.h"

#include <sched.h>

namespace hotlens {

unsigned available_cpus() {
  cpu_set_t cpus;
  const bool is_known = sched_getaffinity(0, sizeof cpus, &cpus) == 0;
  return is_known ? CPU_COUNT(&cpus) : std::max(1U, std::thread::hardware_concurrency());
}

WorkerPool::WorkerPool(unsigned size) {
  try {
    for (unsigned worker = 1; worker < size; ++worker) {
      threads_.emplace_back([this, worker] { work(worker); });
    }
  } catch (const std::system_error&) {
    // Results do not depend on the number of threads, so go on with those that started.
  }
}

WorkerPool::~WorkerPool() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }

  has_work_.notify_all();
  for (std::thread& thread : threads_) {
    thread.join();
  }
}

void WorkerPool::work(unsigned worker) {
  for (;;) {
    std::unique_lock lock(mutex_);
    has_work_.wait(lock, [this] { return is_closing_ || !tasks_.empty() || !prefetches_.empty(); });
    if (is_closing_) {
      return;
    }

    // Prefetches are long and cannot be split, so they go first. The owner covers the tasks.
    std::deque<Task>& queue = prefetches_.empty() ? tasks_ : prefetches_;
    Task task = std::move(queue.front());
    queue.pop_front();

    lock.unlock();
    task(worker);
  }
}

std::future<void> WorkerPool::submit(std::function<void(unsigned)> task) {
  std::unique_lock lock(mutex_);
  std::future<void> result = tasks_.emplace_back(std::move(task)).get_future();

  lock.unlock();
  has_work_.notify_one();
  return result;
}

void WorkerPool::wait(std::future<void>& result) {
  while (result.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    std::unique_lock lock(mutex_);
    if (tasks_.empty()) {
      break;
    }

    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task(0);
  }

  result.get();
}

void WorkerPool::for_each(size_t count, const std::function<void(size_t)>& task) {
  std::vector<std::future<void>> results;
  results.reserve(count);
  for (size_t index = 0; index < count; ++index) {
    results.push_back(submit([&task, index](unsigned) { task(index); }));
  }

  // Tasks refer to the caller's variables, so all must end before an exception leaves.
  std::exception_ptr first_error;
  for (std::future<void>& result : results) {
    try {
      wait(result);
    } catch (...) {
      first_error = first_error ? first_error : std::current_exception();
    }
  }

  if (first_error) {
    std::rethrow_exception(first_error);
  }
}

void WorkerPool::prefetch(std::function<void()> task, bool goes_first) {
  std::unique_lock lock(mutex_);
  prefetches_.emplace(goes_first ? prefetches_.begin() : prefetches_.end(),
                      [task = std::move(task)](unsigned) { task(); });

  lock.unlock();
  has_work_.notify_one();
}

}  // namespace hotlens
