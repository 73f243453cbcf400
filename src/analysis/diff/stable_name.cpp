#include "analysis/diff/stable_name.h"

#include <cctype>
#include <regex>
#include <vector>

#include "symbols/short_name.h"

namespace hotlens::diff {
namespace {

// A match is replaced by its first group. Repeats are bounded, since std::regex recurses on them.
struct Rule {
  std::string_view hint;  // Names without it are spared the slow search.
  std::regex pattern;
};

const std::vector<Rule>& rules() {
  static const std::vector<Rule> all = {
      // A hidden class ends in its address, its identity hash, or both.
      {"0x", std::regex(R"(()[/.+_]0x[0-9a-f]{8,16}(?:[/.]\d{1,20})?(?=\.))")},
      {"$$Lambda", std::regex(R"((\$\$Lambda)(?:\$\d{1,10})?(?:[/.]\d{1,20}(?=\.))?)")},
      {"LambdaForm$", std::regex(R"((LambdaForm\$[A-Z]{2,3})\d{0,10}(?:[/.]\d{1,20}(?=\.))?)")},

      // javac, scalac and kotlinc count the bodies of lambdas through a whole class.
      {"lambda$", std::regex(R"((\.lambda\$\w{1,200})(?:\$[0-9a-f]{1,8})?\$\d{1,10})")},
      {"$anonfun$", std::regex(R"((\$anonfun\$\w{1,200})\$\d{1,10})")},
      {"$lambda", std::regex(R"((\$lambda)(?:[$-]\d{1,10}){1,9})")},

      // Classes that are generated at run time.
      {"$Proxy", std::regex(R"((\$Proxy|jdk\.proxy)\d{1,10})")},
      {"Accessor", std::regex(R"((\.Generated[A-Za-z]{1,30}Accessor)\d{1,10})")},
      {"CGLIB$$", std::regex(R"((CGLIB)\$\$[0-9a-f]{1,8}\b)")},

      // Rust's two schemes.
      {"::h", std::regex(R"(()::h[0-9a-f]{16}\b)")},
      {"]::", std::regex(R"((\w)\[[0-9a-f]{8,16}\](?=::))")},

      // clang counts lambdas through a whole file.
      {"$_", std::regex(R"((\$_)\d{1,10}\b)")},
      {" [clone .", std::regex(R"(() \[clone \.[\w.]{1,100}\])")},
  };
  return all;
}

// In a name that comes as text, `Object.clone` and `Message.part` are methods.
std::string_view without_suffixes(std::string_view name) {
  const bool may_have_suffix =
      name.ends_with(".cold") ||
      (!name.empty() && std::isdigit(static_cast<unsigned char>(name.back())) != 0);

  const std::string_view bare = may_have_suffix ? source_name(name).name : name;
  return bare.find('.') == std::string_view::npos ? bare : name;
}

}  // namespace

std::string stable_name(std::string_view name) {
  std::string stable(without_suffixes(name));

  if (stable.find_first_of("$[:") == std::string::npos && stable.find("0x") == std::string::npos &&
      stable.find("Accessor") == std::string::npos) {
    return stable;
  }
  for (const Rule& rule : rules()) {
    if (stable.find(rule.hint) != std::string::npos) {
      stable = std::regex_replace(stable, rule.pattern, "$1");
    }
  }
  return stable;
}

}  // namespace hotlens::diff
