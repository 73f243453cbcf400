#include "sources/jit/log_content.h"

#include <algorithm>

#include "sources/jfr/java_names.h"
#include "sources/jit/log_headers.h"
#include "support/text.h"

namespace hotlens::jit {
namespace {

constexpr size_t npos = std::string_view::npos;

// Without a disassembler, a scope is printed at the word in which its instruction ends.
constexpr uint32_t word_size = 4;

constexpr size_t deepest_chain = 1024;

// The log has no signatures for inlined methods, so overloads are one function.
RecordedFunction describe_method(std::string_view name) {
  const size_t dot = name.rfind('.');
  std::string holder(name.substr(0, dot != npos ? dot : 0));
  std::ranges::replace(holder, '.', '/');

  RecordedFunction function = jfr::describe_java_method(holder, "", "");
  function.name = function.full_name = name;
  return function;
}

RecordedFunction describe_own(const CodeBlob& blob) {
  if (blob.has_method()) {
    return describe_method(blob.name);
  }

  const std::string name = blob.kind == BlobKind::interpreter ? "Interpreter" : blob.name;
  return {name, name};
}

// Gathers the lines `; - Class::name@INDEX (line N)`, which come from the inside out.
class ScopeReader {
 public:
  ScopeReader(const CodeBlob& blob, BlobContent& content)
      : content_(content), functions_{describe_own(blob)}, indexes_{{blob.name, 0}} {}

  void add_frame(std::string_view text) {
    constexpr std::string_view reexecute = "(reexecute) ";
    text.remove_prefix(text.starts_with(reexecute) ? reexecute.size() : 0);

    const size_t at = text.rfind('@');
    std::string_view numbers = at != npos ? text.substr(at + 1) : "";
    const auto bytecode_index = parse_integer<int32_t>(take_until(numbers, ' '));
    if (!bytecode_index || chain_.size() == deepest_chain) {
      return;
    }

    take_until(numbers, ' ');
    chain_.push_back({.function = function_named(method_name_of(text.substr(0, at))),
                      .line = parse_integer<uint32_t>(take_until(numbers, ')')).value_or(0),
                      .bytecode_index = std::max(*bytecode_index, -1)});
  }

  // The frames so far hold for all code since the last chain.
  void end_chain(uint32_t end) {
    if (!chain_.empty() && (content_.ranges.empty() || content_.ranges.back().end < end)) {
      chain_.back().function = 0;

      uint32_t caller = BlobScope::none;
      for (; !chain_.empty(); chain_.pop_back()) {
        chain_.back().caller = std::exchange(caller, content_.scopes.size());
        content_.scopes.push_back(chain_.back());
      }
      content_.ranges.push_back({end, caller});
    }
    chain_.clear();
  }

  void finish() {
    jfr::add_file_extensions(functions_);
    content_.functions =
        std::make_shared<const std::vector<RecordedFunction>>(std::move(functions_));
  }

 private:
  uint32_t function_named(const std::string& name) {
    const auto [found, is_new] = indexes_.try_emplace(name, functions_.size());
    if (is_new) {
      functions_.push_back(describe_method(name));
    }
    return found->second;
  }

  BlobContent& content_;
  std::vector<RecordedFunction> functions_;
  std::map<std::string, uint32_t> indexes_;
  std::vector<BlobScope> chain_;
};

// Another thread, or the program, can cut a line anywhere. Its rest then has no address.
class ByteReader {
 public:
  explicit ByteReader(BlobContent& content) : content_(content) {}

  void begin_line(uint32_t offset, std::string_view words) {
    end_line(offset);

    const bool is_cut = !take_hex_digits(words, digits_).empty();
    own_digits_ = digits_.size() - (is_cut ? digits_.size() % (2 * word_size) : 0);
  }

  void add_stray_line(std::string_view line) {
    std::string digits;
    if (line.find('|') != npos && take_hex_digits(line, digits).empty()) {
      digits_ += digits;
    }
  }

