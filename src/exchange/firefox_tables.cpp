#include "exchange/firefox_tables.h"

#include <algorithm>

#include "exchange/json_text.h"

namespace hotlens::firefox {
namespace {

// In the order of categories().
enum Category : uint32_t { other_code, native_code, kernel_code, java_code, generated_code };

constexpr int library_resource = 1;

Category category_of(const Code& code) {
  const std::string_view name = code.name();

  if (code.is_in_kernel() || name == "[kernel]") {
    return kernel_code;
  }
  if (name == "[java]") {
    return java_code;
  }
  if (name == "[jit]" || name == "[stubs]") {
    return generated_code;
  }
  return name == "[unknown]" ? other_code : native_code;
}

// Breakpad reads the first 16 bytes of a build id as a little-endian GUID, and adds an age of zero.
std::string breakpad_id(const BuildId& build_id) {
  std::array<uint8_t, 16> guid = {};
  std::ranges::copy(build_id.bytes().first(std::min(build_id.bytes().size(), guid.size())),
                    guid.begin());

  std::reverse(guid.begin(), guid.begin() + 4);
  std::swap(guid[4], guid[5]);
  std::swap(guid[6], guid[7]);
  return fmt::format("{:02X}0", fmt::join(guid, ""));
}

// The profiler counts addresses from the first segment, and holds them in 31 bits.
std::optional<uint64_t> relative_address(const Module& module, const Location& location) {
  const auto address = module.code().kind == CodeKind::file && module.binary() != nullptr
                           ? module.address_of(location.lookup())
                           : std::nullopt;
  const auto base = address ? module.address_of({0}) : std::nullopt;
  return base && *address - *base <= INT32_MAX ? std::optional(*address - *base) : std::nullopt;
}

// A table is an object with an array for each column.
class TableWriter {
 public:
  TableWriter(std::string_view name, size_t length, Output& output)
      : length_(length), output_(output) {
    output.print(R"("{}":{{"length":{})", name, length);
  }

  template <typename ValueOf>
  TableWriter& column(std::string_view name, ValueOf value_of) {
    output_.write(",");
    write_json_array(name, length_, value_of, output_);
    return *this;
  }

  TableWriter& constant(std::initializer_list<std::string_view> names, std::string_view json) {
    for (const std::string_view name : names) {
      column(name, [json](size_t) { return json; });
    }
    return *this;
  }

  void end() { output_.write("},\n"); }

