// Programs of unusual shape. Usage: shapes threads|deep COUNT
//
// `threads` starts so many threads, and `deep` so many recursions of 2,000 frames. Each takes a
// path of its own through four functions, and ends in half a millisecond of work.
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <string_view>
#include <thread>

namespace {

volatile uint64_t sink;

int64_t cpu_time_ns() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

[[gnu::noinline]] void spin() {
  for (const int64_t end = cpu_time_ns() + 500'000; cpu_time_ns() < end;) {
    for (int round = 0; round < 10'000; ++round) {
      sink = sink * 3 + round;
    }
  }
}

using Step = void (*)(int depth, uint64_t path);
Step step_for(uint64_t path);

template <int Number>
[[gnu::noinline]] void descend(int depth, uint64_t path) {
  if (depth == 0) {
    spin();
  } else {
    step_for(path)(depth - 1, path * 6364136223846793005 + 1);
  }
  sink = sink + Number;
}

Step step_for(uint64_t path) {
  static constexpr Step steps[] = {descend<1>, descend<2>, descend<3>, descend<4>};
  return steps[path >> 62];
}

}  // namespace

int main(int /*count*/, char** arguments) {
  const bool is_deep = std::string_view(arguments[1]) == "deep";

  for (uint64_t left = std::strtoul(arguments[2], nullptr, 10); left > 0; --left) {
    if (is_deep) {
      descend<1>(2000, left);
    } else {
      std::thread(descend<1>, 20, left).join();
    }
  }
}
