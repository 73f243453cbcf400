// The one error type. Its message names the file, the cause and, where there is one, the way out.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <system_error>

namespace hotlens {

class Error : public std::runtime_error {
 public:
  template <typename... Arguments>
  explicit Error(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}

  // An error in what the user typed.
  template <typename... Arguments>
  static Error usage(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    return Error(format, std::forward<Arguments>(arguments)...).with_status(2);
  }

  Error with_status(int exit_status) const {
    Error error = *this;
    error.exit_status_ = exit_status;
    return error;
  }

  int exit_status() const { return exit_status_; }

 private:
  int exit_status_ = 1;
};

inline std::string describe_errno(int number = errno) {
  return std::generic_category().message(number);
}

}  // namespace hotlens
