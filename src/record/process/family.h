// Running processes together with those that descend from them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <vector>

namespace hotlens::record {

class Family {
 public:
  // Children that start later always belong to it. The recorder itself never does.
  Family(std::vector<int32_t> heads, bool with_existing_children);

  const std::vector<int32_t>& heads() const { return heads_; }
  size_t left_out_count() const { return left_out_.size(); }

  // As of now. The heads come first.
  std::vector<int32_t> members() const;

 private:
  std::vector<int32_t> heads_;
  std::set<int32_t> left_out_;
};

}  // namespace hotlens::record
