#include "views/query.h"

#include "support/error.h"
#include "support/text.h"

namespace hotlens::views {

std::string Query::text(std::string_view name) const {
  std::vector<std::string> values = all(name);
  return values.empty() ? "" : std::move(values.back());
}

std::vector<std::string> Query::all(std::string_view name) const {
  std::vector<std::string> values;

  for (const auto& [given_name, value] : parameters_) {
    if (given_name == name) {
      values.push_back(value);
    }
  }
  return values;
}

uint64_t Query::number(std::string_view name, uint64_t least, uint64_t most) const {
  const auto value = parse_integer<uint64_t>(text(name));
  if (!value || *value < least || *value > most) {
    throw Error::usage("{}: expected a number from {} to {}", name, least, most);
  }
  return *value;
}

uint64_t Query::number_or(std::string_view name, uint64_t absent, uint64_t most) const {
  return text(name).empty() ? absent : number(name, 0, most);
}

std::vector<uint32_t> Query::numbers(std::string_view name, size_t bound) const {
  const std::string list = text(name);
  std::vector<uint32_t> values;

  for (std::string_view rest = list; !rest.empty();) {
    const auto value = parse_integer<uint32_t>(take_until(rest, ','));
    if (!value || *value >= bound) {
      throw Error::usage("{}: expected numbers below {}, with commas between them", name, bound);
    }
    values.push_back(*value);
  }
  return values;
}

}  // namespace hotlens::views
