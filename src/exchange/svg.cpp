#include "exchange/svg.h"

#include <algorithm>
#include <numeric>

#include "analysis/flame.h"
#include "analysis/units.h"
#include "support/terminal.h"
#include "support/text.h"

namespace hotlens {
namespace {

// In pixels.
constexpr double picture_width = 1200;
constexpr double margin = 10;
constexpr double graph_width = picture_width - 2 * margin;
constexpr double heading_height = 34;
constexpr double row_height = 17;
constexpr double letter_width = 7.3;
constexpr double narrowest_box = 0.1;

constexpr size_t most_boxes = 50'000;

// Printable text has none of the characters that XML forbids.
std::string escape(std::string_view printable_text) {
  std::string escaped;

  for (const char letter : printable_text) {
    const bool is_markup = std::string_view("<>&\"").find(letter) != std::string_view::npos;
    escaped += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

struct Place {
  double left = 0;
  double width = 0;
  uint32_t depth = 0;
};

// Siblings stand in the order of their names.
std::vector<Place> lay_out(const Flame& flame, const std::vector<Label>& labels) {
  std::vector<uint32_t> order(flame.boxes.size() - 1);
  std::iota(order.begin(), order.end(), 1);
  std::ranges::stable_sort(order, {}, [&](uint32_t box) {
    return std::tie(flame.boxes[box].parent, labels[flame.boxes[box].key].name);
  });

  std::vector<Place> places(flame.boxes.size(), {margin, graph_width});
  std::vector<double> filled(flame.boxes.size());
  for (const uint32_t box : order) {
    const uint32_t parent = flame.boxes[box].parent;
    const double width = flame.total[box].front().share_of(flame.total[0].front()) * graph_width;

    places[box] = {places[parent].left + filled[parent], width, places[parent].depth + 1};
    filled[parent] += width;
  }
  return places;
}

std::string describe_cost(Cost cost, const Measure& measure) {
  return fmt::format("{}, {}, {}", format_share(cost.share_of(measure.total)),
                     format_weight(cost.weight, measure.unit), count_of(cost.samples, "sample"));
}

void write_box(const std::string& name, const std::string& cost, FrameKind kind, Place place,
               double top, Output& output) {
  const FrameKindLook& look = frame_kind_looks[static_cast<size_t>(kind)];

  output.print("<g><title>{} ({})</title>", escape(name), cost);
  output.print(
      R"svg(<rect x="{:.2f}" y="{}" width="{:.2f}" height="{}" fill="hsl({},{}%,{}%)"/>)svg",
      place.left, top, place.width, row_height - 1, look.hue, look.saturation, look.lightness);

  if (const auto letters = static_cast<size_t>(place.width / letter_width); letters > 3) {
    output.print(R"(<text x="{:.2f}" y="{}">{}</text>)", place.left + 3, top + row_height - 5,
                 escape(shorten_to_width(name, letters - 1)));
  }
  output.write("</g>\n");
}

}  // namespace

void write_svg(const Selection& selection, Output& output) {
  const CallPaths paths(selection.loaded(), Grouping::function);
  const CallTree tree(selection, paths);
  const Flame flame = grow_flame(
      Forest::of(tree), {.most_boxes = most_boxes, .least_share = narrowest_box / graph_width});

  const std::vector<Place> places = lay_out(flame, tree.labels());
  const uint32_t rows = std::ranges::max(places, {}, &Place::depth).depth + 1;
  const double height = heading_height + rows * row_height + margin;
  const Measure& measure = selection.measures().front();

  output.print(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" )"
               R"(viewBox="0 0 {0} {1}" font-family="monospace" font-size="12">)"
               "\n",
               picture_width, height);
  output.write(
      "<style>rect{stroke:#fff;stroke-width:.3}g:hover rect{stroke:#000;stroke-width:1}</style>\n"
      "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
  output.print("<text x=\"{}\" y=\"22\" font-size=\"15\">{}</text>\n", margin,
               escape(printable(selection.profile().metadata.file_name + ": " + measure.name)));

  for (uint32_t box = 0; box < flame.boxes.size(); ++box) {
    const std::string name = box == 0 ? "all" : printable(tree.labels()[flame.boxes[box].key].name);
    const double top = height - margin - (places[box].depth + 1) * row_height;

    write_box(name, describe_cost(flame.total[box].front(), measure), flame.boxes[box].kind,
              places[box], top, output);
  }
  output.write("</svg>\n");
}

}  // namespace hotlens