 private:
  size_t length_;
  Output& output_;
};

std::string number_or_null(int64_t number, bool is_known) {
  return is_known ? std::to_string(number) : "null";
}

}  // namespace

std::string_view categories() {
  return R"([{"name":"Other","color":"grey","subcategories":["Other"]},)"
         R"({"name":"Native","color":"yellow","subcategories":["Other"]},)"
         R"({"name":"Kernel","color":"orange","subcategories":["Other"]},)"
         R"({"name":"Java","color":"green","subcategories":["Other"]},)"
         R"({"name":"Generated","color":"blue","subcategories":["Other"]}])";
}

Tables::Tables(const Selection& selection, bool has_full_names)
    : selection_(selection), has_full_names_(has_full_names), stacks_(selection) {
  constexpr uint32_t not_yet = UINT32_MAX;
  stack_of_node_.assign(stacks_.size(), not_yet);

  const auto use = [this](FrameStacks::Node node) {
    if (stack_of_node_[node] == not_yet) {
      stack_of_node_[node] = add_root(node);
    }
    return stack_of_node_[node];
  };

  std::vector<uint32_t> frame_of_site(stacks_.sites().size(), not_yet);
  for (FrameStacks::Node node = stack_end_count; node < stacks_.size(); ++node) {
    uint32_t& frame = frame_of_site[stacks_.site_of(node)];
    frame = frame != not_yet ? frame : add_frame(stacks_.sites()[stacks_.site_of(node)]);

    const FrameStacks::Node parent = stacks_.parent(node);
    const bool has_caller = FrameStacks::shows_root(parent, node);
    const uint32_t caller = has_caller ? use(parent) : stack_rows_.size();

    stack_of_node_[node] = stack_rows_.size();
    stack_rows_.push_back({frame, stack_of_node_[node] - caller});
  }

  selection.for_each_stack([&](StackId stack, size_t, Cost) { use(stacks_.node_of(stack)); });
}

uint32_t Tables::add_root(FrameStacks::Node root) {
  frames_.push_back({.function = function_of(root, unknown_file)});
  stack_rows_.push_back({static_cast<uint32_t>(frames_.size() - 1)});
  return stack_rows_.size() - 1;
}

uint32_t Tables::add_frame(const FrameStacks::Site& site) {
  const Location& location = selection_.profile().locations[site.location];
  const Module& module = *selection_.loaded().modules[location.code];
  const auto address = relative_address(module, location);
  const uint32_t function = function_of(site.row, site.frame.file);

  // A line is taken to be in the file of its function.
  frames_.push_back({.function = function,
                     .address = address ? static_cast<int32_t>(*address) : none,
                     .library = library_of(location.code),
                     .inline_depth = std::min<uint32_t>(site.inline_depth, UINT8_MAX),
                     .category = category_of(module.code()),
                     .line = functions_[function].file == site.frame.file ? site.frame.line : 0});
  return frames_.size() - 1;
}

uint32_t Tables::function_of(Key row, SourceFileId file) {
  const auto [found, is_new] = function_of_row_.try_emplace(row, functions_.size());
  if (is_new) {
    const Label& label = stacks_.rows()[row];
    functions_.push_back({.name = add_string(exported_name(selection_, label, has_full_names_)),
                          .library = label.code ? library_of(*label.code) : none});
  }

  FunctionRow& function = functions_[found->second];
  if (function.file == unknown_file && file != unknown_file) {
    const auto [source, is_new_source] = source_of_file_.try_emplace(file, sources_.size());
    if (is_new_source) {
      sources_.push_back(add_string(selection_.resolution().files[file]));
    }
    function.file = file;
    function.source = source->second;
  }
  return found->second;
}

int32_t Tables::library_of(CodeId code) {
  const auto [found, is_new] = library_of_code_.try_emplace(code, libraries_.size());
  if (is_new) {
    libraries_.emplace_back(code, add_string(selection_.profile().codes[code].name()));
  }
  return found->second;
}

uint32_t Tables::add_string(std::string_view text) {
  const auto [found, is_new] = string_indexes_.try_emplace(std::string(text), strings_.size());
  if (is_new) {
    strings_.push_back(json_string(text));
  }
  return found->second;
}

std::string Tables::describe_library(CodeId id) const {
  const Code& code = selection_.profile().codes[id];

  return fmt::format(
      R"({{"arch":{0},"name":{1},"path":{2},"debugName":{1},"debugPath":{2},"breakpadId":"{3}",)"
      R"("codeId":{4}}})",
      json_string(selection_.profile().metadata.architecture), json_string(code.name()),
      json_string(code.path), breakpad_id(code.build_id),
      code.build_id.empty() ? "null" : json_string(code.build_id.hex()));
}

void Tables::write_frames(Output& output) const {
  TableWriter("stackTable", stack_rows_.size(), output)
      .column("frame", [&](size_t row) { return stack_rows_[row].frame; })
      .column("prefixOffset", [&](size_t row) { return stack_rows_[row].distance_to_caller; })
      .end();

  TableWriter("frameTable", frames_.size(), output)
      .column("func", [&](size_t row) { return frames_[row].function; })
      .column("address", [&](size_t row) { return frames_[row].address; })
      .column("lib", [&](size_t row) { return frames_[row].library; })
      .column("inlineDepth", [&](size_t row) { return frames_[row].inline_depth; })
      .column("category", [&](size_t row) { return frames_[row].category; })
      .column("line",
              [&](size_t row) { return number_or_null(frames_[row].line, frames_[row].line != 0); })
      .constant({"subcategory", "innerWindowID"}, "0")
      .constant({"nativeSymbol", "column", "originalLocation"}, "null")
      .end();
}

void Tables::write_functions(Output& output) const {
  const auto source_of = [&](size_t row) {
    return number_or_null(functions_[row].source, functions_[row].source != none);
  };

  // Each library is one resource.
  TableWriter("funcTable", functions_.size(), output)
      .column("name", [&](size_t row) { return functions_[row].name; })
      .column("resource", [&](size_t row) { return functions_[row].library; })
      .column("source", source_of)
      .constant({"isJS", "relevantForJS"}, "false")
      .constant({"lineNumber", "columnNumber", "originalLocation"}, "null")
      .end();

  TableWriter("resourceTable", libraries_.size(), output)
      .column("name", [&](size_t row) { return libraries_[row].second; })
      .column("type", [](size_t) { return library_resource; })
      .constant({"host"}, "null")
      .end();

  TableWriter("sources", sources_.size(), output)
      .column("filename", [&](size_t row) { return sources_[row]; })
      .constant({"startLine", "startColumn"}, "1")
      .constant({"id", "sourceMapURL", "content"}, "null")
      .end();
}

void Tables::write(Output& output) const {
  write_json_array(
      "libs", libraries_.size(),
      [&](size_t row) { return describe_library(libraries_[row].first); }, output);
  output.write(",\n\"shared\":{");

  write_frames(output);
  write_functions(output);
  TableWriter("nativeSymbols", 0, output)
      .constant({"libIndex", "address", "name", "functionSize"}, "")
      .end();
  TableWriter("sourceLocationTable", 0, output).constant({"source", "line", "column"}, "").end();

  write_json_array(
      "stringArray", strings_.size(), [&](size_t row) { return std::string_view(strings_[row]); },
      output);
  output.write("}");
}

}  // namespace hotlens::firefox
