// Builds the codes and locations of a profile from frames that come with their names.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <tuple>

#include "sources/loaded_profile.h"

namespace hotlens {

// What tables show for a frame, a module or a stack of which nothing is known.
constexpr std::string_view unknown_name = "[unknown]";

// Whether hotlens writes this for a frame without a name: `[unknown]`, `libc.so.6+0x2a1f0`.
bool is_placeholder_name(std::string_view name, std::string_view module = "");

// The reason in a first frame `[incomplete: REASON]`.
std::optional<StackEnd> parse_incomplete_mark(std::string_view name);

class CodeBuilder {
 public:
  explicit CodeBuilder(LoadedProfile& loaded) : loaded_(loaded) {}

  // Code without addresses. These find what is there, or add it.
  CodeId named_code(std::string_view path, const BuildId& build_id = {},
                    CodeKind kind = CodeKind::named);
  uint32_t function(CodeId code, const RecordedFunction& function);

  // `frames` are a function and those inlined into it, from the outside in. Each call with a
  // place makes a new location.
  LocationId locate(CodeId code, std::span<const RecordedFrame> frames,
                    const BlobPlace* place = nullptr);
  LocationId locate_unknown();

  // Code with addresses. name_offset() is for when its binary is not found.
  CodeId add_module(std::shared_ptr<const Module> module);
  void name_offset(CodeId code, uint64_t offset, const RecordedFunction& function);
  LocationId locate(const Location& location);

  // Hands the names to the codes and their modules.
  void finish();

 private:
  struct Names {
    std::shared_ptr<RecordedNames> recorded = std::make_shared<RecordedNames>();
    HashMap<uint64_t, uint32_t> functions;
    HashMap<RecordedFrame, uint32_t> frames;
  };

  LoadedProfile& loaded_;
  std::map<std::tuple<CodeKind, std::string, std::string>, CodeId, std::less<>> named_codes_;
  std::map<CodeId, Names> names_;
  HashMap<Location, LocationId> locations_;
};

}  // namespace hotlens