  // Stray digits count only if they fill the room exactly.
  void end_line(uint32_t next_offset) {
    std::string& bytes = content_.bytes;
    const size_t room = next_offset - bytes.size();
    const size_t count = digits_.size() == 2 * room ? room : std::min(room, own_digits_ / 2);

    for (size_t index = 0; index < count; ++index) {
      const std::string_view pair = std::string_view(digits_).substr(2 * index, 2);
      bytes += static_cast<char>(parse_integer<uint8_t>(pair, 16).value_or(0));
    }
    if (count != room) {
      content_.gaps.push_back({static_cast<uint32_t>(bytes.size()), next_offset});
      bytes.resize(next_offset);
    }

    digits_.clear();
    own_digits_ = 0;
  }

 private:
  BlobContent& content_;
  std::string digits_;
  size_t own_digits_ = 0;
};

// Empty if the line was cut by other output. No instruction has a capital or a `=` in its mnemonic.
std::string instruction_text(std::string_view printed) {
  constexpr std::string_view intrusions[] = {"- - - [", "=====", "Decoding ", "Compiled method"};
  const std::string_view mnemonic = printed.substr(0, printed.find_first_of(" \t"));

  const bool is_cut =
      mnemonic.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.(){}WRXB,") != npos ||
      std::ranges::any_of(intrusions, [&](auto text) { return printed.find(text) != npos; });
  return is_cut ? "" : std::string(printed);
}

class ContentReader {
 public:
  ContentReader(const LoggedBlob& logged, const LogDialect& dialect)
      : logged_(logged), dialect_(dialect), scopes_(logged.blob, content_), bytes_(content_) {}

  BlobContent run() {
    for (std::string_view rest = logged_.text; !rest.empty();) {
      read_line(dialect_.unescaped(trim(take_until(rest, dialect_.line_end))));
    }

    const auto size = static_cast<uint32_t>(logged_.blob.range.size());
    end_scope(size);
    scopes_.finish();
    if (logged_.has_bytes) {
      bytes_.end_line(size);
      content_.scope_slack = word_size - 1;
    }
    return std::move(content_);
  }

 private:
  void read_line(std::string_view line) {
    if (line.starts_with(';')) {
      read_comments(line);
    } else if (const auto code = parse_code_line(line)) {
      read_code(*code);
    } else if (logged_.has_bytes) {
      bytes_.add_stray_line(line);
    }
  }

  void read_code(const CodeLine& code) {
    const RuntimeRange range = logged_.blob.range;
    const uint64_t offset = code.address - range.start.value;
    is_own_ = offset < range.size() && offset >= offset_;
    if (!is_own_) {
      return;
    }

    end_scope(offset);
    offset_ = offset;

    const size_t semicolon = std::min(code.rest.find(';'), code.rest.size());
    const std::string_view printed = trim(code.rest.substr(0, semicolon));
    if (logged_.has_bytes) {
      bytes_.begin_line(offset_, printed);
    } else if (content_.printed.empty() || content_.printed.back().offset != offset_) {
      content_.printed.push_back({offset_, instruction_text(printed)});
    }
    read_comments(code.rest.substr(semicolon));
  }

  void end_scope(uint32_t next_offset) {
    scopes_.end_chain(logged_.has_bytes ? offset_ + 1 : next_offset);
  }

  // A short comment leaves room for a frame on its line.
  void read_comments(std::string_view text) {
    constexpr std::string_view frame_mark = "; - ";
    constexpr std::string_view relocation_mark = ";   {";
    if (!is_own_) {
      return;
    }

    if (const size_t frame = text.find(frame_mark); frame != npos) {
      scopes_.add_frame(trim(text.substr(frame + frame_mark.size())));
    } else if (text.starts_with(relocation_mark) && text.ends_with('}') &&
               !content_.printed.empty()) {
      text.remove_suffix(1);
      content_.printed.back().comment = text.substr(relocation_mark.size());
    }
  }

  const LoggedBlob& logged_;
  const LogDialect& dialect_;
  BlobContent content_;
  ScopeReader scopes_;
  ByteReader bytes_;

  uint32_t offset_ = 0;  // Of its last line of code.
  bool is_own_ = false;  // The last line of code was its own.
};

}  // namespace

BlobContent read_logged_content(const LoggedBlob& logged, const LogDialect& dialect) {
  return ContentReader(logged, dialect).run();
}

}  // namespace hotlens::jit
