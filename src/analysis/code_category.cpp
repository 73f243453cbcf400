#include "analysis/code_category.h"

#include <fmt/core.h>

#include <array>

namespace hotlens {
namespace {

// By how the JVM ran the outermost method of the location.
CodeCategory java_category_of(const RecordedNames& names, PrefixTree::Node chain) {
  Tier tier = Tier::none;
  for (; !names.chains.is_root(chain); chain = names.chains.parent(chain)) {
    tier = names.frames[names.chains.key(chain)].tier;
  }

  if (tier == Tier::interpreted) {
    return CodeCategory::interpreter;
  }

  // The JDK's own recorder does not tell its compilers apart.
  return tier == Tier::c1 ? CodeCategory::c1 : CodeCategory::jit;
}

}  // namespace

std::string_view name_of(CodeCategory category) {
  constexpr std::array<std::string_view, 9> names = {
      "c1", "c2", "interpreter", "stub", "adapter", "jit", "native", "kernel", "unknown"};
  return names[static_cast<size_t>(category)];
}

CodeCategory category_of(BlobKind kind) {
  switch (kind) {
    case BlobKind::c1:
      return CodeCategory::c1;
    case BlobKind::c2:
      return CodeCategory::c2;
    case BlobKind::interpreter:
      return CodeCategory::interpreter;
    case BlobKind::native_wrapper:
    case BlobKind::adapter:
      return CodeCategory::adapter;
    case BlobKind::stub:
      return CodeCategory::stub;
    case BlobKind::compiled:
      break;
  }
  return CodeCategory::jit;
}

CodeCategory category_of(const Profile& profile, const Location& location) {
  const Code& code = profile.codes[location.code];
  if (const BlobPlace* place = place_of(code, location)) {
    return category_of(place->blob->kind);
  }
  if (code.kind == CodeKind::java) {
    return java_category_of(*code.recorded_names, RecordedOffset::of(location.offset).chain);
  }

  switch (code.tier()) {
    case Tier::kernel:
      return CodeCategory::kernel;
    case Tier::stub:
      return CodeCategory::stub;
    case Tier::compiled:
      return CodeCategory::jit;
    case Tier::native:
      return CodeCategory::native;
    default:
      return CodeCategory::unknown;
  }
}

std::string describe_kind(const CodeBlob& blob) {
  std::string text(blob.kind == BlobKind::native_wrapper ? "native wrapper"
                                                         : name_of(category_of(blob.kind)));

  if (blob.kind == BlobKind::c1 && blob.level != 0) {
    text += fmt::format(", tier {}", blob.level);
  }
  if (blob.osr_bytecode_index) {
    text += fmt::format(", OSR at {}", *blob.osr_bytecode_index);
  }
  return text;
}

}  // namespace hotlens
