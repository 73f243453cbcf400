#include "exchange/folded.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/call_tree.h"
#include "support/terminal.h"

namespace hotlens {
namespace {

// The format has no escapes, and Rust's array types hold its separator.
std::string frame_text(const Label& label) {
  std::string text = printable(label.name);
  std::ranges::replace(text, ';', ':');
  return text + ';';
}

}  // namespace

void write_folded(const Selection& selection, const FoldedOptions& options, Output& output) {
  const CallTree tree(selection, options.has_full_names ? Grouping::full_name : Grouping::name);
  const bool counts_weights =
      options.counts_weights || selection.measures().front().is_measured_by_weight;

  std::vector<std::string> texts;
  std::ranges::transform(tree.labels(), std::back_inserter(texts), frame_text);

  // Whole stacks start at their entry. The root shows only if all their frames were folded away.
  const std::string bare_root = std::exchange(texts[CallTree::complete_root], "");
  std::string path;

  const auto enter = [&](CallTree::Node node) {
    path += texts[tree.key(node)];

    const Cost& cost = tree.self_costs(node).front();
    if (cost.samples != 0) {
      const std::string_view frames = path.empty() ? bare_root : path;
      // An empty first frame keeps the line from being a comment.
      output.write(frames.starts_with('#') || frames.starts_with("//") ? ";" : "");
      output.write(frames.substr(0, frames.size() - 1));
      output.print(" {}\n", counts_weights ? cost.weight : cost.samples);
    }
  };
  const auto leave = [&](CallTree::Node node) {
    path.resize(path.size() - texts[tree.key(node)].size());
  };

  for (CallTree::Node root = 0; root < stack_end_count; ++root) {
    tree.walk(root, enter, leave);
  }
}

}  // namespace hotlens
