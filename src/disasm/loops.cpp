// One depth-first search, which also copes with loops that have several entries: Wei, Mao, Zou and
// Chen, "A New Algorithm for Identifying Loops in Decompilation" (SAS 2007).
#include "disasm/loops.h"

#include <algorithm>

namespace hotlens {
namespace {

using Node = FlowGraph::Node;
constexpr Node no_node = UINT32_MAX;

struct NodeState {
  Node header = no_node;  // Of the innermost loop around it. For a header, of the next one out.
  uint32_t position = 0;  // On the path of the search, from one. Zero while it is not on it.
  bool is_visited = false;
  bool is_header = false;
};

class HeaderSearch {
 public:
  explicit HeaderSearch(const FlowGraph& graph) : graph_(graph), nodes_(graph.size()) {}

  // Landing pads are reached from no entry, and may hold loops too.
  std::vector<NodeState> run(Node entry) {
    search_from(entry);
    for (Node node = 0; node < graph_.instruction_count(); ++node) {
      search_from(node);
    }
    return std::move(nodes_);
  }

 private:
  struct Step {
    Node node;
    std::span<const Node> unvisited;
  };

  void search_from(Node root) {
    if (!nodes_[root].is_visited) {
      enter(root);
    }

    while (!path_.empty()) {
      Step& step = path_.back();
      if (step.unvisited.empty()) {
        leave();
        continue;
      }

      const Node next = step.unvisited.front();
      step.unvisited = step.unvisited.subspan(1);
      follow_edge(step.node, next);
    }
  }

  void enter(Node node) {
    path_.push_back({node, graph_.successors(node)});
    nodes_[node].is_visited = true;
    nodes_[node].position = path_.size();
  }

  void leave() {
    NodeState& state = nodes_[path_.back().node];
    state.position = 0;
    path_.pop_back();

    if (!path_.empty()) {
      put_in_loop(path_.back().node, state.header);
    }
  }

  void follow_edge(Node from, Node to) {
    if (!nodes_[to].is_visited) {
      enter(to);
      return;
    }

    // The edge closes a loop, or else leads into those of its target that are still open.
    nodes_[to].is_header |= nodes_[to].position != 0;
    Node header = to;
    while (header != no_node && nodes_[header].position == 0) {
      header = nodes_[header].header;
    }
    put_in_loop(from, header);
  }

  // Weaves the header into the node's chain of headers, which goes from the inside out.
  void put_in_loop(Node node, Node header) {
    while (header != no_node && header != node) {
      Node& current = nodes_[node].header;
      if (current == no_node || nodes_[current].position < nodes_[header].position) {
        std::swap(current, header);
      }
      node = current;
    }
  }

  const FlowGraph& graph_;
  std::vector<NodeState> nodes_;
  std::vector<Step> path_;
};

}  // namespace

LoopForest find_loops(const FlowGraph& graph, Node entry) {
  LoopForest forest;
  if (graph.instruction_count() == 0) {
    return forest;
  }

  const std::vector<NodeState> nodes = HeaderSearch(graph).run(entry);
  std::vector<LoopId> loop_of_header(nodes.size(), no_loop);
  std::vector<Node> headers;

  for (Node node = 0; node < graph.instruction_count(); ++node) {
    headers.clear();
    for (Node header = nodes[node].is_header ? node : nodes[node].header; header != no_node;
         header = nodes[header].header) {
      headers.push_back(header);
    }
    std::ranges::reverse(headers);

    LoopId outer = no_loop;
    for (uint32_t depth = 1; depth <= headers.size(); ++depth) {
      LoopId& loop = loop_of_header[headers[depth - 1]];
      if (loop == no_loop) {
        loop = forest.loops.size();
        forest.loops.push_back({.parent = outer, .depth = depth, .first = node});
      }

      forest.loops[loop].last = node;
      ++forest.loops[loop].size;
      outer = loop;
    }
    forest.innermost.push_back(outer);
  }
  return forest;
}

}  // namespace hotlens
