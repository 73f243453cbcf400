// The answers for flame graphs, trees and callers.
#include "analysis/flame.h"
#include "analysis/neighbourhood.h"
#include "views/routes.h"

namespace hotlens::views {
namespace {

constexpr uint64_t default_boxes = 10'000;
constexpr uint64_t most_boxes = 200'000;

// A box that is narrower than a pixel on a wide screen is not seen.
constexpr double least_flame_share = 1.0 / 2500;

constexpr size_t most_calls = 2000;

FlameOptions flame_options(const Stage& stage, const Scene& scene, const Query& query) {
  const bool is_tree = query.flag("tree");
  FlameOptions options = {
      .direction =
          query.text("direction") == "bottom-up" ? Direction::bottom_up : Direction::top_down,
      .path = query.numbers("path", stage.catalog().size()),
      .most_boxes = query.number_or("boxes", default_boxes, most_boxes),
      .least_share = is_tree || query.flag("fine") ? 0 : least_flame_share,
      .sizing_columns = is_tree || scene.is_comparison() ? scene.columns().size() : 1};

  if (const std::string text = query.text("search"); !text.empty()) {
    options.sought = stage.catalog().search(text);
  }
  return options;
}

// Samples and weights by turns, a row after the other. Nested lists would take longer to send.
std::vector<uint64_t> flatten(const CostMatrix& costs, size_t rows) {
  std::vector<uint64_t> numbers;

  for (size_t row = 0; row < rows; ++row) {
    for (const Cost cost : costs[row]) {
      numbers.insert(numbers.end(), {cost.samples, cost.weight});
    }
  }
  return numbers;
}

Json describe_calls(std::span<const Neighbourhood::Call> calls, FunctionList& functions) {
  Json near = Json::array();
  Json far = Json::array();
  size_t near_count = 0;

  for (const Neighbourhood::Call& call : calls) {
    near_count += call.far ? 0 : 1;
    Json& list = call.far ? far : near;
    if (list.size() == most_calls) {
      continue;
    }

    list.push_back(
        {{"near", functions.index_of(call.near)}, {"total", describe_costs(call.total)}});
    if (call.far) {
      list.back()["far"] = functions.index_of(*call.far);
    }
  }
  return {{"near", std::move(near)}, {"far", std::move(far)}, {"nearCount", near_count}};
}

}  // namespace

Json answer_flame(const Stage& stage, const Query& query) {
  const auto scene = stage.scene(query);
  const Flame flame = grow_flame(scene->forest(), flame_options(stage, *scene, query));

  FunctionList functions(stage.catalog());
  std::vector<uint32_t> boxes;
  for (const Flame::Box& box : flame.boxes) {
    boxes.insert(boxes.end(), {box.parent, functions.index_of(box.key),
                               static_cast<uint32_t>(box.kind), box.lacks_children ? 1U : 0U});
  }

  return {{"columns", describe_columns(*scene)},
          {"functions", functions.take()},
          {"boxes", boxes},
          {"self", flatten(flame.self, flame.boxes.size())},
          {"total", flatten(flame.total, flame.boxes.size())},
          {"zoomed", flame.zoomed}};
}

Json answer_matches(const Stage& stage, const Query& query) {
  const auto scene = stage.scene(query);
  const std::vector<bool> sought = stage.catalog().search(query.text("search"));

  return {{"columns", describe_columns(*scene)},
          {"total", describe_costs(cost_of_matches(scene->forest(), sought))},
          {"isExact", true}};
}

Json answer_calls(const Stage& stage, const Query& query) {
  const auto scene = stage.scene(query);
  const Key centre = stage.catalog().require(query.text("function"));
  const Neighbourhood found = find_neighbourhood(scene->forest(), centre);

  FunctionList functions(stage.catalog());
  Json answer = {{"columns", describe_columns(*scene)},
                 {"centre", describe_function(stage.catalog(), centre)},
                 {"self", describe_costs(found.self)},
                 {"total", describe_costs(found.total)},
                 {"callers", describe_calls(found.callers, functions)},
                 {"callees", describe_calls(found.callees, functions)}};
  answer["functions"] = functions.take();
  return answer;
}

}  // namespace hotlens::views
