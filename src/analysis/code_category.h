// Sorts locations by the kind of code that they are in.
#pragma once

#include "model/code_blob.h"
#include "model/profile.h"

namespace hotlens {

enum class CodeCategory : uint8_t {
  c1,
  c2,
  interpreter,
  stub,
  adapter,
  jit,
  native,
  kernel,
  unknown
};

std::string_view name_of(CodeCategory category);

CodeCategory category_of(BlobKind kind);
CodeCategory category_of(const Profile& profile, const Location& location);

// The module of the JVM itself: its compilers, collectors and runtime.
constexpr std::string_view jvm_module_name = "libjvm.so";

// `c2`, `c1, tier 3`, `c2, OSR at 12`, `native wrapper`.
std::string describe_kind(const CodeBlob& blob);

}  // namespace hotlens
