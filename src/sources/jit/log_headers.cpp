#include "sources/jit/log_headers.h"

#include <algorithm>

#include "sources/jit/log_lines.h"
#include "support/text.h"

namespace hotlens::jit {
namespace {

using Shape = LogHeader::Shape;
constexpr size_t npos = std::string_view::npos;

// HotSpot's largest blobs have about a megabyte.
constexpr uint64_t largest_blob = 16 << 20;

// The text after the last `word`.
std::optional<std::string_view> after(std::string_view text, std::string_view word) {
  // Most lines lack the word, which a search forwards finds out sooner.
  return text.find(word) != npos ? std::optional(text.substr(text.rfind(word) + word.size()))
                                 : std::nullopt;
}

std::string_view take_word(std::string_view& text) {
  text = trim(text);
  return take_until(text, ' ');
}

struct PrintedRange {
  std::string_view before;
  RuntimeRange range;
};

// The last `[START, END]` of a line. It counts only if the number that follows is its size.
std::optional<PrintedRange> find_range(std::string_view line) {
  const size_t bracket = line.rfind("[0x");
  std::string_view rest = bracket != npos ? line.substr(bracket + 1) : "";
  const auto start = parse_address(take_until(rest, ','));
  const auto end = parse_address(rest = trim(rest));
  if (!start || !end || *end < *start || *end - *start > largest_blob) {
    return std::nullopt;
  }

  rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of("[] (=", address_width)));
  if (parse_integer<uint64_t>(take_word(rest)) != *end - *start) {
    return std::nullopt;
  }
  return PrintedRange{trim(line.substr(0, bracket)), {{*start}, {*end}}};
}

// `RuntimeStub - NAME ADDRESS`, `SafepointBlob ADDRESS` or `VtableStub itbl[0]@12`, and since
// JDK-8316178 a range.
std::optional<LogHeader> parse_decoding(std::string_view text) {
  const auto printed = find_range(text);
  LogHeader header = {
      .blob = {.kind = BlobKind::stub, .range = printed ? printed->range : RuntimeRange()}};
  text = printed ? printed->before : text;

  if (text.starts_with("VtableStub vtbl[") || text.starts_with("VtableStub itbl[")) {
    header.blob.name = text.starts_with("VtableStub v") ? "vtable stub" : "itable stub";
    return header;
  }
  if (const auto name = printed ? after(text, "CodeBlob, name: ") : std::nullopt) {
    header.blob.name = name->substr(0, name->rfind(','));
    return header;
  }

  const size_t last_word = text.rfind(' ') + 1;
  header.metadata = parse_address(text.substr(last_word)).value_or(0);
  text = trim(text.substr(0, last_word));

  const auto stub_name = after(text, "RuntimeStub - ");
  if (text == "compiled method") {
    header.shape = Shape::method_address;
    header.blob.kind = BlobKind::compiled;
  } else if (stub_name || text.ends_with("Blob")) {
    header.blob.name = stub_name.value_or(text);
  } else {
    return std::nullopt;
  }
  return header.metadata != 0 ? std::optional(header) : std::nullopt;
}

BlobKind kind_of_compiler(std::string_view compiler) {
  if (compiler == "c1") {
    return BlobKind::c1;
  }
  if (compiler == "c2" || compiler == "JVMCI") {
    return BlobKind::c2;
  }
  return compiler == "n/a" || compiler == "nm" ? BlobKind::native_wrapper : BlobKind::compiled;
}

// `c2) UPTIME ID [FLAGS] [LEVEL] Class::name [@ INDEX] (N bytes)`. There is no level without tiers.
std::optional<LogHeader> parse_compilation(std::string_view text) {
  constexpr uint64_t millisecond_ns = 1'000'000;
  CodeBlob blob = {.kind = kind_of_compiler(take_until(text, ')'))};
  const auto uptime_ms = parse_integer<uint32_t>(take_word(text));
  const auto id = parse_integer<uint32_t>(take_word(text));

  std::string_view word = take_word(text);
  for (; !word.empty() && word.find("::") == npos; word = take_word(text)) {
    blob.level = parse_integer<uint8_t>(word).value_or(blob.level);
  }
  if (!uptime_ms || !id || word.empty()) {
    return std::nullopt;
  }

  blob.name = method_name_of(word.substr(0, word.find('(')));
  blob.compile_id = *id;
  blob.created_ns = *uptime_ms * millisecond_ns;
  if (take_word(text) == "@") {
    blob.osr_bytecode_index = parse_integer<uint32_t>(take_word(text));
  }
  return LogHeader{Shape::compilation, std::move(blob)};
}

