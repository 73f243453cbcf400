#include "symbols/short_name.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "core/demangle.h"
#include "support/text.h"

namespace hotlens {
namespace {

constexpr size_t longest_kept_arguments = 32;

struct Suffix {
  std::string_view word;
  bool is_part;       // Otherwise it only tells apart static functions of one name.
  bool needs_number;  // Without one, it is a name in Go: `runtime.clone`.
};

constexpr std::array<Suffix, 11> suffixes = {{
    {"cold", true, false},
    {"localalias", true, false},
    {"abi0", true, false},  // Go's assembly functions, beside their wrappers.
    {"part", true, true},
    {"isra", true, true},
    {"constprop", true, true},
    {"clone", true, true},
    {"specialized", true, true},
    {"lto_priv", false, true},
    {"llvm", false, true},
    {"__uniq", false, true},
}};

constexpr std::array<std::string_view, 6> default_arguments = {
    ", std::allocator<", ", std::char_traits<", ", std::less<",
    ", std::hash<",      ", std::equal_to<",    ", std::default_delete<"};

struct Replacement {
  std::string_view from;
  std::string_view to;
};

// Each applies once the text so far ends with it.
constexpr std::array<Replacement, 5> replacements = {{
    {"std::__cxx11::", "std::"},
    {"std::__1::", "std::"},
    {"[abi:cxx11]", ""},
    {"std::basic_string<char>", "std::string"},
    {"std::basic_string_view<char>", "std::string_view"},
}};

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// Copies a name piece by piece, and tidies each bracket as it closes.
class Shortener {
 public:
  std::string run(std::string_view name) {
    text_.reserve(name.size());

    while (!name.empty()) {
      const size_t plain = std::min(name.find_first_of("<>():]"), name.size());
      text_ += name.substr(0, plain);
      name.remove_prefix(plain);

      if (!name.empty()) {
        name.remove_prefix(add_punctuation(name));
        apply_replacements();
      }
    }
    return std::move(text_);
  }

 private:
  // Returns the number of letters that it took.
  size_t add_punctuation(std::string_view rest) {
    const char letter = rest.front();

    if ((letter == '<' || letter == '>') && ends_with_word("operator")) {
      const size_t size = operator_size(rest);
      text_ += rest.substr(0, size);
      return size;
    }

    const bool is_arrow = letter == '>' && text_.ends_with('-');
    if (letter == '<' || letter == '(') {
      open_brackets_.push_back(text_.size());
    } else if (!is_arrow && closes_last_bracket(letter)) {
      close_bracket(letter);
      return 1;
    }

    text_ += letter;
    return 1;
  }

  static size_t operator_size(std::string_view rest) {
    for (const std::string_view spelling : {"<=>", "<<=", ">>=", "<<", ">>", "<=", ">="}) {
      if (rest.starts_with(spelling)) {
        return spelling.size();
      }
    }
    return 1;
  }

  bool ends_with_word(std::string_view word) const {
    return text_.ends_with(word) &&
           (text_.size() == word.size() || !is_word_letter(text_[text_.size() - word.size() - 1]));
  }

  bool closes_last_bracket(char letter) const {
    const char opener = open_brackets_.empty() ? '\0' : text_[open_brackets_.back()];
    return (opener == '<' && letter == '>') || (opener == '(' && letter == ')');
  }

  void close_bracket(char closer) {
    const size_t start = open_brackets_.back();
    open_brackets_.pop_back();
    const std::string_view head = std::string_view(text_).substr(0, start + 1);

    for (const std::string_view argument : default_arguments) {
      if (head.ends_with(argument) && !open_brackets_.empty()) {
        text_.resize(head.size() - argument.size());
        return;
      }
    }

    // Rust's `<Type as Trait>::method` opens with a bracket that holds no arguments.
    const bool holds_arguments =
        start != 0 && text_[start - 1] != '<' && !text_.substr(start).starts_with("<impl ");
    text_.resize(text_.find_last_not_of(' ') + 1);
    if (holds_arguments && text_.size() - head.size() > longest_kept_arguments) {
      text_.replace(head.size(), std::string::npos, "...");
    }
    text_ += closer;
  }

  void apply_replacements() {
    for (const auto& [from, to] : replacements) {
      if (text_.ends_with(from)) {
        text_.replace(text_.size() - from.size(), from.size(), to);
      }
    }
  }

  std::string text_;
  std::vector<size_t> open_brackets_;
};

// As Go's own tracebacks have it: `slices.Sort[...]`.
std::string without_go_shapes(std::string name) {
  const size_t start = name.find('[');
  const size_t end = name.rfind(']');
  if (end != std::string::npos && name.find("go.shape.", start) < end) {
    name.replace(start + 1, end - start - 1, "...");
  }
  return name;
}

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

std::string short_name(std::string_view linker_name) {
  std::string name = demangle(linker_name, NameDetail::qualified);

  // Names from other languages, such as a JIT's, are left as they are.
  const bool is_scoped = name != linker_name || name.find("::") != std::string::npos;
  return is_scoped ? Shortener().run(name) : without_go_shapes(std::move(name));
}

SourceName source_name(std::string_view symbol_name) {
  SourceName result = {symbol_name};

  // Take off `.word` and `.word.NUMBER`, from the end.
  bool has_number = false;
  for (std::string_view rest = symbol_name;;) {
    const size_t dot = rest.rfind('.');
    if (dot == std::string_view::npos || dot == 0) {
      return result;
    }

    const std::string_view word = rest.substr(dot + 1);
    rest = rest.substr(0, dot);
    if (is_number(word)) {
      has_number = true;
      continue;
    }

    const auto* suffix = std::ranges::find(suffixes, word, &Suffix::word);
    if (suffix == suffixes.end() || (suffix->needs_number && !has_number)) {
      return result;
    }
    result = {rest, result.is_part || suffix->is_part};
    has_number = false;
  }
}

}  // namespace hotlens
