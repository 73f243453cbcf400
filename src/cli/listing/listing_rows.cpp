#include "cli/listing/listing_rows.h"

#include <algorithm>
#include <set>

namespace hotlens::cli {
namespace {

using Kind = ListingRow::Kind;

class RowMaker {
 public:
  RowMaker(const Listing& listing, const CostMatrix& loop_totals, bool with_source)
      : listing_(listing), loop_totals_(loop_totals), with_source_(with_source) {}

  void add(Site site, bool is_shown, bool is_first) {
    add_part_heading(site, is_first);

    if (!is_shown) {
      if (rows_.empty() || rows_.back().kind != Kind::fold) {
        rows_.push_back({Kind::fold, {site, site}});
      }
      ++rows_.back().sites.end;
      return;
    }

    const bool continues = !rows_.empty() && rows_.back().kind == Kind::instruction;
    add_loop_headings(listing_.remarks[site].loop, site);
    if (with_source_ && starts_source_run(site, continues)) {
      rows_.push_back({Kind::source, {site, site + 1}});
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

    for (LoopId loop = innermost; loop != no_loop && begun_loops_.insert(loop).second;
         loop = listing_.loops[loop].parent) {
      if (has_samples(loop_totals_[loop])) {
        rows_.insert(rows_.begin() + position, {Kind::loop, {site, site + 1}, loop});
      }
    }
  }

  // Code without any debug information gets no such rows.
  bool starts_source_run(Site site, bool continues) const {
    const std::vector<SourceFrame>& chain = listing_.remarks[site].chain;
    const auto is_known = [](const std::vector<SourceFrame>& frames) {
      return frames.size() > 1 || frames.front().line != 0;
    };

    if (!continues) {
      return is_known(chain);
    }
    const std::vector<SourceFrame>& previous = listing_.remarks[site - 1].chain;
    return chain != previous && (is_known(chain) || is_known(previous));
  }

  bool closes_loop(Site from, Site to) const {
    for (LoopId loop = listing_.remarks[from].loop; loop != no_loop;
         loop = listing_.loops[loop].parent) {
      if (listing_.loops[loop].first == to) {
        return has_samples(loop_totals_[loop]);
      }
    }
    return false;
  }

  const Listing& listing_;
  const CostMatrix& loop_totals_;
  bool with_source_;
  std::vector<ListingRow> rows_;
  std::map<Site, uint32_t> row_of_site_;
  std::set<LoopId> begun_loops_;
};

}  // namespace

ListingRows lay_out(const Listing& listing, const Excerpt& excerpt, const CostMatrix& loop_totals,
                    bool with_source) {
  RowMaker maker(listing, loop_totals, with_source);

  for (Site site = excerpt.sites.first; site < excerpt.sites.end; ++site) {
    maker.add(site, excerpt.is_shown(site), site == excerpt.sites.first);
  }
  return maker.finish();
}

}  // namespace hotlens::cli
