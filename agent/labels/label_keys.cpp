#include "agent/labels/label_keys.h"

#include <algorithm>
#include <mutex>
#include <vector>

#include "agent/labels/label_set.h"

namespace hotlens::agent {
namespace {

std::mutex mutex;

// Never destroyed: the JVM's threads go on while the process exits.
std::vector<std::u16string>& names = *new std::vector<std::u16string>();

}  // namespace

std::optional<size_t> number_label_key(const std::u16string& name) {
  const std::lock_guard lock(mutex);
  const size_t number = std::ranges::find(names, name) - names.begin();

  if (number == most_label_keys) {
    return std::nullopt;
  }
  if (number == names.size()) {
    names.push_back(name);
  }
  return number;
}

std::u16string name_of_label_key(size_t number) {
  const std::lock_guard lock(mutex);
  return number < names.size() ? names[number] : std::u16string();
}

}  // namespace hotlens::agent
