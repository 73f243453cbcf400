// The parameters of one question of the page.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hotlens::views {

// The getters throw a usage error for a value that is missing or out of bounds.
class Query {
 public:
  using Parameter = std::pair<std::string, std::string>;

  Query() = default;
  Query(std::initializer_list<Parameter> parameters) : parameters_(parameters) {}

  void add(std::string name, std::string value) {
    parameters_.emplace_back(std::move(name), std::move(value));
  }

  // Empty if it is not given.
  std::string text(std::string_view name) const;
  std::vector<std::string> all(std::string_view name) const;

  bool flag(std::string_view name) const { return text(name) == "1"; }
  uint64_t number(std::string_view name, uint64_t least, uint64_t most) const;
  uint64_t number_or(std::string_view name, uint64_t absent, uint64_t most) const;

  // `3,1,4`, each below `bound`.
  std::vector<uint32_t> numbers(std::string_view name, size_t bound) const;

 private:
  std::vector<Parameter> parameters_;
};

}  // namespace hotlens::views
