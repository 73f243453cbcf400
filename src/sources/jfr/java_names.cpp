#include "sources/jfr/java_names.h"

#include <algorithm>

#include "support/file.h"
#include "support/text.h"

namespace hotlens::jfr {
namespace {

std::string with_dots(std::string_view class_name) {
  std::string name(class_name);
  std::ranges::replace(name, '/', '.');
  return name;
}

// Takes one type from a descriptor (JVM specification, 4.3.2).
std::string take_type(std::string_view& descriptor) {
  constexpr std::string_view letters = "BCDFIJSZ";
  constexpr std::string_view primitives[] = {"byte", "char", "double", "float",
                                             "int",  "long", "short",  "boolean"};
  std::string brackets;
  for (; descriptor.size() > 1 && descriptor.front() == '['; descriptor.remove_prefix(1)) {
    brackets += "[]";
  }

  const size_t primitive = letters.find(descriptor.front());
  descriptor.remove_prefix(1);
  return primitive != std::string_view::npos ? std::string(primitives[primitive]) + brackets
                                             : with_dots(take_until(descriptor, ';')) + brackets;
}

std::string list_parameters(std::string_view descriptor) {
  take_until(descriptor, '(');
  std::string list;

  while (!descriptor.empty() && descriptor.front() != ')') {
    list += list.empty() ? "" : ", ";
    list += take_type(descriptor);
  }
  return list;
}

// Empty for a class that was generated, as those of lambdas and proxies are.
std::string_view outermost_class(std::string_view class_name) {
  const bool is_generated = class_name.find("$$Lambda") != std::string_view::npos ||
                            class_name.find("LambdaForm$") != std::string_view::npos ||
                            file_name_of(class_name).starts_with('$');
  return is_generated ? "" : class_name.substr(0, class_name.find('$'));
}

bool is_in(const RecordedFunction& function, std::initializer_list<std::string_view> packages) {
  return std::ranges::any_of(
      packages, [&](std::string_view package) { return function.file.starts_with(package); });
}

}  // namespace

std::string spell_class(std::string_view name) {
  return name.starts_with('[') ? take_type(name) : with_dots(name);
}

RecordedFunction describe_java_method(std::string_view class_name, std::string_view method_name,
                                      std::string_view descriptor) {
  std::string name = with_dots(class_name).append(".").append(method_name);
  std::string full_name = name + '(' + list_parameters(descriptor) + ')';
  return {std::move(name), std::move(full_name), std::string(outermost_class(class_name))};
}

void add_file_extensions(std::vector<RecordedFunction>& functions) {
  const bool has_other_language = std::ranges::any_of(functions, [](const auto& function) {
    return is_in(function, {"scala/", "kotlin/", "kotlinx/", "groovy/", "clojure/"});
  });

  for (RecordedFunction& function : functions) {
    if (!function.file.empty() &&
        (!has_other_language || is_in(function, {"java/", "javax/", "jdk/", "sun/", "com/sun/"}))) {
      function.file += ".java";
    }
  }
}

}  // namespace hotlens::jfr
