#include "analysis/annotation/folding.h"

#include <algorithm>

namespace hotlens {
namespace {

constexpr uint32_t longest_whole_function = 40;
constexpr uint32_t longest_whole_loop = 60;

// A line that says what is hidden would take about as much room.
constexpr uint32_t longest_shown_gap = 3;

class Folder {
 public:
  Folder(const Annotation& annotation, const Folding& folding)
      : annotation_(annotation),
        listing_(annotation.listing),
        folding_(folding),
        is_shown_(listing_.instructions.size()) {}

  std::vector<bool> run() {
    const size_t own_count =
        is_shown_.size() - std::ranges::count(annotation_.depths, Annotation::foreign);
    const bool shows_all =
        folding_.is_off || own_count <= longest_whole_function || !has_samples(annotation_.total);

    for (const ListedFunction& function : listing_.functions) {
      if (shows_all) {
        show(function.sites);
      } else {
        show_hot(function.sites);
      }
      close_gaps(function.sites);
    }
    return std::move(is_shown_);
  }

 private:
  void show(SiteRange sites) {
    for (Site site = sites.first; site < sites.end; ++site) {
      is_shown_[site] = is_shown_[site] || annotation_.is_own(site);
    }
  }

  void show_hot(SiteRange sites) {
    for (Site site = sites.first; site < sites.end; ++site) {
      if (!annotation_.is_own(site) ||
          !folding_.is_hot(listing_.costs.self(site), listing_.costs.called(site), annotation_)) {
        continue;
      }
      show(sites.around({site, site + 1}, folding_.context));

      const LoopId loop = listing_.remarks[site].loop;
      if (loop != no_loop &&
          listing_.loops[loop].last - listing_.loops[loop].first < longest_whole_loop) {
        show({listing_.loops[loop].first, listing_.loops[loop].last + 1});
      }
    }
  }

  void close_gaps(SiteRange sites) {
    const bool closes_ends = !annotation_.subject.is_inlined;

    for (Site start = sites.first; start < sites.end; ++start) {
      Site end = start;
      while (end < sites.end && !is_shown_[end]) {
        ++end;
      }

      if (end - start <= longest_shown_gap &&
          (closes_ends || (start != sites.first && end != sites.end))) {
        std::fill(is_shown_.begin() + start, is_shown_.begin() + end, true);
      }
      start = end;
    }
  }

  const Annotation& annotation_;
  const Listing& listing_;
  const Folding& folding_;
  std::vector<bool> is_shown_;
};

}  // namespace

bool Folding::is_hot(CostRow self, CostRow total, const Annotation& annotation) const {
  const auto counts = [&](const Cost& cost, const Cost& whole) {
    return cost.samples != 0 && cost.share_of(whole) >= least_share;
  };

  for (size_t column = 0; column < self.size(); ++column) {
    if (counts(self[column], annotation.self[column]) ||
        counts(total[column], annotation.total[column])) {
      return true;
    }
  }
  return false;
}

std::vector<bool> choose_shown(const Annotation& annotation, const Folding& folding) {
  return Folder(annotation, folding).run();
}

}  // namespace hotlens
