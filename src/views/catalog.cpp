#include "views/catalog.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <set>

#include "analysis/diff/matching.h"
#include "sources/origin_labels.h"
#include "support/error.h"
#include "support/terminal.h"
#include "support/text.h"

namespace hotlens::views {
namespace {

constexpr Key no_key = UINT32_MAX;

std::vector<std::string> name_modules(const Profile& profile) {
  std::vector<std::string> names;
  for (const Code& code : profile.codes) {
    names.push_back(printable(code.name()));
  }
  return names;
}

// As in the table of modules, a name in brackets stands for one module whatever the path.
std::vector<std::string> name_modules_apart(const Profile& profile) {
  const std::vector<CodeId> used = profile.used_codes();
  std::map<std::string_view, std::set<std::string_view>> paths_by_name;
  for (const CodeId code : used) {
    paths_by_name[profile.codes[code].name()].insert(profile.codes[code].path);
  }

  std::vector<std::string> names = name_modules(profile);
  for (const CodeId code : used) {
    const std::string_view name = profile.codes[code].name();
    if (!name.starts_with('[') && paths_by_name[name].size() > 1) {
      names[code] = printable(profile.codes[code].path);
    }
  }
  return names;
}

}  // namespace

std::string Catalog::Entry::id() const {
  const std::string id = name + '\t' + module;
  return namesakes == 0 ? id : fmt::format("{}\t{}", id, namesakes);
}

template <typename KeyOf>
void Catalog::add_run(const LoadedProfile& loaded, std::vector<std::string> modules,
                      const FrameKeys& frames, KeyOf key_of) {
  RunKeys& keys =
      runs_.emplace_back(RunKeys{.modules = std::move(modules), .resolution = &loaded.resolution});

  for (Key key = 0; key < frames.labels().size(); ++key) {
    keys.by_tree_key.push_back(key < stack_end_count ? key : key_of(key, frames.labels()[key]));
  }
  for (FunctionId function = 0; function < loaded.resolution.functions.size(); ++function) {
    keys.by_function.push_back(keys.by_tree_key[frames.key_of_function(function)]);
  }
}

Catalog::Catalog(const Setup& setup) {
  for (StackId root = 0; root < stack_end_count; ++root) {
    add(name_of_root(root), "");
  }

  if (setup.is_comparison()) {
    add_matched(setup);
    return;
  }

  // Across files, one entry stands for a function in all modules of a name.
  const LoadedProfile& loaded = setup.first();
  const bool joins_modules = holds_several_files(loaded.profile.labels);
  const FrameKeys frames(Selection(loaded, {}, {}), Grouping::function);

  add_run(loaded, name_modules_apart(loaded.profile), frames, [&](Key, const Label& label) {
    const std::string_view module = module_of(0, *label.code);
    return add(label.name, joins_modules ? loaded.profile.codes[*label.code].name() : module);
  });
}

void Catalog::add_matched(const Setup& setup) {
  std::deque<Selection> selections;
  std::vector<diff::Run> runs;
  for (const ViewedRun& run : setup.runs) {
    std::vector<Measure> measures = choose_measures(run.loaded->profile, {});
    runs.push_back({run.side, &selections.emplace_back(*run.loaded, measures, Filter())});
  }

  const diff::Matching matching = diff::match_rows(runs, "function");
  std::vector<Key> key_of_row(matching.subjects.size(), no_key);

  for (size_t run = 0; run < runs.size(); ++run) {
    const LoadedProfile& loaded = *setup.runs[run].loaded;
    const FrameKeys& frames = *matching.runs[run].frames;

    add_run(loaded, name_modules(loaded.profile), frames, [&](Key tree_key, const Label& label) {
      const uint32_t row = matching.runs[run].rows[tree_key];
      const diff::Subject& subject = matching.subjects[row];

      // Functions that are matched by their names alone have no module there.
      if (key_of_row[row] == no_key) {
        const std::string_view own_module = loaded.profile.codes[*label.code].name();
        key_of_row[row] = add(subject.name, subject.module.empty() ? own_module : subject.module);
      }
      return key_of_row[row];
    });
  }
}

Key Catalog::add(std::string_view name, std::string_view module) {
  Entry entry = {printable(name), printable(module)};
  std::vector<Key>& namesakes = keys_by_name_and_module_[entry.id()];

  entry.namesakes = namesakes.size();
  namesakes.push_back(entries_.size());
  entries_.push_back(std::move(entry));
  return namesakes.back();
}

std::optional<Key> Catalog::find(const std::string& id) const {
  const size_t second_tab = id.find('\t', id.find('\t') + 1);
  const auto index = second_tab != std::string::npos
                         ? parse_integer<uint32_t>(std::string_view(id).substr(second_tab + 1))
                         : 0;

  const auto found = keys_by_name_and_module_.find(id.substr(0, second_tab));
  if (found == keys_by_name_and_module_.end() || !index || *index >= found->second.size()) {
    return std::nullopt;
  }
  return found->second[*index];
}

Key Catalog::require(const std::string& id) const {
  const std::optional<Key> key = find(id);
  if (!key) {
    throw Error::usage("no sampled function is called {}", id.substr(0, id.find('\t')));
  }
  return *key;
}

std::optional<Key> Catalog::find_only(std::string_view name) const {
  if (std::ranges::count(entries_, name, &Entry::name) != 1) {
    return std::nullopt;
  }
  return std::ranges::find(entries_, name, &Entry::name) - entries_.begin();
}

std::string Catalog::id_at(std::string_view name, std::string_view module, uint64_t address) {
  return fmt::format("{}\t{}\t{:#x}", name, module, address);
}

std::optional<Catalog::Place> Catalog::place_in_id(std::string_view id) {
  take_until(id, '\t');
  const std::string module(take_until(id, '\t'));
  return id.starts_with("0x") ? std::optional(Place{module, std::string(id)}) : std::nullopt;
}

std::vector<bool> Catalog::functions_of_key(size_t run, Key key) const {
  std::vector<bool> has_key;
  for (const Key own : runs_[run].by_function) {
    has_key.push_back(own == key);
  }
  return has_key;
}

std::vector<bool> Catalog::functions_in_module(size_t run, const std::string& module) const {
  const std::vector<Function>& functions = runs_[run].resolution->functions;
  std::vector<bool> is_inside(functions.size());

  for (FunctionId function = 0; function < functions.size(); ++function) {
    is_inside[function] = entries_[key_of(run, function)].module == module ||
                          (runs_.size() == 1 && module_of(run, functions[function].code) == module);
  }
  return is_inside;
}

std::vector<bool> Catalog::search(const std::string& text) const {
  std::vector<bool> found(size());

  // The root of whole stacks is not a frame.
  for (Key key = 1; key < size(); ++key) {
    found[key] = holds_text(entries_[key].name, text);
  }
  return found;
}

bool holds_text(const std::string& name, const std::string& text) {
  return strcasestr(name.c_str(), text.c_str()) != nullptr;
}

}  // namespace hotlens::views
