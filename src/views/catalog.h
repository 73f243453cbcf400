// The functions as the page knows them. In a comparison, one entry stands for a function of each
// run.
#pragma once

#include <optional>

#include "analysis/frame_keys.h"
#include "views/setup.h"

namespace hotlens::views {

class Catalog {
 public:
  // The texts are printable.
  struct Entry {
    std::string name;
    std::string module;
    uint32_t namesakes = 0;  // Earlier entries with the same name and module.

    // For the page's address, where it outlasts the process: the three fields, with tabs between.
    std::string id() const;
  };

  explicit Catalog(const Setup& setup);

  // The first keys are those of the roots of stacks.
  size_t size() const { return entries_.size(); }
  const Entry& operator[](Key key) const { return entries_[key]; }

  std::optional<Key> find(const std::string& id) const;
  Key require(const std::string& id) const;

  // Empty unless exactly one entry has the name.
  std::optional<Key> find_only(std::string_view name) const;

  // A function without samples has no entry. Its id has its address as the third field.
  struct Place {
    std::string module;
    std::string address;
  };
  static std::string id_at(std::string_view name, std::string_view module, uint64_t address);
  static std::optional<Place> place_in_id(std::string_view id);

  // By the key that a run's CallTree has for a function.
  std::span<const Key> keys_of_run(size_t run) const { return runs_[run].by_tree_key; }
  Key key_of(size_t run, FunctionId function) const { return runs_[run].by_function[function]; }

  // Its name, or its path where a single run has several of that name.
  const std::string& module_of(size_t run, CodeId code) const { return runs_[run].modules[code]; }

  // By the run's FunctionId.
  std::vector<bool> functions_of_key(size_t run, Key key) const;
  std::vector<bool> functions_in_module(size_t run, const std::string& module) const;

  // By key: whether the name holds the text.
  std::vector<bool> search(const std::string& text) const;

 private:
  struct RunKeys {
    std::vector<Key> by_tree_key;
    std::vector<Key> by_function;
    std::vector<std::string> modules;  // By CodeId.
    const Resolution* resolution = nullptr;
  };

  // key_of(tree key, label) gives the entry of a function.
  template <typename KeyOf>
  void add_run(const LoadedProfile& loaded, std::vector<std::string> modules,
               const FrameKeys& frames, KeyOf key_of);

  Key add(std::string_view name, std::string_view module);
  void add_matched(const Setup& setup);

  std::vector<Entry> entries_;
  HashMap<std::string, std::vector<Key>> keys_by_name_and_module_;
  std::vector<RunKeys> runs_;
};

// Letters of ASCII match in either case.
bool holds_text(const std::string& name, const std::string& text);

}  // namespace hotlens::views
