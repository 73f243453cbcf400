// Measures its own slowdown, which at 1 kHz is far smaller than the noise between two runs.
// Usage: steady SECONDS (of CPU time). Prints its CPU seconds, and how many of them were lost.
//
// One thread repeats the same few microseconds of work, 40 frames deep. Most rounds are never
// interrupted, so the median round says what all would have taken.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;

constexpr int depth = 40;
constexpr int steps_in_a_round = 1000;
constexpr size_t rounds_in_a_block = 1000;

double thread_seconds() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

// One cycle through 256 KB, so that what a profiler pushes out of the caches is missed.
std::vector<uint32_t> make_cycle() {
  std::vector<uint32_t> order(1 << 16);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::mt19937(1));

  std::vector<uint32_t> next(order.size());
  for (size_t index = 0; index < order.size(); ++index) {
    next[order[index]] = order[(index + 1) % order.size()];
  }
  return next;
}

double lost_in_one_block(const std::vector<uint32_t>& next, volatile uint32_t& place) {
  std::vector<Clock::duration> rounds(rounds_in_a_block);
  const double start = thread_seconds();

  auto before = Clock::now();
  for (Clock::duration& round : rounds) {
    for (int step = 0; step < steps_in_a_round; ++step) {
      place = next[place];
    }

    const auto after = Clock::now();
    round = after - before;
    before = after;
  }

  const double taken = thread_seconds() - start;
  std::nth_element(rounds.begin(), rounds.begin() + rounds.size() / 2, rounds.end());
  return taken - rounds.size() * std::chrono::duration<double>(rounds[rounds.size() / 2]).count();
}

__attribute__((noinline)) double descend(int levels, double seconds) {
  volatile uint32_t locals[24] = {};
  if (levels > 0) {
    return descend(levels - 1, seconds) + locals[1];
  }

  const std::vector<uint32_t> next = make_cycle();
  double lost = 0;
  while (thread_seconds() < seconds) {
    lost += lost_in_one_block(next, locals[0]);
  }
  return lost;
}

}  // namespace

int main(int count, char** arguments) {
  const double seconds = count > 1 ? std::atof(arguments[1]) : 1;

  double lost = 0;
  std::thread([&] { lost = descend(depth, seconds); }).join();
  std::printf("%f %f\n", static_cast<double>(std::clock()) / CLOCKS_PER_SEC, lost);
}
