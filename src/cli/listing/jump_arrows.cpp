#include "cli/listing/jump_arrows.h"

#include <algorithm>
#include <array>
#include <map>
#include <span>

namespace hotlens::cli {
namespace {

// The eye cannot follow a line over several screens.
constexpr uint32_t longest_jump = 100;
constexpr uint32_t longest_loop = 2000;

uint32_t length_of(const Jump& jump) {
  return std::max(jump.from, jump.to) - std::min(jump.from, jump.to);
}

}  // namespace

JumpArrows::JumpArrows(size_t row_count, std::vector<Jump> jumps, size_t most_lanes)
    : ends_(row_count) {
  std::vector<Bundle> bundles = choose_bundles(row_count, std::move(jumps), most_lanes);

  // With the short ones inside, nested jumps do not cross.
  std::ranges::stable_sort(bundles, {}, [](const Bundle& one) { return one.bottom - one.top; });
  for (const Bundle& bundle : bundles) {
    draw(bundle, most_lanes + 1);
  }
}

std::vector<JumpArrows::Bundle> JumpArrows::choose_bundles(size_t row_count,
                                                           std::vector<Jump> jumps,
                                                           size_t most_lanes) {
  std::ranges::stable_sort(
      jumps, {}, [](const Jump& jump) { return std::pair(!jump.closes_loop, length_of(jump)); });

  std::vector<uint8_t> lanes_used(row_count);
  std::map<uint32_t, Bundle> by_target;

  for (const Jump& jump : jumps) {
    const auto known = by_target.find(jump.to);
    const bool is_new = known == by_target.end();

    // The rows that the jump adds to its bundle.
    uint32_t first = std::min(jump.from, jump.to);
    uint32_t end = std::max(jump.from, jump.to) + 1;
    if (!is_new && jump.from < jump.to) {
      end = std::max(first, known->second.top);
    } else if (!is_new) {
      first = std::min(end, known->second.bottom + 1);
    }

    const auto rows = std::span(lanes_used).subspan(first, end - first);
    if (jump.from == jump.to ||
        length_of(jump) > (jump.closes_loop ? longest_loop : longest_jump) ||
        std::ranges::count(rows, most_lanes) != 0) {
      continue;
    }
    std::ranges::for_each(rows, [](uint8_t& used) { ++used; });

    Bundle& bundle =
        by_target.try_emplace(jump.to, Bundle{jump.to, jump.to, jump.to}).first->second;
    bundle.top = std::min(bundle.top, jump.from);
    bundle.bottom = std::max(bundle.bottom, jump.from);
    bundle.sources.push_back(jump.from);
    bundle.closes_loop |= jump.closes_loop;
  }

  std::vector<Bundle> bundles;
  for (auto& [target, bundle] : by_target) {
    bundles.push_back(std::move(bundle));
  }
  return bundles;
}

void JumpArrows::draw(const Bundle& bundle, size_t most_lanes) {
  auto lane = std::ranges::find_if(lanes_, [&](const std::vector<uint8_t>& strokes) {
    return std::all_of(strokes.begin() + bundle.top, strokes.begin() + bundle.bottom + 1,
                       [](uint8_t stroke) { return stroke == 0; });
  });
  if (lane == lanes_.end() && lanes_.size() == most_lanes) {
    return;
  }
  if (lane == lanes_.end()) {
    lane = lanes_.emplace(lane, ends_.size());
  }

  for (uint32_t row = bundle.top; row <= bundle.bottom; ++row) {
    (*lane)[row] = (row != bundle.top ? up : 0) | (row != bundle.bottom ? down : 0) |
                   (bundle.closes_loop ? of_loop : 0);
  }
  for (const uint32_t row : bundle.sources) {
    (*lane)[row] |= right;
    ends_[row] |= starts;
  }
  (*lane)[bundle.target] |= right;
  ends_[bundle.target] |= arrives;
}

std::vector<JumpArrows::Cell> JumpArrows::cells_of(uint32_t row) const {
  // By strokes. A line that only passes keeps its stroke where another crosses it.
  constexpr std::array<const char*, 16> shapes = {" ", "",  "",  "│", "",  "",  "",  "",
                                                  "",  "╰", "╭", "├", "─", "┴", "┬", "┼"};
  std::vector<Cell> cells;
  uint8_t across = 0;

  for (size_t lane = lanes_.size(); lane-- > 0;) {
    const uint8_t own = lanes_[lane][row];
    const bool only_passes = own != 0 && (own & right) == 0;
    const uint8_t strokes = only_passes ? own : own | across;

    cells.push_back({shapes[strokes % shapes.size()], (strokes & of_loop) != 0});
    across = (own & right) != 0 ? left | right | (strokes & of_loop) : across;
  }

  if (!lanes_.empty()) {
    const char* start = across != 0 ? "─" : " ";
    cells.push_back({(ends_[row] & arrives) != 0 ? "▸" : start, (across & of_loop) != 0});
  }
  return cells;
}

}  // namespace hotlens::cli
