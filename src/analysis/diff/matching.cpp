#include "analysis/diff/matching.h"

#include <algorithm>

#include "analysis/diff/module_matching.h"
#include "analysis/diff/stable_name.h"
#include "analysis/flat_tables.h"
#include "sources/code_builder.h"
#include "support/error.h"

namespace hotlens::diff {
namespace {

// One function, module, file or label value of one run.
struct Candidate {
  Subject subject;
  std::vector<std::string> names;  // For the pairing. The subject's name if there are none.
  std::optional<uint32_t> id;
};

class RowBuilder {
 public:
  Pairing::Item add(const Run& run, size_t index, Candidate candidate) {
    if (candidate.names.empty()) {
      candidate.names = {candidate.subject.name};
    }

    const Pairing::Item item = pairing_.add(run.side, std::move(candidate.names));
    if (item == subjects_.size()) {
      subjects_.push_back(std::move(candidate.subject));
    }
    if (candidate.id) {
      subjects_[item].members.push_back({static_cast<uint32_t>(index), *candidate.id});
    }
    return item;
  }

  // `runs` hold the items that add() gave. A paired item's own row stays without samples.
  Matching finish(std::vector<RunRows> runs) {
    pairing_.pair_the_rest();

    for (Pairing::Item item = 0; item < subjects_.size(); ++item) {
      if (const Pairing::Item leader = pairing_.leader(item); leader != item) {
        std::vector<Subject::Member>& members = subjects_[leader].members;
        members.insert(members.begin(), subjects_[item].members.begin(),
                       subjects_[item].members.end());
      }
    }
    for (RunRows& run : runs) {
      for (uint32_t& row : run.rows) {
        row = pairing_.leader(row);
      }
    }
    return {std::move(subjects_), std::move(runs)};
  }

 private:
  Pairing pairing_;
  std::vector<Subject> subjects_;
};

// Folded stacks give each frame a name and nothing else.
bool has_only_names(const Run& run) {
  const std::vector<CodeId> codes = run.profile().used_codes();
  return std::ranges::all_of(codes, [&](CodeId id) {
    const Code& code = run.profile().codes[id];
    return code.kind == CodeKind::named && code.path == unknown_name;
  });
}

// A checkout may lie elsewhere, so ever shorter ends of a path stand in for it.
std::vector<std::string> path_endings(std::string_view path) {
  constexpr size_t most_parts = 4;
  std::vector<std::string> endings;

  size_t slash = path.size();
  while (endings.size() < most_parts) {
    slash = slash != std::string_view::npos && slash != 0 ? path.rfind('/', slash - 1)
                                                          : std::string_view::npos;
    endings.emplace_back(path.substr(slash + 1));
  }

  endings.emplace_back(path);
  std::ranges::reverse(endings);
  return endings;
}

class FrameDescriber {
 public:
  FrameDescriber(std::span<const Run> runs, Grouping grouping)
      : runs_(runs),
        grouping_(grouping),
        modules_(runs),
        goes_by_name_alone_(std::ranges::any_of(runs, has_only_names)) {}

  Candidate describe(size_t run, const Label& label) const {
    if (grouping_ == Grouping::function && label.function) {
      return describe_function(run, *label.function);
    }
    if (grouping_ == Grouping::module && label.code) {
      return {{modules_.name_of(run, *label.code)}, {}, label.code};
    }
    if (label.file != unknown_file) {
      return {{label.name}, path_endings(label.name), label.file};
    }
    return {{label.name}};
  }

 private:
  Candidate describe_function(size_t run, FunctionId id) const {
    const Function& function = runs_[run].selection->resolution().functions[id];
    const std::string& module = modules_.name_of(run, function.code);

    // An offset in one build says nothing about another, and folded stacks name no build.
    const size_t offset = function.is_named() ? std::string::npos : function.name.rfind("+0x");
    if (offset != std::string::npos &&
        (goes_by_name_alone_ || !modules_.is_one_build(run, function.code))) {
      const std::string name = fmt::format(
          "[unnamed in {}]", goes_by_name_alone_ ? function.name.substr(0, offset) : module);
      return {{name, name, module}, {}, id};
    }

    const std::string name = stable_name(function.name);
    if (goes_by_name_alone_) {
      return {{name, name}, {}, id};
    }

    // The short name finds a function whose parameters have changed.
    const std::string full_name = stable_name(function.full_name());
    return {{name, full_name, module}, {module + '\0' + full_name, module + '\0' + name}, id};
  }

  std::span<const Run> runs_;
  Grouping grouping_;
  ModuleMatching modules_;
  bool goes_by_name_alone_;
};

Matching match_frames(std::span<const Run> runs, Grouping grouping) {
  const FrameDescriber describer(runs, grouping);
  RowBuilder builder;
  std::vector<RunRows> all(runs.size());

  for (size_t run = 0; run < runs.size(); ++run) {
    for (const Label& label : all[run].frames.emplace(*runs[run].selection, grouping).labels()) {
      all[run].rows.push_back(builder.add(runs[run], run, describer.describe(run, label)));
    }
  }
  return builder.finish(std::move(all));
}

Matching match_labels(std::span<const Run> runs, std::string_view key) {
  const auto has_key = [key](const Run& run) {
    return std::ranges::binary_search(run.profile().labels.keys(), key);
  };
  if (std::ranges::none_of(runs, has_key)) {
    require_label(runs.back().profile(), key);
  }

  RowBuilder builder;
  std::vector<RunRows> all(runs.size());

  for (size_t run = 0; run < runs.size(); ++run) {
    const LabelTable& labels = runs[run].profile().labels;
    HashMap<LabelId, uint32_t> rows = {
        {absent_label, builder.add(runs[run], run, {{fmt::format("[no {}]", key)}})}};

    for (const LabelId label : labels.find_in_each_set(key)) {
      if (!rows.contains(label)) {
        rows[label] = builder.add(runs[run], run, {{labels[label].value}, {}, label});
      }
      all[run].rows.push_back(rows[label]);
    }
  }
  return builder.finish(std::move(all));
}

}  // namespace

void check_comparable_field(std::string_view by) {
  if (by != "function" && by != "module" && by != "file" && !by.starts_with(label_prefix)) {
    throw Error::usage("--by {}: expected function, module, file or label:KEY", by);
  }
}

Matching match_rows(std::span<const Run> runs, std::string_view by) {
  check_comparable_field(by);

  if (by.starts_with(label_prefix)) {
    return match_labels(runs, by.substr(label_prefix.size()));
  }
  if (by == "function") {
    return match_frames(runs, Grouping::function);
  }
  return match_frames(runs, by == "module" ? Grouping::module : Grouping::file);
}

}  // namespace hotlens::diff
