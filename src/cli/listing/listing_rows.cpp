#include "cli/listing/listing_rows.h"

#include <algorithm>
#include <map>

namespace hotlens::cli {
namespace {

using Kind = ListingRow::Kind;

class RowMaker {
 public:
  RowMaker(const Listing& listing, const CostMatrix& loop_totals,
           const std::function<bool(Site)>& has_source)
      : listing_(listing), loop_totals_(loop_totals), has_source_(has_source) {}

  void add(Site site, bool is_shown, bool is_first) {
    add_part_heading(site, is_first);

    if (!is_shown) {
      if (is_first || rows_.back().kind != Kind::fold) {
        rows_.push_back({Kind::fold, {site, site}});
      }
      ++rows_.back().sites.end;
      return;
    }

    if (rows_.empty() || rows_.back().kind != Kind::instruction) {
      last_chain_ = nullptr;
    }
    add_loop_headings(listing_.remarks[site].loop, site);
    if (has_source_(site)) {
      add_source(site);
    }

    row_of_site_.emplace(site, rows_.size());
    rows_.push_back({Kind::instruction, {site, site + 1}});
  }

  ListingRows finish() {
    std::vector<Jump> jumps;

    for (const auto& [site, row] : row_of_site_) {
      const auto target = listing_.jump_target(site);
      const auto target_row = target ? row_of_site_.find(*target) : row_of_site_.end();
      if (target_row != row_of_site_.end()) {
        jumps.push_back({row, target_row->second, closes_loop(site, *target)});
      }
    }
    return {std::move(rows_), std::move(jumps)};
  }

 private:
  void add_part_heading(Site site, bool is_first) {
    const std::vector<Symbol>& parts = listing_.functions[listing_.remarks[site].function].parts;
    const ElfAddress address{listing_.instructions[site].address};

    for (uint32_t index = 0; parts.size() > 1 && index < parts.size(); ++index) {
      if (is_first ? parts[index].range.contains(address) : parts[index].range.start == address) {
        rows_.push_back({Kind::part, {site, site + 1}, index});
      }
    }
  }

  void add_loop_headings(LoopId innermost, Site site) {
    const size_t position = rows_.size();

    for (LoopId loop = innermost; loop != no_loop && loop_tops_.emplace(loop, site).second;
         loop = listing_.loops[loop].parent) {
      if (has_samples(loop_totals_[loop])) {
        rows_.insert(rows_.begin() + position, {Kind::loop, {site, site + 1}, loop});
      }
    }
  }

  // Code without any debug information gets no such rows.
  void add_source(Site site) {
    const std::vector<SourceFrame>& chain = listing_.remarks[site].chain;
    const auto* previous = std::exchange(last_chain_, &chain);
    const auto is_known = [](const std::vector<SourceFrame>& frames) {
      return frames.size() > 1 || frames.front().line != 0;
    };

    // The index of a bytecode stands beside its instructions.
    const auto is_same_line = [](const SourceFrame& left, const SourceFrame& right) {
      return left.name == right.name && left.file == right.file && left.line == right.line;
    };

    if (previous == nullptr ? is_known(chain)
                            : !std::ranges::equal(chain, *previous, is_same_line) &&
                                  (is_known(chain) || is_known(*previous))) {
      rows_.push_back({Kind::source, {site, site + 1}});
    }
  }

  bool closes_loop(Site from, Site to) const {
    for (LoopId loop = listing_.remarks[from].loop; loop != no_loop;
         loop = listing_.loops[loop].parent) {
      if (loop_tops_.at(loop) == to) {
        return has_samples(loop_totals_[loop]);
      }
    }
    return false;
  }

  const Listing& listing_;
  const CostMatrix& loop_totals_;
  const std::function<bool(Site)>& has_source_;
  std::vector<ListingRow> rows_;
  std::map<Site, uint32_t> row_of_site_;
  std::map<LoopId, Site> loop_tops_;  // The first shown instruction of each.
  const std::vector<SourceFrame>* last_chain_ = nullptr;
};

}  // namespace

ListingRows lay_out(const Listing& listing, const Excerpt& excerpt, const CostMatrix& loop_totals,
                    const std::function<bool(Site)>& has_source) {
  RowMaker maker(listing, loop_totals, has_source);

  for (const SiteRange sites : {SiteRange{excerpt.start, excerpt.sites.end},
                                SiteRange{excerpt.sites.first, excerpt.start}}) {
    for (Site site = sites.first; site < sites.end; ++site) {
      maker.add(site, excerpt.is_shown(site), site == sites.first);
    }
  }
  return maker.finish();
}

}  // namespace hotlens::cli
