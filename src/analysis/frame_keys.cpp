#include "analysis/frame_keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "sources/origin_labels.h"

namespace hotlens {
namespace {

// Gives each frame its key, and adds a label for each new key.
class Grouper {
 public:
  Grouper(const Selection& selection, Grouping grouping, std::vector<Label>& labels)
      : resolution_(selection.resolution()),
        codes_(selection.profile().codes),
        grouping_(grouping),
        labels_(labels) {
    if (grouping == Grouping::function && holds_several_files(selection.profile().labels)) {
      group_across_builds();
    } else if (grouping == Grouping::function) {
      group_by_function();
    } else if (grouping == Grouping::name || grouping == Grouping::full_name) {
      group_by_name();
    } else if (grouping == Grouping::module) {
      group_by_module();
    }
  }

  Key key_of(const Frame& frame) {
    if (grouping_ == Grouping::line || grouping_ == Grouping::line_of_instance) {
      return key_of_line(frame);
    }
    return grouping_ == Grouping::file ? key_of_file(frame) : function_keys_[frame.function];
  }

  std::vector<Key> take_function_keys() { return std::move(function_keys_); }

 private:
  Key add(Label label) {
    labels_.push_back(std::move(label));
    return labels_.size() - 1;
  }

  void group_by_function() {
    for (FunctionId id = 0; id < resolution_.functions.size(); ++id) {
      const Function& function = resolution_.functions[id];
      function_keys_.push_back(add({function.name, id, function.code}));
    }
  }

  // Each file may bring its own build, kernel or JIT. Namesakes within one of those stay apart.
  void group_across_builds() {
    using Name = std::pair<std::string_view, std::string_view>;
    std::map<Name, std::vector<Key>> keys;
    std::map<std::pair<CodeId, std::string_view>, size_t> namesakes;

    for (FunctionId id = 0; id < resolution_.functions.size(); ++id) {
      const Function& function = resolution_.functions[id];
      const std::string_view name = function.is_named() ? function.linker_name : function.name;
      std::vector<Key>& known = keys[{codes_[function.code].name(), name}];

      const size_t index = namesakes[{function.code, name}]++;
      if (index == known.size()) {
        known.push_back(add({function.name, id, function.code}));
      }
      function_keys_.push_back(known[index]);
    }
  }

  void group_by_name() {
    std::vector<std::pair<std::string, FunctionId>> names;
    for (const Function& function : resolution_.functions) {
      names.emplace_back(grouping_ == Grouping::name ? function.name : function.full_name(),
                         names.size());
    }
    std::ranges::sort(names);

    function_keys_.resize(names.size());
    for (auto& [name, function] : names) {
      const bool is_new = labels_.size() == stack_end_count || labels_.back().name != name;
      function_keys_[function] = is_new ? add({std::move(name)}) : labels_.size() - 1;
    }
  }

  // A JIT's code is one module in all processes, as is the kernel with what it has generated.
  void group_by_module() {
    std::map<std::pair<std::string_view, std::string_view>, Key> keys;

    for (const Function& function : resolution_.functions) {
      const Code& code = codes_[function.code];
      const std::string_view path = code.name().starts_with('[') ? std::string_view() : code.path;

      const auto [found, is_new] = keys.try_emplace({code.name(), path}, labels_.size());
      if (is_new) {
        add({.name = std::string(code.name()), .code = function.code});
      }
      function_keys_.push_back(found->second);
    }
  }

  Key key_of_line(const Frame& frame) {
    const Function& function = resolution_.functions[frame.function];
    const FunctionId instance = grouping_ == Grouping::line ? 0 : frame.function;
    const auto [found, is_new] = line_keys_.try_emplace(
        {frame.line, frame.file, function.code, instance, function.name}, labels_.size());

    if (is_new) {
      const std::string_view file = file_name_of(resolution_.files[frame.file]);
      const std::string name =
          frame.file != unknown_file ? fmt::format("{}:{}", file, frame.line) : "[no line]";
      add({name, frame.function, function.code, frame.file, frame.line});
    }
    return found->second;
  }

  Key key_of_file(const Frame& frame) {
    const CodeId code = resolution_.functions[frame.function].code;
    const bool is_known = frame.file != unknown_file;
    const auto [found, is_new] =
        file_keys_.try_emplace(pair_key(frame.file, is_known ? 0 : code), labels_.size());

    if (is_new) {
      add(is_known ? Label{.name = resolution_.files[frame.file], .file = frame.file}
                   : Label{.name = fmt::format("[no file: {}]", codes_[code].name())});
    }
    return found->second;
  }

  const Resolution& resolution_;
  const std::vector<Code>& codes_;
  Grouping grouping_;
  std::vector<Label>& labels_;

  std::vector<Key> function_keys_;
  std::map<std::tuple<uint32_t, SourceFileId, CodeId, FunctionId, std::string_view>, Key>
      line_keys_;
  HashMap<uint64_t, Key> file_keys_;
};

}  // namespace

std::optional<Grouping> grouping_called(std::string_view word) {
  static const std::map<std::string_view, Grouping> groupings = {{"function", Grouping::function},
                                                                 {"line", Grouping::line},
                                                                 {"file", Grouping::file},
                                                                 {"module", Grouping::module}};

  const auto found = groupings.find(word);
  return found != groupings.end() ? std::optional(found->second) : std::nullopt;
}

std::string name_of_root(StackId root) {
  const StackEnd end = StackTree::end_of_root(root);
  return end == StackEnd::complete ? "[root]" : fmt::format("[incomplete: {}]", describe(end));
}

FrameKeys::FrameKeys(const Selection& selection, Grouping grouping) {
  for (StackId root = 0; root < stack_end_count; ++root) {
    labels_.push_back({name_of_root(root)});
  }

  Grouper grouper(selection, grouping, labels_);
  for (LocationId location = 0; location < selection.profile().locations.size(); ++location) {
    for (const Frame& frame : selection.frames_of(location)) {
      if (!selection.is_folded(frame.function)) {
        keys_.push_back(grouper.key_of(frame));
      }
    }
    starts_.push_back(keys_.size());
  }
  function_keys_ = grouper.take_function_keys();
}

}  // namespace hotlens
