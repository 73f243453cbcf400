#include "symbols/go/program.h"

#include <algorithm>

namespace hotlens::go {
namespace {

// The runtime's `_func`, as far as it has stayed the same.
struct FunctionRecord {
  uint32_t start;
  uint32_t name;
  uint32_t argument_size;
  uint32_t defer_return;
  uint32_t frame_sizes;
  uint32_t files;
  uint32_t lines;
  uint32_t table_count;
  uint32_t file_list;
};

// It is followed by the offsets of the further value tables, and by those of the data.
struct FunctionFlags {
  uint8_t id;
  uint8_t flags;
  uint8_t padding;
  uint8_t data_count;
};

constexpr uint8_t top_frame_flag = 1;
constexpr uint8_t writes_stack_pointer_flag = 2;
constexpr uint32_t inline_index_table = 2;
constexpr uint32_t inline_tree_data = 3;

// Enough that no other data passes for inline trees.
constexpr size_t checked_tree_count = 32;

std::optional<uint32_t> word_at(Bytes words, uint64_t index) {
  ByteCursor cursor(words, index * sizeof(uint32_t));
  const auto word = cursor.read<uint32_t>();
  return cursor.ok() && word != UINT32_MAX ? std::optional(word) : std::nullopt;
}

}  // namespace

std::shared_ptr<const Program> Program::read(const ElfView& binary) {
  const auto data = find_runtime_data(binary);
  if (!data) {
    return nullptr;
  }

  // The ends differ where the linker has split the code, and moved the pieces apart.
  auto program = std::make_shared<Program>(*data);
  if (program->size() == 0 || ElfRange{(*program)[0].start, program->end_} != data->code ||
      !std::ranges::is_sorted(program->entries_, {}, &Entry::start)) {
    return nullptr;
  }

  for (const ElfAddress address : data->later_fields) {
    if (program->try_inline_trees(binary.bytes_at(address))) {
      break;
    }
  }
  return program;
}

Program::Program(const RuntimeData& data)
    : header_(data.header), tables_(data.tables), text_(data.text) {
  ByteCursor cursor(tables_, header_.functions);
  for (ByteCursor list(cursor.take_array(header_.function_count, sizeof(Entry))); !list.at_end();) {
    entries_.push_back(list.read<Entry>());
  }
  end_ = text_ + cursor.read<uint32_t>();
}

Function Program::operator[](size_t index) const {
  ByteCursor cursor(tables_, header_.functions + entries_[index].record);
  const auto record = cursor.read<FunctionRecord>();
  cursor.skip(header_.magic == TableHeader::magic_of_1_18 ? 0 : sizeof(uint32_t));  // First line.
  const auto flags = cursor.read<FunctionFlags>();
  const Bytes tables = cursor.take_array(record.table_count, sizeof(uint32_t));
  const Bytes data = cursor.take_array(flags.data_count, sizeof(uint32_t));

  return {.name = name_at(record.name),
          .start = text_ + entries_[index].start,
          .is_top_frame = (flags.flags & top_frame_flag) != 0,
          .switches_stack = (flags.flags & writes_stack_pointer_flag) != 0,
          .frame_sizes = record.frame_sizes,
          .files = record.files,
          .lines = record.lines,
          .inline_indexes = word_at(tables, inline_index_table).value_or(0),
          .file_list = record.file_list,
          .inline_tree = word_at(data, inline_tree_data)};
}

std::optional<Function> Program::find(ElfAddress address) const {
  const auto after = std::ranges::upper_bound(
      entries_, address, {}, [this](const Entry& entry) { return text_ + entry.start; });
  if (after == entries_.begin() || address >= end_) {
    return std::nullopt;
  }

  const Function function = (*this)[std::prev(after) - entries_.begin()];
  return function.frame_sizes != 0 ? std::optional(function) : std::nullopt;
}

std::vector<Symbol> Program::symbols() const {
  std::vector<Symbol> symbols;

  for (size_t index = 0; index < size(); ++index) {
    const Function function = (*this)[index];
    const ElfAddress next = index + 1 < size() ? text_ + entries_[index + 1].start : end_;
    const ElfAddress end = std::min(next, function.start + values(function.frame_sizes).end());
    if (!function.name.empty()) {
      symbols.push_back({function.name, {function.start, end}});
    }
  }
  return symbols;
}

ValueTable Program::values(uint32_t table) const {
  return {table != 0 ? slice_from(tables_, header_.value_tables + table) : Bytes(),
          header_.quantum};
}

std::string_view Program::name_at(uint32_t offset) const {
  // Names follow one another, each after the NUL of the one before.
  const Bytes names = slice_from(tables_, header_.names);
  const bool starts_name = offset == 0 || (offset < names.size() && names[offset - 1] == 0);
  return starts_name ? text_before_nul(names.subspan(offset)) : "";
}

std::string_view Program::file_name(const Function& function, int32_t number) const {
  const Bytes lists = slice_from(tables_, header_.file_lists);
  const auto offset =
      number >= 0 ? word_at(lists, uint64_t{function.file_list} + number) : std::nullopt;
  return offset ? text_before_nul(slice_from(tables_, header_.files + *offset)) : "";
}

InlinedCall Program::inlined_call(const Function& function, int32_t index) const {
  // An entry ends with the name and the site, and since Go 1.20 with a line after them.
  const bool is_old = header_.magic == TableHeader::magic_of_1_18;
  const uint64_t entry_size = is_old ? 20 : 16;
  const uint64_t name_position = is_old ? 12 : 4;
  if (!function.inline_tree || index < 0) {
    return {};
  }

  ByteCursor cursor(inline_trees_, *function.inline_tree + index * entry_size + name_position);
  const auto name = cursor.read<uint32_t>();
  const auto site = cursor.read<uint32_t>();
  return {cursor.ok() && name != 0 ? name_at(name) : "", site};
}

bool Program::has_sound_inline_tree(const Function& function) const {
  const ValueTable indexes = values(function.inline_indexes);

  return std::ranges::all_of(indexes.rows(), [&](const ValueTable::Row& row) {
    const InlinedCall call = inlined_call(function, row.value);
    return row.value < 0 ||
           (!call.name.empty() && call.site < indexes.end() && indexes.at(call.site) < row.value);
  });
}

bool Program::try_inline_trees(Bytes trees) {
  inline_trees_ = trees;

  for (size_t index = 0, checked = 0; index < size() && checked < checked_tree_count; ++index) {
    const Function function = (*this)[index];
    checked += function.inline_tree ? 1 : 0;
    if (!has_sound_inline_tree(function)) {
      inline_trees_ = {};
      return false;
    }
  }
  return true;
}

}  // namespace hotlens::go
