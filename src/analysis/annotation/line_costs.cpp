#include "analysis/annotation/line_costs.h"

#include <algorithm>

#include "analysis/cost_table.h"

namespace hotlens {

std::vector<FileCost> cost_by_line(const Annotation& annotation) {
  const Listing& listing = annotation.listing;
  const auto frames_of = [&](Site site) {
    const std::span<const SourceFrame> chain = listing.remarks[site].chain;
    return annotation.is_own(site) ? chain.subspan(annotation.depths[site]) : chain.first(0);
  };

  std::map<std::pair<SourceFileId, uint32_t>, uint32_t> groups;
  SourceFileId own_file = unknown_file;
  for (Site site = 0; site < listing.instructions.size(); ++site) {
    for (const SourceFrame& frame : frames_of(site)) {
      groups.try_emplace({frame.file, frame.line}, groups.size());
      own_file = own_file != unknown_file ? own_file : frame.file;
    }
  }

  const auto costs_of_last = [&](size_t count) {
    return listing.costs.by_group(groups.size(), [&](Site site, std::vector<uint32_t>& found) {
      const auto frames = frames_of(site);
      for (const SourceFrame& frame : frames.last(std::min(count, frames.size()))) {
        found.push_back(groups.at({frame.file, frame.line}));
      }
    });
  };
  const CostMatrix self = costs_of_last(1).self;
  const CostMatrix total = costs_of_last(SIZE_MAX).total;

  std::vector<FileCost> files;
  for (const auto& [place, group] : groups) {
    if (files.empty() || files.back().file != place.first) {
      files.push_back({place.first, std::vector<Cost>(self.columns())});
    }
    files.back().lines.push_back({place.second, copy_of(self[group]), copy_of(total[group])});
    add_to(files.back().self, self[group]);
  }

  std::ranges::stable_sort(files, costs_more, &FileCost::self);
  std::stable_partition(files.begin(), files.end(),
                        [&](const FileCost& file) { return file.file == own_file; });
  return files;
}

}  // namespace hotlens
