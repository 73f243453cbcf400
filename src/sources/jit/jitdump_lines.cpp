#include "sources/jit/jitdump_lines.h"

#include <elf.h>

#include <algorithm>

#include "support/terminal.h"

namespace hotlens::jit {
namespace {

constexpr uint64_t shift = sizeof(Elf64_Ehdr);
constexpr std::string_view same_file = "\xff";

// It holds from its offset to the next.
struct LineEntry {
  uint64_t offset = 0;
  uint32_t line = 0;
  std::string_view file;
};

// V8 names a function `JS:*name SCRIPT:LINE:COLUMN`. Empty for other names.
std::string_view script_of(std::string_view name) {
  const size_t start = std::min({name.find(" /"), name.find(" file://"), name.rfind(' ')});
  std::string_view script = start != std::string_view::npos ? name.substr(start + 1) : "";

  for (int number = 0; number < 2; ++number) {
    const size_t colon = script.rfind(':');
    script = colon != std::string_view::npos ? script.substr(0, colon) : "";
  }
  return script;
}

class EntryReader {
 public:
  EntryReader(const LineTable& table, uint64_t base, uint64_t code_size, std::string_view script)
      : cursor_(table.entries),
        left_(table.count),
        base_(base),
        size_(code_size),
        script_(script) {}

  std::vector<LineEntry> read_all() {
    std::vector<LineEntry> entries;
    std::string_view file;

    while (left_ != 0 && cursor_.ok()) {
      --left_;
      const uint64_t offset = cursor_.read<uint64_t>() - base_;
      const auto line = cursor_.read<int32_t>();
      cursor_.skip(sizeof(uint32_t));

      const std::string_view name = script_.empty() ? cursor_.read_c_string() : read_name_from_v8();
      file = name == same_file ? file : name;
      if (cursor_.ok() && offset < size_) {
        entries.push_back({offset, file.empty() ? 0U : std::max(line, 0), without_scheme(file)});
      }
    }

    std::ranges::stable_sort(entries, {}, &LineEntry::offset);
    return entries;
  }

 private:
  static std::string_view without_scheme(std::string_view file) {
    constexpr std::string_view scheme = "file://";
    return file.substr(file.starts_with(scheme) ? scheme.size() : 0);
  }

  // Whether the rest can be a name of this length, and the entries after it.
  bool may_end_at(size_t length) const {
    ByteCursor after(cursor_.rest(), length);
    return after.read<uint8_t>() == 0 && after.ok() &&
           (left_ == 0 || after.read<uint64_t>() - base_ <= size_);
  }

  // The V8 of node 20 writes names from memory that it has freed, so their first bytes are
  // malloc's, and may be NULs. Empty if the name is lost.
  std::string_view read_name_from_v8() {
    constexpr size_t spoilt_size = 16;
    const std::string_view rest = as_text(cursor_.rest());
    const size_t spoilt = std::min(spoilt_size, script_.size());

    size_t length = rest.find('\0');
    const std::string_view name = rest.substr(0, length);
    if (name == same_file ||
        (name == printable(name) && may_end_at(length) && (left_ != 0 || name.size() >= spoilt))) {
      return cursor_.read_c_string();
    }

    const bool is_script =
        may_end_at(script_.size()) && rest.substr(spoilt).starts_with(script_.substr(spoilt));
    while (!is_script && length != std::string_view::npos && !may_end_at(length)) {
      length = rest.find('\0', length + 1);
    }

    cursor_.skip(is_script ? script_.size() + 1 : std::min(length, rest.size()) + 1);
    return is_script ? script_ : "";
  }

  ByteCursor cursor_;
  uint64_t left_;
  uint64_t base_;
  uint64_t size_;
  std::string_view script_;
};

}  // namespace

bool may_be_shifted(const LineTable& table) {
  return table.count == 0 ||
         ByteCursor(table.entries).read<uint64_t>() - table.code_address >= shift;
}

void add_lines(const LineTable& table, std::string_view function_name, bool is_shifted,
               BlobContent& content) {
  const auto size = static_cast<uint32_t>(content.bytes.size());
  const uint64_t base = table.code_address + (is_shifted ? shift : 0);

  // A line of an inlined function has another file, but not its name.
  std::vector<RecordedFunction> functions = {{.full_name = std::string(function_name)}};
  HashMap<std::string_view, uint32_t> by_file = {{"", 0}};
  content.ranges.push_back({size});

  for (const LineEntry& entry :
       EntryReader(table, base, size, script_of(function_name)).read_all()) {
    const auto [found, is_new] = by_file.try_emplace(entry.file, functions.size());
    if (is_new) {
      functions.push_back(
          {.full_name = std::string(function_name), .file = std::string(entry.file)});
    }

    content.ranges.back().end = entry.offset;
    content.ranges.push_back({size, static_cast<uint32_t>(content.scopes.size())});
    content.scopes.push_back({.function = found->second, .line = entry.line});
  }
  content.functions = std::make_shared<const std::vector<RecordedFunction>>(std::move(functions));
}

}  // namespace hotlens::jit
