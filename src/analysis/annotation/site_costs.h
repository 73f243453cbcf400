// Self and inclusive costs of a few sites, such as the instructions of a listing. A sample counts
// once towards a site, or towards a group of sites, however often recursion puts it on the stack.
#pragma once

#include <functional>

#include "analysis/annotation/location_costs.h"

namespace hotlens {

using Site = uint32_t;
constexpr Site no_site = UINT32_MAX;

class SiteCosts {
 public:
  SiteCosts() = default;

  // `sites` goes by LocationId.
  SiteCosts(const LocationCosts& costs, std::span<const Site> sites, size_t site_count);

  size_t columns() const { return self_.columns(); }

  // The samples that landed on it, and those that were taken in code that it had called.
  CostRow self(Site site) const { return self_[site]; }
  CostRow called(Site site) const { return called_[site]; }

  // Adds the groups that a site belongs to, in any order and with any repeats, to an empty list.
  using GroupsOf = std::function<void(Site site, std::vector<uint32_t>& groups)>;

  struct GroupCosts {
    CostMatrix self;
    CostMatrix total;
  };
  GroupCosts by_group(size_t group_count, const GroupsOf& groups_of) const;

 private:
  // The samples whose stacks have the same sites.
  struct Path {
    PrefixTree::Node callers;  // Without the site that they landed on.
    Site leaf;
    uint32_t measure;
    Cost cost;
  };

  void add_paths(const LocationCosts& costs, std::span<const Site> sites);

  PrefixTree tree_{1};
  std::vector<Path> paths_;
  size_t site_count_ = 0;
  CostMatrix self_{0, 0};
  CostMatrix called_{0, 0};
};

}  // namespace hotlens
