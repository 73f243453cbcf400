#include "record/process/family.h"

#include <unistd.h>

#include <algorithm>
#include <map>

#include "record/process/proc_files.h"
#include "support/process_status.h"

namespace hotlens::record {

Family::Family(std::vector<int32_t> heads, bool with_existing_children) : heads_(std::move(heads)) {
  if (!with_existing_children) {
    const std::vector<int32_t> all = members();
    left_out_.insert(all.begin() + std::ssize(heads_), all.end());
  }
}

std::vector<int32_t> Family::members() const {
  if (heads_.empty()) {
    return {};
  }

  std::multimap<int32_t, int32_t> children;
  for (const int32_t pid : all_processes()) {
    if (pid != getpid() && !left_out_.contains(pid) && std::ranges::count(heads_, pid) == 0) {
      children.emplace(number_in_status(pid, "PPid").value_or(0), pid);
    }
  }

  std::vector<int32_t> members = heads_;
  for (size_t index = 0; index < members.size(); ++index) {
    while (const auto child = children.extract(members[index])) {
      members.push_back(child.mapped());
    }
  }
  return members;
}

}  // namespace hotlens::record
