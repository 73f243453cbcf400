#include "agent/output/file_pattern.h"

#include <unistd.h>

#include <array>
#include <ctime>

namespace hotlens::agent {
namespace {

std::string timestamp() {
  // time() reads a coarse clock, which may be a tick behind.
  timespec now = {};
  clock_gettime(CLOCK_REALTIME, &now);

  tm local = {};
  std::array<char, 32> text = {};
  strftime(text.data(), text.size(), "%Y%m%d-%H%M%S", localtime_r(&now.tv_sec, &local));
  return text.data();
}

std::string expand(char letter, uint64_t number) {
  switch (letter) {
    case 'p':
      return std::to_string(getpid());
    case 't':
      return timestamp();
    case 'n':
      return std::to_string(number);
    case '%':
    case ',':
      return {letter};
    default:
      return {'%', letter};
  }
}

}  // namespace

std::string expand_pattern(std::string_view pattern, uint64_t number) {
  std::string text;

  for (size_t index = 0; index < pattern.size(); ++index) {
    if (pattern[index] == '%' && index + 1 < pattern.size()) {
      text += expand(pattern[++index], number);
    } else {
      text += pattern[index];
    }
  }
  return text;
}

bool has_field(std::string_view pattern, char letter) {
  for (size_t index = 0; index + 1 < pattern.size(); ++index) {
    if (pattern[index] == '%' && pattern[++index] == letter) {
      return true;
    }
  }
  return false;
}

}  // namespace hotlens::agent
