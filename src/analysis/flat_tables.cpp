#include "analysis/flat_tables.h"

#include <fmt/core.h>

#include "analysis/tier_table.h"
#include "analysis/tree_sums.h"

namespace hotlens {
namespace {

using Node = CallTree::Node;
using MaybeKey = std::optional<Key>;

template <typename KeyOf>
CostMatrix totals_by(const CallTree& tree, KeyOf key_of) {
  return sum_totals(tree, tree.labels().size(), [&](Node node, auto use) {
    if (const MaybeKey key = key_of(node)) {
      use(*key);
    }
  });
}

template <typename KeyOf>
CostMatrix self_costs_by(const CallTree& tree, KeyOf key_of) {
  CostMatrix self(tree.labels().size(), tree.measure_count());

  for (Node node = 0; node < tree.size(); ++node) {
    if (const MaybeKey key = tree.has_self_costs(node) ? key_of(node) : MaybeKey()) {
      self.add(*key, tree.self_costs(node));
    }
  }
  return self;
}

bool is_chosen(const CallTree& tree, Node node, const std::vector<bool>& chosen) {
  const auto& function = tree.labels()[tree.key(node)].function;
  return function && chosen[*function];
}

template <typename KeyOf>
CostTable neighbour_table(const CallTree& tree, KeyOf key_of) {
  const CostMatrix totals = totals_by(tree, key_of);

  CostTable table = make_sorted_table(tree.labels(), totals, totals, SortOrder::total);
  table.has_self = false;
  return table;
}

template <typename KeyOfSample>
CostTable sample_table(const Selection& selection, std::vector<Label> labels, KeyOfSample key_of) {
  CostMatrix costs(labels.size(), selection.measures().size());
  selection.for_each_sample(
      [&](size_t sample, size_t measure, Cost cost) { costs.at(key_of(sample), measure) += cost; });

  CostTable table = make_sorted_table(std::move(labels), costs, costs, SortOrder::self);
  table.has_total = false;
  return table;
}

std::string name_or_unknown(const std::string& name) {
  return name.empty() ? "[unknown]" : name;
}

}  // namespace

CostTable flat_table(const CallTree& tree, SortOrder order) {
  // A root has samples of its own only if all their frames were folded away.
  const auto key_of = [&](Node node) {
    const bool is_bare_root = tree.is_root(node) && !tree.has_self_costs(node);
    return is_bare_root ? MaybeKey() : tree.key(node);
  };

  return make_sorted_table(tree.labels(), self_costs_by(tree, key_of), totals_by(tree, key_of),
                           order);
}

CostTable callers_table(const CallTree& tree, const std::vector<bool>& chosen) {
  return neighbour_table(tree, [&](Node node) {
    return is_chosen(tree, node, chosen) ? tree.key(tree.parent(node)) : MaybeKey();
  });
}

CostTable callees_table(const CallTree& tree, const std::vector<bool>& chosen) {
  return neighbour_table(tree, [&](Node node) {
    return !tree.is_root(node) && is_chosen(tree, tree.parent(node), chosen) ? tree.key(node)
                                                                             : MaybeKey();
  });
}

CostTable combined_table(const CallTree& tree, const std::vector<bool>& chosen) {
  std::vector<Label> matches;
  for (const Label& label : tree.labels()) {
    if (label.function && chosen[*label.function]) {
      matches.push_back(label);
    }
  }

  if (matches.size() > 1) {
    matches = {{fmt::format("{} and {} more", matches.front().name, matches.size() - 1)}};
  }

  const auto key_of = [&](Node node) { return is_chosen(tree, node, chosen) ? 0 : MaybeKey(); };
  return make_sorted_table(matches, self_costs_by(tree, key_of), totals_by(tree, key_of),
                           SortOrder::total);
}

CostTable thread_table(const Selection& selection) {
  const Profile& profile = selection.profile();

  std::vector<Label> labels;
  for (const Thread& thread : profile.threads) {
    labels.push_back({.name = name_or_unknown(thread.name),
                      .pid = profile.processes[thread.process].pid,
                      .tid = thread.tid});
  }
  return sample_table(selection, std::move(labels),
                      [&](size_t sample) { return profile.samples.thread[sample]; });
}

CostTable process_table(const Selection& selection) {
  const Profile& profile = selection.profile();

  std::vector<Label> labels;
  for (const Process& process : profile.processes) {
    labels.push_back({.name = name_or_unknown(process.name), .pid = process.pid});
  }
  return sample_table(selection, std::move(labels), [&](size_t sample) {
    return profile.threads[profile.samples.thread[sample]].process;
  });
}

CostTable cpu_table(const Selection& selection) {
  const Profile& profile = selection.profile();
  require_cpus(profile);

  std::vector<Label> labels;
  HashMap<int32_t, Key> keys;
  for (const int32_t cpu : profile.samples.cpu) {
    if (keys.try_emplace(cpu, labels.size()).second) {
      labels.push_back(cpu >= 0 ? Label{.name = fmt::format("CPU {}", cpu), .cpu = cpu}
                                : Label{"[unknown]"});
    }
  }
  return sample_table(selection, std::move(labels),
                      [&](size_t sample) { return keys.at(profile.samples.cpu[sample]); });
}

CostTable label_table(const Selection& selection, std::string_view key) {
  const Profile& profile = selection.profile();
  require_label(profile, key);

  std::vector<Label> labels = {{fmt::format("[no {}]", key)}};
  HashMap<LabelId, Key> keys = {{absent_label, 0}};
  std::vector<Key> key_of_set;

  for (const LabelId label : profile.labels.find_in_each_set(key)) {
    const auto [found, is_new] = keys.try_emplace(label, labels.size());
    if (is_new) {
      labels.push_back({profile.labels[label].value});
    }
    key_of_set.push_back(found->second);
  }
  return sample_table(selection, std::move(labels),
                      [&](size_t sample) { return key_of_set[profile.samples.labels(sample)]; });
}

bool is_sample_field(std::string_view field) {
  return field == "thread" || field == "process" || field == "cpu" || field == "tier" ||
         field.starts_with(label_prefix);
}

CostTable field_table(const Selection& selection, std::string_view field) {
  if (field.starts_with(label_prefix)) {
    return label_table(selection, field.substr(label_prefix.size()));
  }
  if (field == "tier") {
    return tier_table(selection);
  }
  if (field == "thread") {
    return thread_table(selection);
  }
  return field == "process" ? process_table(selection) : cpu_table(selection);
}

}  // namespace hotlens
