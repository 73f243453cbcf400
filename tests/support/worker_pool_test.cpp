#include "support/worker_pool.h"

#include <gtest/gtest.h>

#include <atomic>

#include "support/error.h"

namespace hotlens {
namespace {

TEST(WorkerPool, RunsEveryTaskBeforeItPassesOnTheFirstError) {
  for (const unsigned size : {1, 4}) {
    WorkerPool pool(size);
    std::atomic<size_t> done = 0;
    std::string message;

    try {
      pool.for_each(100, [&](size_t index) {
        ++done;
        if (index % 10 == 3) {
          throw Error("task {}", index);
        }
      });
    } catch (const Error& error) {
      message = error.what();
    }

    EXPECT_EQ(done, 100U);
    EXPECT_EQ(message, "task 3");
  }
}

}  // namespace
}  // namespace hotlens
