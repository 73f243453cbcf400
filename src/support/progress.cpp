#include "support/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "support/terminal.h"

namespace hotlens {
namespace {

constexpr std::chrono::milliseconds first_delay(500);
constexpr std::chrono::milliseconds redraw_interval(100);
constexpr size_t bar_width = 30;
constexpr const char* erase_line = "\r\x1b[K";

std::string describe(const char* label, uint64_t done, uint64_t total) {
  if (total == 0) {
    return done == 0 ? fmt::format("{}...", label) : fmt::format("{}: {} MB", label, done >> 20);
  }

  const double share = std::min(1.0, static_cast<double>(done) / total);
  const std::string bar(static_cast<size_t>(share * bar_width), '#');
  return fmt::format("{} [{:<{}}] {:3.0f}%", label, bar, bar_width, 100 * share);
}

}  // namespace

Progress::Progress() {
  if (is_capable_terminal(STDERR_FILENO)) {
    thread_ = std::thread([this] { draw_until_finished(); });
  }
}

void Progress::begin_phase(const char* label, uint64_t total) {
  done_ = 0;
  total_ = total;
  label_ = label;
}

void Progress::finish() {
  if (!thread_.joinable()) {
    return;
  }

  {
    const std::lock_guard lock(mutex_);
    is_finished_ = true;
  }
  finished_.notify_one();
  thread_.join();
}

void Progress::draw_until_finished() {
  std::unique_lock lock(mutex_);
  const auto is_finished = [this] { return is_finished_; };
  if (finished_.wait_for(lock, first_delay, is_finished)) {
    return;
  }

  do {
    const std::string line = erase_line + describe(label_, done_, total_);
    std::fputs(line.c_str(), stderr);
  } while (!finished_.wait_for(lock, redraw_interval, is_finished));

  std::fputs(erase_line, stderr);
}

}  // namespace hotlens