// `{ADDRESS} 'name' 'signature' in 'java/lang/Class'`, with the quotes perhaps escaped for XML.
std::optional<LogHeader> parse_method_name(std::string_view text) {
  const size_t quote_size = text.ends_with("&apos;") ? 6 : 1;
  const auto unquoted = [&](std::string_view word) {
    return word.size() > 2 * quote_size ? word.substr(quote_size, word.size() - 2 * quote_size)
                                        : std::string_view();
  };

  take_word(text);
  const std::string_view name = unquoted(take_word(text));
  const std::string_view holder = unquoted(after(text, " in ").value_or(""));
  if (name.empty() || holder.empty()) {
    return std::nullopt;
  }
  return LogHeader{Shape::method_name,
                   {.name = method_name_of(std::string(holder).append(".").append(name))}};
}

// JDK 11 does not end the line of an oop map, and another thread's line may be cut anywhere.
std::string_view without_earlier_output(std::string_view name) {
  if (name.find(':') == npos) {
    return name;
  }

  for (const std::string_view group : {"StubRoutines::", "MethodHandle::", "ICache::", "VM_Ver"}) {
    if (const size_t start = name.find(group); start != npos) {
      return name.substr(start);
    }
  }

  const std::string_view rest = after(name, "pc offsets:").value_or(name);
  return rest.substr(std::min(rest.size(), rest.find_first_not_of(" 0123456789")));
}

// `Group::name [START, END] (N bytes)`, or without the parentheses a codelet or a method.
std::optional<LogHeader> parse_named_range(std::string_view line) {
  const auto printed = find_range(line);
  const std::string_view name = printed ? without_earlier_output(printed->before) : "";
  if (name.empty()) {
    return std::nullopt;
  }

  LogHeader header = {.blob = {.name = std::string(name), .range = printed->range}};
  if (line.ends_with(')')) {
    header.blob.kind = name.starts_with("MethodHandle::") ? BlobKind::adapter : BlobKind::stub;
  } else if (name.find(' ') == npos && name.find('(') != npos) {
    header.shape = Shape::method_range;
    header.blob.name = method_name_of(name.substr(0, name.find('(')));
  } else {
    // A bytecode's name is followed by its number, and by its name again.
    header.blob.kind = BlobKind::interpreter;
    header.blob.name = name.substr(0, name.find("  "));
  }
  return header;
}

std::optional<LogHeader> parse_section(std::string_view line) {
  constexpr std::pair<std::string_view, Shape> sections[] = {
      {"total in heap", Shape::whole_section},
      {"main code", Shape::main_section},
      {"stub code", Shape::stub_section}};
  const auto printed = find_range(line);

  for (const auto& [title, shape] : sections) {
    if (printed && printed->before.ends_with(title)) {
      return LogHeader{shape, {.range = printed->range}};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<LogHeader> parse_header(std::string_view line) {
  line = trim(line);

  if (const auto text = after(line, "Decoding ")) {
    return parse_decoding(*text);
  }
  if (const auto text = after(line, "Compiled method (")) {
    return parse_compilation(*text);
  }
  if (const auto text = after(line, "# {method} ")) {
    return parse_method_name(*text);
  }
  if (line.ends_with(" bytes") || line.ends_with(" bytes)")) {
    return parse_named_range(line);
  }
  return line.find("] = ") != npos ? parse_section(line) : std::nullopt;
}

std::string method_name_of(std::string_view printed) {
  std::string name(printed);
  std::ranges::replace(name, '/', '.');

  const size_t colons = name.rfind("::");
  return colons != npos ? name.replace(colons, 2, ".") : name;
}

}  // namespace hotlens::jit
