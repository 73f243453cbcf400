#include "cli/query_formats.h"

#include <fmt/format.h>

#include "analysis/units.h"
#include "cli/csv.h"
#include "cli/json.h"
#include "cli/text_table.h"
#include "support/error.h"

namespace hotlens::cli {
namespace {

template <typename Visit>
void for_each_row(std::string_view rows, Visit visit) {
  for (bool is_first = true; !rows.empty(); is_first = false) {
    const Json row = Json::parse(take_until(rows, '\n'), nullptr, false);
    if (row.is_discarded()) {
      throw Error("a row holds NaN or infinity. Turn it into NULL in the query.");
    }
    visit(row, is_first);
  }
}

std::string plain_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : to_text(value);
}

Unit unit_of(const Json& row) {
  for (const Unit unit : {Unit::nanoseconds, Unit::bytes}) {
    if (row.contains("unit") && row["unit"] == unit_name(unit)) {
      return unit;
    }
  }
  return Unit::count;
}

std::string cell_text(std::string_view column, const Json& value, const Json& row) {
  if (!value.is_number()) {
    return plain_text(value);
  }

  const double number = value.get<double>();
  if (column == "change_share" || column == "error_share") {
    return fmt::format("{}{:.2f}",
                       column == "error_share" ? "±"
                       : number < 0            ? ""
                                               : "+",
                       100 * number);
  }
  if (column.ends_with("_share") && number >= 0) {
    return format_share(number);
  }
  if (column.ends_with("weight") && number >= 0 && number < 0x1p64) {
    return format_weight(static_cast<uint64_t>(number), unit_of(row));
  }
  return column.ends_with("samples") && value.is_number_unsigned() ? format_count(value)
                                                                   : plain_text(value);
}

// Beside functions, the event is the same in every row, and one of the two names is enough.
bool is_shown(std::string_view column, const Json& row, bool has_full_names) {
  if (!row.contains("function") || !row.contains("module") || !row.contains("event") ||
      !(row.contains("self_share") || row.contains("change_share"))) {
    return true;
  }

  const bool shows_full_name = has_full_names && row.contains("full_name");
  return column != "event" && column != "unit" &&
         column != (shows_full_name ? "function" : "full_name");
}

TextTable::Column describe_column(std::string name, const Json& value) {
  const bool is_number = value.is_number() || name.ends_with("_share");
  const unsigned expendability = name.ends_with("_samples") ? 2 : name.ends_with("_weight") ? 1 : 0;

  if (name.ends_with("_share")) {
    name.erase(name.rfind('_'));
  }
  return {printable(name), is_number ? TextTable::Kind::number : TextTable::Kind::text, "",
          expendability};
}

}  // namespace

void print_rows_as_text(std::string_view rows, bool has_full_names, Output& output) {
  TextTable table;

  for_each_row(rows, [&](const Json& row, bool is_first) {
    std::vector<TextTable::Cell> cells;

    for (const auto& [column, value] : row.items()) {
      const bool shows = is_shown(column, row, has_full_names);
      if (shows) {
        cells.push_back({cell_text(column, value, row)});
      }

      if (is_first && shows) {
        table.add_column(describe_column(column, value));
      } else if (is_first && column == "event") {
        output.print("Event: {}\n\n", printable(plain_text(value)));
      }
    }
    table.add_row(std::move(cells));
  });
  table.print(output, !has_full_names);
}

void print_rows_as_json(std::string_view rows, Output& output) {
  output.write("[");
  for_each_row(rows, [&](const Json& row, bool is_first) {
    output.print("{}\n{}", is_first ? "" : ",", to_text(row));
  });
  output.write("]\n");
}

void print_rows_as_csv(std::string_view rows, Output& output) {
  for_each_row(rows, [&](const Json& row, bool is_first) {
    std::vector<std::string> titles;
    std::vector<std::string> cells;

    for (const auto& [column, value] : row.items()) {
      titles.push_back(is_first ? text_cell(column) : "");
      cells.push_back(value.is_number() || value.is_null() ? plain_text(value)
                                                           : text_cell(plain_text(value)));
    }
    if (is_first) {
      output.print("{}\n", fmt::join(titles, ","));
    }
    output.print("{}\n", fmt::join(cells, ","));
  });
}

void print_rows_as_folded(std::string_view rows, Output& output) {
  for_each_row(rows, [&](const Json& row, bool) {
    if (!row.contains("stack") || !row.contains("count") || !row["count"].is_number()) {
      throw Error(
          "folded stacks need a query with the columns `stack` and `count`, as `flame` has");
    }
    output.print("{} {:.0f}\n", printable(plain_text(row["stack"])), row["count"].get<double>());
  });
}

}  // namespace hotlens::cli
