#include "exchange/pprof_tables.h"

#include <algorithm>

#include "support/terminal.h"

namespace hotlens::pprof {
namespace {

// Each mapping that has to be made up gets a range of its own.
constexpr int made_up_range_bits = 40;

bool has_file_offsets(const Code& code) {
  return code.kind == CodeKind::file || code.kind == CodeKind::vdso ||
         code.kind == CodeKind::kernel_module || code.kind == CodeKind::kernel_blob;
}

// pprof takes the first mapping for the program.
bool is_program(const Code& code) {
  return !code.path.empty() && !code.name().starts_with('[') && !code.is_in_kernel() &&
         code.name().find(".so") == std::string_view::npos;
}

std::string_view file_name_in_mapping(const Code& code) {
  return file_name_of(code.path) == code.name() || code.kind == CodeKind::kernel ? code.path
                                                                                 : code.name();
}

}  // namespace

Tables::Tables(const Selection& selection, const FrameStacks& stacks, bool has_full_names)
    : selection_(selection),
      stacks_(stacks),
      has_full_names_(has_full_names),
      steps_(stacks.size()) {
  string("");

  for (FrameStacks::Node node = stack_end_count; node < stacks.size(); ++node) {
    const FrameStacks::Node parent = stacks.parent(node);
    const uint32_t site = stacks.site_of(node);

    const bool is_inlined =
        !stacks.is_root(parent) && stacks.site_of(parent) < site &&
        stacks.sites()[stacks.site_of(parent)].location == stacks.sites()[site].location;
    steps_[node] = is_inlined ? Step{runs_.child(steps_[parent].run, site), steps_[parent].caller}
                              : Step{runs_.child(0, site), parent};
  }
  number_locations();
}

// In the profile's order, so that equal rows of a report keep theirs when it is read back.
void Tables::number_locations() {
  location_ids_.resize(runs_.size());
  std::vector<bool> is_visited(stacks_.size());

  selection_.for_each_stack([&](StackId stack, size_t, Cost) {
    const FrameStacks::Node leaf = stacks_.node_of(stack);
    FrameStacks::Node node = leaf;
    for (; !stacks_.is_root(node) && !is_visited[node]; node = steps_[node].caller) {
      is_visited[node] = true;
      location_ids_[steps_[node].run] = 1;
    }
    if (stacks_.is_root(node) && FrameStacks::shows_root(node, leaf)) {
      location_ids_[node] = 1;
    }
  });

  for (PrefixTree::Node run = 0; run < runs_.size(); ++run) {
    if (location_ids_[run] != 0) {
      used_runs_.push_back(run);
    }
  }
  std::ranges::stable_sort(used_runs_, {}, [this](PrefixTree::Node run) { return runs_.key(run); });

  for (size_t index = 0; index < used_runs_.size(); ++index) {
    location_ids_[used_runs_[index]] = index + 1;
  }
}

uint64_t Tables::string(std::string_view text) {
  const auto [found, is_new] = string_ids_.try_emplace(std::string(text), strings_.size());
  if (is_new) {
    strings_.push_back(printable(text));
  }
  return found->second;
}

void Tables::list_locations(FrameStacks::Node leaf, std::vector<uint32_t>& ids) const {
  FrameStacks::Node node = leaf;
  for (; !stacks_.is_root(node); node = steps_[node].caller) {
    ids.push_back(location_ids_[steps_[node].run]);
  }
  if (FrameStacks::shows_root(node, leaf)) {
    ids.push_back(location_ids_[node]);
  }
}

// The format tells functions of one name apart by the line that they start at. The first line that
// was sampled is the nearest thing to it.
void Tables::number_namesakes() {
  std::vector<uint32_t> first_lines(stacks_.rows().size(), UINT32_MAX);
  for (const FrameStacks::Site& site : stacks_.sites()) {
    first_lines[site.row] =
        std::min(first_lines[site.row], site.frame.line != 0 ? site.frame.line : UINT32_MAX);
  }

  std::map<std::pair<std::string_view, std::string_view>, std::vector<Key>> namesakes;
  for (Key row = stack_end_count; row < stacks_.rows().size(); ++row) {
    const Function& function = selection_.resolution().functions[*stacks_.rows()[row].function];
    namesakes[{selection_.profile().codes[function.code].name(),
               function.is_named() ? function.linker_name : function.name}]
        .push_back(row);
  }

  start_lines_.resize(first_lines.size());
  for (auto& [name, rows] : namesakes) {
    std::ranges::stable_sort(rows, {}, [&](Key row) { return first_lines[row] + 1; });

    uint32_t previous = 0;
    for (size_t index = 0; rows.size() > 1 && index < rows.size(); ++index) {
      const uint32_t line = first_lines[rows[index]];
      previous = start_lines_[rows[index]] = std::max(previous + 1, line != UINT32_MAX ? line : 0);
    }
  }
}

void Tables::plan_mappings(ProfileMessage& message) {
  const Profile& profile = selection_.profile();
  std::map<CodeId, std::pair<FileOffset, FileOffset>> bounds;

  for (const PrefixTree::Node run : used_runs_) {
    if (!runs_.is_root(run)) {
      const Location& location = profile.locations[stacks_.sites()[runs_.key(run)].location];
      const FileOffset offset =
          has_addresses(profile.codes[location.code].kind) ? location.lookup() : FileOffset();
      auto& [low, high] = bounds.try_emplace(location.code, offset, offset).first->second;
      low = std::min(low, offset);
      high = std::max(high, offset);
    }
  }

  std::vector<CodeId> order;
  for (const auto& entry : bounds) {
    order.push_back(entry.first);
  }
  std::stable_partition(order.begin(), order.end(),
                        [&](CodeId code) { return is_program(profile.codes[code]); });

  for (const CodeId id : order) {
    const Code& code = profile.codes[id];
    const auto [low, high] = bounds[id];
    Mapping mapping = {mappings_.size() + 1, {{low.value}, {high.value + 1}}, low};

    const bool fits_recorded =
        low >= code.mapped_offset && high - code.mapped_offset < code.mapped_range.size();
    if (has_file_offsets(code) && fits_recorded) {
      mapping = {mapping.id, code.mapped_range, code.mapped_offset};
    } else if (has_file_offsets(code)) {
      const RuntimeAddress start = {mapping.id << made_up_range_bits};
      mapping = {mapping.id, {start, start + (high.value + 1)}, {0}};
    }

    write_mapping(code, mapping, message);
    mappings_.emplace(id, mapping);
  }
}

void Tables::write_mapping(const Code& code, const Mapping& mapping, ProfileMessage& profile) {
  protozero::pbf_builder<MappingField> message(profile, ProfileField::mapping);

  message.add_uint64(MappingField::id, mapping.id);
  message.add_uint64(MappingField::memory_start, mapping.range.start.value);
  message.add_uint64(MappingField::memory_limit, mapping.range.end.value);
  message.add_uint64(MappingField::file_offset, mapping.offset.value);
  message.add_uint64(MappingField::filename, string(file_name_in_mapping(code)));
  message.add_uint64(MappingField::build_id, string(code.build_id.hex()));

  // Or pprof would name the addresses again, from whichever build it finds at the path.
  for (const MappingField field :
       {MappingField::has_functions, MappingField::has_filenames, MappingField::has_line_numbers,
        MappingField::has_inline_frames}) {
    message.add_bool(field, true);
  }
}

// A function of pprof has one file, so one of ours may be several.
uint64_t Tables::function_id(Key row, SourceFileId file) {
  const auto [found, is_new] =
      function_ids_.try_emplace(pair_key(row, file), functions_.size() + 1);
  if (is_new) {
    functions_.emplace_back(row, file);
  }
  return found->second;
}

void Tables::write_location(PrefixTree::Node run, ProfileMessage& profile) {
  protozero::pbf_builder<LocationField> message(profile, ProfileField::location);
  message.add_uint64(LocationField::id, location_ids_[run]);

  const auto add_line = [&](Key row, const Frame& frame) {
    protozero::pbf_builder<LineField> line(message, LocationField::line);
    line.add_uint64(LineField::function_id, function_id(row, frame.file));
    line.add_uint64(LineField::line, frame.line);
  };

  if (runs_.is_root(run)) {
    add_line(run, {});
    return;
  }

  const Location& location =
      selection_.profile().locations[stacks_.sites()[runs_.key(run)].location];
  const Mapping& mapping = mappings_.at(location.code);
  message.add_uint64(LocationField::mapping_id, mapping.id);
  if (has_addresses(selection_.profile().codes[location.code].kind)) {
    message.add_uint64(LocationField::address,
                       mapping.range.start.value + (location.lookup() - mapping.offset));
  }

  for (; !runs_.is_root(run); run = runs_.parent(run)) {
    const FrameStacks::Site& site = stacks_.sites()[runs_.key(run)];
    add_line(site.row, site.frame);
  }
}

void Tables::write_function(size_t index, ProfileMessage& profile) {
  const auto [row, file] = functions_[index];
  const Label& label = stacks_.rows()[row];
  const Resolution& resolution = selection_.resolution();

  const std::string name = exported_name(selection_, label, has_full_names_);
  const std::string system_name =
      label.function ? printable(resolution.functions[*label.function].linker_name) : "";

  // If the two are equal, pprof cuts out of the name whatever looks like C++'s arguments.
  const bool would_be_cut = system_name == name && name.find_first_of("<(") != std::string::npos;

  protozero::pbf_builder<FunctionField> message(profile, ProfileField::function);
  message.add_uint64(FunctionField::id, index + 1);
  message.add_uint64(FunctionField::name, string(name));
  message.add_uint64(FunctionField::system_name, would_be_cut ? 0 : string(system_name));
  message.add_uint64(FunctionField::filename, string(resolution.files[file]));
  message.add_uint64(FunctionField::start_line, start_lines_[row]);
}

void Tables::write(ProfileMessage& profile) {
  number_namesakes();
  plan_mappings(profile);

  for (const PrefixTree::Node run : used_runs_) {
    write_location(run, profile);
  }
  for (size_t index = 0; index < functions_.size(); ++index) {
    write_function(index, profile);
  }
  for (const std::string& text : strings_) {
    profile.add_string(ProfileField::string_table, text);
  }
}

}  // namespace hotlens::pprof
