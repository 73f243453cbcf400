// How the agent reports a failure: it has no exceptions.
#pragma once

#include <cerrno>
#include <cstring>
#include <optional>
#include <string>
#include <variant>

namespace hotlens::agent {

struct Error {
  std::string message;

  static Error from_errno(const std::string& what) { return {what + ": " + std::strerror(errno)}; }
};

// Empty on success.
using Failure = std::optional<Error>;

template <typename Value>
class Result {
 public:
  Result(Value value) : state_(std::move(value)) {}
  Result(Error error) : state_(std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  Value& operator*() { return std::get<Value>(state_); }
  Value* operator->() { return &**this; }
  const Error& error() const { return std::get<Error>(state_); }

 private:
  std::variant<Value, Error> state_;
};

}  // namespace hotlens::agent
