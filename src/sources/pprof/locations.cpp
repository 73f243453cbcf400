#include "sources/pprof/locations.h"

#include <algorithm>

#include "sources/foreign_names.h"

namespace hotlens::pprof {
namespace {

constexpr size_t deepest_inlining = 1000;

// From the outside in.
std::vector<Numbers<LineField>> lines_of(Message location) {
  std::vector<Numbers<LineField>> lines;

  for (protozero::pbf_reader reader(location.data(), location.size());
       lines.size() <= deepest_inlining &&
       reader.next(static_cast<uint32_t>(LocationField::line),
                   protozero::pbf_wire_type::length_delimited);) {
    lines.emplace_back(take_message(reader));
  }

  std::ranges::reverse(lines);
  return lines;
}

// Many writers leave one of the two names out, or repeat it.
RecordedFunction function_called(std::string_view name, std::string_view system_name,
                                 std::string_view module) {
  if (system_name.empty() && (name.empty() || is_placeholder_name(name, module))) {
    return {.name = std::string(name.empty() ? unknown_name : name)};
  }

  const std::string_view full_name = system_name.empty() ? name : system_name;
  const bool is_mangled = name.starts_with("_Z") || name.starts_with("_R");
  return {.name = std::string(is_mangled ? "" : name), .full_name = std::string(full_name)};
}

}  // namespace

Locations::Locations(const Document& document, const SearchOptions& search, LoadedProfile& loaded)
    : document_(document),
      context_(std::make_shared<SearchContext>(SearchContext{search})),
      profile_(loaded.profile),
      codes_(loaded) {
  entries_.reserve(document.locations.size());
  functions_.reserve(document.functions.size());
  name_ids_.reserve(document.functions.size());

  for (size_t index = 0; index < document.locations.size(); ++index) {
    entries_.push_back(read(document.locations[index]));
  }
}

Locations::Entry Locations::read(Message location) {
  const Numbers<LocationField> fields(location);
  Mapping& mapping = mapping_of(fields[LocationField::mapping_id]);

  std::vector<Numbers<LineField>> lines = lines_of(location);
  if (lines.size() > deepest_inlining) {
    throw document_.error(fmt::format("a location has more than {} lines", deepest_inlining));
  }
  std::erase_if(lines, [](const auto& line) { return line[LineField::function_id] == 0; });

  std::vector<RecordedFrame> frames;
  for (const Numbers<LineField>& line : lines) {
    const uint64_t number = line[LineField::line];
    frames.push_back({function_of(line[LineField::function_id], mapping.named_code),
                      number <= INT32_MAX ? static_cast<uint32_t>(number) : 0,
                      frames.empty() ? Tier::none : Tier::inlined});
  }

  if (frames.empty()) {
    return locate_address(mapping, fields[LocationField::address]);
  }

  const LocationId id = codes_.locate(mapping.named_code, frames);
  const auto mark = marks_.find(pair_key(mapping.named_code, frames.front().function));
  const bool is_mark = frames.size() == 1 && mark != marks_.end();
  return {id, id, is_mark ? mark->second : StackEnd::complete,
          static_cast<uint16_t>(frames.size())};
}

// gperftools and perf_to_profile leave it to the reader to find the names.
Locations::Entry Locations::locate_address(const Mapping& mapping, uint64_t address) {
  const Code& code = mapping.code;
  if (code.path == unknown_name || !code.mapped_range.contains({address})) {
    const LocationId id = unknown();
    return {id, id};
  }

  const FileOffset offset = code.mapped_offset + (address - code.mapped_range.start.value);
  if (mapping.has_functions || code.path.starts_with('[')) {
    document_.spend(code.name().size());
    const RecordedFrame frame = {codes_.function(
        mapping.named_code, {.name = fmt::format("{}+{:#x}", code.name(), offset.value)})};
    const LocationId id = codes_.locate(mapping.named_code, {&frame, 1});
    return {id, id};
  }

  // Each process has its own mapping of a library.
  const auto [file, is_new] = file_codes_.try_emplace(mapping.named_code, profile_.codes.size());
  if (is_new) {
    codes_.add_module(std::make_shared<Module>(code, context_));
  }

  // A caller's address is within its call or just after it. One step back is within it either way.
  return {codes_.locate({offset, file->second, AddressRole::instruction}),
          codes_.locate({offset, file->second, AddressRole::return_address})};
}

Locations::Mapping& Locations::mapping_of(uint64_t id) {
  const auto [found, is_new] = mappings_.try_emplace(id);
  Mapping& mapping = found->second;
  if (!is_new) {
    return mapping;
  }

  const Numbers<MappingField> fields(
      id != 0 ? document_.mappings[document_.find(document_.mappings, id, "mapping")] : "");
  mapping.code = {
      .kind = CodeKind::file,
      .path = std::string(module_path(document_.text(fields[MappingField::filename]))),
      .build_id = parse_build_id(document_.text(fields[MappingField::build_id])),
      .mapped_range = {{fields[MappingField::memory_start]}, {fields[MappingField::memory_limit]}},
      .mapped_offset = {fields[MappingField::file_offset]}};

  mapping.named_code = mapping.code.path == "[java]"
                           ? codes_.named_code("", {}, CodeKind::java)
                           : codes_.named_code(mapping.code.path, mapping.code.build_id);
  mapping.has_functions = fields[MappingField::has_functions] != 0;
  return mapping;
}

uint32_t Locations::function_of(uint64_t id, CodeId code) {
  const uint32_t index = document_.find(document_.functions, id, "function");
  if (const auto found = functions_.find(pair_key(code, index)); found != functions_.end()) {
    return found->second;
  }

  const Numbers<FunctionField> fields(document_.functions[index]);
  const Name name = {code, document_.text(fields[FunctionField::name]),
                     document_.text(fields[FunctionField::system_name])};
  const std::string_view file = document_.text(fields[FunctionField::filename]);

  RecordedFunction function =
      function_called(name.name, name.system_name, profile_.codes[code].name());
  function.file = file;
  function.namesake = number_namesake(name, file, fields[FunctionField::start_line]);

  const uint32_t recorded = codes_.function(code, function);
  if (const auto end = parse_incomplete_mark(function.name)) {
    marks_.emplace(pair_key(code, recorded), *end);
  }
  return functions_[pair_key(code, index)] = recorded;
}

// The format repeats a function for each file that its lines are in, and a merged profile repeats
// it for each version. So two of one name are distinct only if both their file and their start
// differ.
uint32_t Locations::number_namesake(const Name& name, std::string_view file, uint64_t start_line) {
  const auto [found, is_new] = name_ids_.try_emplace(name, namesakes_.size());
  const uint32_t id = found->second;
  if (is_new) {
    namesakes_.push_back({file, start_line});
    return 0;
  }

  Namesakes& namesakes = namesakes_[id];
  by_start_line_.try_emplace({id, namesakes.first_start_line}, 0);
  by_file_.try_emplace({id, namesakes.first_file}, 0);

  const auto same_file = file.empty() ? by_file_.end() : by_file_.find({id, file});
  const uint32_t otherwise = same_file != by_file_.end() ? same_file->second : namesakes.count;
  const uint32_t number = by_start_line_.try_emplace({id, start_line}, otherwise).first->second;

  by_file_.try_emplace({id, file}, number);
  namesakes.count += number == namesakes.count ? 1 : 0;
  return number;
}

}  // namespace hotlens::pprof
