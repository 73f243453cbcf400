#include "analysis/name_match.h"

#include <fnmatch.h>

#include <algorithm>

#include "core/demangle.h"
#include "support/error.h"

namespace hotlens {
namespace {

bool ends_with_name(std::string_view qualified, std::string_view name) {
  if (!qualified.ends_with(name)) {
    return false;
  }

  const std::string_view scopes = qualified.substr(0, qualified.size() - name.size());
  return scopes.empty() || scopes.ends_with("::") || scopes.ends_with('.');
}

// Without what the language adds: `f<int>`, Rust's `f::<i32>`, Go's `f[...]`, V8's `JS:*f
// app.js:1`.
std::string bare_name(std::string_view name) {
  if (name.starts_with("JS:")) {
    name.remove_prefix(std::min(name.find_first_not_of("~^+*'", 3), name.size()));
    return std::string(name.substr(0, name.find(' ')));
  }

  std::string bare = without_template_arguments(name);
  for (const std::string_view rest : {"::", "[...]"}) {
    bare.resize(bare.size() - (bare.ends_with(rest) ? rest.size() : 0));
  }
  return bare;
}

template <typename Item, typename Predicate>
bool mark(std::span<const Item> items, std::vector<bool>& marks, Predicate predicate) {
  for (size_t index = 0; index < items.size(); ++index) {
    marks[index] = predicate(items[index]);
  }
  return std::find(marks.begin(), marks.end(), true) != marks.end();
}

}  // namespace

std::string without_template_arguments(std::string_view name) {
  std::string bare;
  unsigned depth = 0;

  for (const char letter : name) {
    const bool opens = letter == '<' && !bare.empty() && !bare.ends_with("operator") &&
                       !bare.ends_with("operator<");
    depth += opens ? 1 : 0;
    bare += depth == 0 ? std::string(1, letter) : "";
    depth -= letter == '>' && depth != 0 ? 1 : 0;
  }
  return bare;
}

bool matches_pattern(const std::string& pattern, const std::string& text) {
  return pattern == text || fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

std::vector<bool> match_functions(std::span<const Function> functions, const std::string& pattern) {
  // Demangling every name in full is slow, and only these letters can call for it.
  const bool may_be_full = pattern.find_first_of("(<[:") != std::string::npos;

  const auto has_name = [&](const Function& function) {
    return function.name == pattern || function.linker_name == pattern ||
           (may_be_full && (function.full_name() == pattern ||
                            demangle(function.linker_name, NameDetail::qualified) == pattern));
  };
  const auto has_bare_name = [&](const Function& function) {
    return ends_with_name(function.name, pattern) ||
           ends_with_name(bare_name(function.name), pattern);
  };
  const auto fits_pattern = [&](const Function& function) {
    return matches_pattern(pattern, function.name) ||
           matches_pattern(pattern, function.linker_name);
  };

  std::vector<bool> marks(functions.size());
  if (!pattern.empty() && !mark(functions, marks, has_name) &&
      !mark(functions, marks, has_bare_name)) {
    mark(functions, marks, fits_pattern);
  }
  return marks;
}

std::vector<bool> match_modules(std::span<const Code> codes, const std::string& pattern) {
  std::vector<bool> marks(codes.size());

  mark(codes, marks, [&](const Code& code) {
    const std::string name(code.name());
    if (name.starts_with('[') && (name == pattern || name == "[" + pattern + "]")) {
      return true;
    }
    return matches_pattern(pattern, name) || matches_pattern(pattern, code.path) ||
           name.starts_with(pattern + ".");
  });
  return marks;
}

void add_marks(const std::vector<bool>& marks, std::vector<bool>& all) {
  all.resize(marks.size());
  std::transform(marks.begin(), marks.end(), all.begin(), all.begin(), std::logical_or());
}

std::vector<bool> match_any(std::span<const std::string> patterns, std::string_view noun,
                            const std::function<std::vector<bool>(const std::string&)>& match) {
  std::vector<bool> all;

  for (const std::string& pattern : patterns) {
    const std::vector<bool> marks = match(pattern);
    if (std::find(marks.begin(), marks.end(), true) == marks.end()) {
      throw Error("no sampled {} matches {}. `hotlens report --by {}` lists them.", noun, pattern,
                  noun);
    }
    add_marks(marks, all);
  }
  return all;
}

}  // namespace hotlens
