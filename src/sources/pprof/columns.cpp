#include "sources/pprof/columns.h"

#include <algorithm>

#include "sources/limits.h"

namespace hotlens::pprof {
namespace {

struct Column {
  std::string_view name;
  std::string_view unit;
};

struct Scale {
  std::string_view name;
  std::string_view symbol;
  Unit unit;
  uint64_t size;
};

constexpr Scale scales[] = {
    {"nanosecond", "ns", Unit::nanoseconds, 1},
    {"microsecond", "us", Unit::nanoseconds, 1000},
    {"millisecond", "ms", Unit::nanoseconds, 1'000'000},
    {"second", "s", Unit::nanoseconds, 1'000'000'000},
    {"byte", "b", Unit::bytes, 1},
    {"kilobyte", "kb", Unit::bytes, 1 << 10},
    {"megabyte", "mb", Unit::bytes, 1 << 20},
    {"gigabyte", "gb", Unit::bytes, 1 << 30},
};

Scale scale_of(std::string_view unit) {
  std::string word(unit);
  std::ranges::transform(word, word.begin(), [](unsigned char letter) { return tolower(letter); });

  for (const Scale& scale : scales) {
    if (word == scale.name || word == std::string(scale.name) + "s" || word == scale.symbol) {
      return scale;
    }
  }
  return {.unit = Unit::count, .size = 1};
}

std::vector<Column> read_columns(const Document& document) {
  if (document.sample_types.empty() || document.sample_types.size() > most_events) {
    throw document.error(fmt::format("it has {} kinds of value, but must have from 1 to {}",
                                     document.sample_types.size(), most_events));
  }

  std::vector<Column> columns;
  for (const Message message : document.sample_types) {
    const Numbers<ValueTypeField> fields(message);
    columns.push_back(
        {document.text(fields[ValueTypeField::type]), document.text(fields[ValueTypeField::unit])});
  }
  return columns;
}

bool counts_the_next(const std::vector<Column>& columns, size_t index) {
  std::string_view name = columns[index].name;
  if (index + 1 == columns.size() || !name.ends_with(count_column_ending)) {
    return false;
  }

  name.remove_suffix(count_column_ending.size());
  return columns[index + 1].name.starts_with(name);
}

EventColumns describe(const std::vector<Column>& columns, size_t index,
                      std::optional<size_t> count) {
  const Column& column = columns[index];
  const Scale scale = scale_of(column.unit);

  // Without a count, a record may stand for any number of samples.
  return {.event = {.name = std::string(column.name),
                    .source = "pprof",
                    .unit = scale.unit,
                    .is_measured_by_weight = !count || scale.unit == Unit::bytes},
          .weight = index,
          .count = count,
          .scale = scale.size};
}

}  // namespace

std::vector<EventColumns> find_events(const Document& document) {
  const std::vector<Column> columns = read_columns(document);
  std::vector<EventColumns> events;
  std::optional<size_t> samples;

  for (size_t index = 0; index < columns.size(); ++index) {
    if (counts_the_next(columns, index)) {
      events.push_back(describe(columns, index + 1, index));
      ++index;
    } else if (columns[index].name == samples_column || columns[index].name == "sample") {
      samples = index;
      events.push_back(describe(columns, index, index));
    } else {
      events.push_back(describe(columns, index, std::nullopt));
    }
  }

  // Beside one other column, as in Go's CPU profiles, the samples are that one's.
  if (samples && columns.size() == 2) {
    return {describe(columns, 1 - *samples, samples)};
  }

  const std::string_view chosen =
      document.text(document.numbers[ProfileField::default_sample_type]);
  auto first =
      std::ranges::find_if(events, [&](const auto& entry) { return entry.event.name == chosen; });
  first = first != events.end() ? first : events.end() - 1;
  std::rotate(events.begin(), first, first + 1);
  return events;
}

}  // namespace hotlens::pprof
