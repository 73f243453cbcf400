#include "sources/jfr/methods.h"

#include <fmt/core.h>

#include <algorithm>

#include "sources/jfr/java_names.h"
#include "support/file.h"

namespace hotlens::jfr {
namespace {

// The beginnings of what async-profiler and java-profiler write in place of a frame.
constexpr std::pair<std::string_view, StackEnd> foreign_markers[] = {
    {"break_deopt", StackEnd::deoptimization},
    {"deoptimization", StackEnd::deoptimization},
    {"break_cont", StackEnd::continuation},
    {"break_", StackEnd::bad_java_frame},
    {"not_walkable_", StackEnd::bad_java_frame},
    {"unknown_Java", StackEnd::bad_java_frame},
    {"unknown_nmethod", StackEnd::bad_java_frame},
    {"unknown_not_Java", StackEnd::stack_not_captured},
    {"unknown_state", StackEnd::stack_not_captured},
    {"no_Java_frame", StackEnd::stack_not_captured},
    {"GC_active", StackEnd::stack_not_captured},
    {"storage_overflow", StackEnd::stack_not_captured},
};

// These are common enough as the beginning of a real name to need a full match.
constexpr std::pair<std::string_view, StackEnd> foreign_marker_words[] = {
    {"safepoint", StackEnd::stack_not_captured},
    {"skipped", StackEnd::stack_not_captured},
    {"truncated", StackEnd::depth_limit},
    {"unknown", StackEnd::chain_ended},
};

Method named_in(std::string_view path, std::string_view name) {
  Method method = {.path = std::string(path)};
  method.function.full_name = name;
  return method;
}

Method unnamed_in(std::string_view path, std::string_view text) {
  Method method = {.path = std::string(path)};
  method.function.name = text;
  return method;
}

Method unloaded_method() {
  Method method = unnamed_in("", "<unloaded>");
  method.kind = CodeKind::java;
  return method;
}

Method marker(StackEnd end) {
  Method method = unknown_method();
  method.end = end;
  return method;
}

std::optional<StackEnd> foreign_marker(std::string_view name) {
  for (const auto& [beginning, end] : foreign_markers) {
    if (name.starts_with(beginning)) {
      return end;
    }
  }
  for (const auto& [word, end] : foreign_marker_words) {
    if (name == word) {
      return end;
    }
  }
  return std::nullopt;
}

// A reason that a later agent has added still makes the stack incomplete.
StackEnd reason_in(std::string_view marker_name) {
  for (size_t index = 1; index < stack_end_count; ++index) {
    const auto end = static_cast<StackEnd>(index);
    if (marker_name == fmt::format("[incomplete: {}]", describe(end))) {
      return end;
    }
  }
  return StackEnd::chain_ended;
}

// The profilers put the library where the class would be, or nothing.
Method foreign_native_method(const std::string& library, std::string_view name, bool is_in_kernel) {
  if (is_in_kernel) {
    return named_in("[kernel]", name);
  }
  if (name.starts_with('/')) {
    const std::string_view file = file_name_of(name);
    return unnamed_in(file, fmt::format("[{}]", file));
  }
  if (!library.empty()) {
    return named_in(library, name);
  }

  if (name.starts_with("jvmtiError") || name == "stale_jmethodID" || name == "<unloaded>") {
    return unloaded_method();
  }
  const auto end = foreign_marker(name);
  return end ? marker(*end) : named_in("[native]", name);
}

}  // namespace

Method unknown_method() {
  return unnamed_in("[unknown]", "[unknown]");
}

MethodReader::MethodReader(const Chunk& chunk)
    : chunk_(chunk),
      method_type_(chunk.schema().named("jdk.types.Method")),
      code_type_(chunk.schema().named("hotlens.types.Code")) {}

Method MethodReader::read(uint64_t key, bool is_in_kernel) const {
  const auto method = chunk_.constant(method_type_, key);
  const std::string name = method ? chunk_.text(*method, "name") : "";
  if (name.empty()) {
    Method missing = unknown_method();
    missing.is_missing = true;
    return missing;
  }

  if (const auto code = chunk_.constant(code_type_, key)) {
    return read_agent_code(*code, name);
  }

  const auto holder = chunk_.follow(*method, "type");
  const std::string class_name = holder ? chunk_.text(*holder, "name") : "";
  const std::string descriptor = chunk_.text(*method, "descriptor");

  // No Java method returns a class without a name.
  if (class_name.empty() || descriptor.ends_with(")L;")) {
    return foreign_native_method(class_name, name, is_in_kernel);
  }
  return {.kind = CodeKind::java, .function = describe_java_method(class_name, name, descriptor)};
}

Method MethodReader::read_agent_code(const Record& code, std::string_view name) const {
  const std::string kind = chunk_.text(code, "kind");
  if (kind == "incomplete") {
    return marker(reason_in(name));
  }
  if (kind == "kernel") {
    return name == "[kernel]" ? unnamed_in(name, name) : named_in("[kernel]", name);
  }
  if (kind == "stub") {
    return named_in("[stubs]", name);
  }

  const auto module = chunk_.follow(code, "module");
  if (!module) {
    return unknown_method();
  }

  Method method = named_in(chunk_.text(*module, "path"), name);
  method.kind = method.path == "[vdso]" ? CodeKind::vdso : CodeKind::file;
  method.build_id = chunk_.text(*module, "buildId");
  method.inode = module->get("inode");
  method.offset = {code.get("address")};
  method.role =
      code.get("returnAddress") != 0 ? AddressRole::return_address : AddressRole::instruction;

  if (method.function.full_name.starts_with(fmt::format("{}+0x", file_name_of(method.path)))) {
    method.function.full_name.clear();
  }
  return method;
}

bool starts_threads(const Method& method) {
  constexpr std::string_view endings[] = {
      "clone",    "clone3",           "start_thread",        "thread_start", "_start",
      "JavaMain", "Thread::call_run", "thread_native_entry", "ret_from_fork"};

  return std::ranges::any_of(endings, [&](std::string_view ending) {
    return method.function.full_name.ends_with(ending);
  });
}

}  // namespace hotlens::jfr
