#include "views/table.h"

#include "analysis/flat_tables.h"
#include "support/terminal.h"

namespace hotlens::views {

Json Table::describe(size_t row) const {
  Json fields = {{"name", printable(name(row))},
                 {"detail", printable(detail(row))},
                 {"self", describe_costs(costs_.self[row])},
                 {"total", describe_costs(costs_.total[row])}};

  if (const std::optional<Key> function = function_of(row)) {
    fields["function"] = describe_function(catalog_, *function);
  }
  add_fields(row, fields);
  return fields;
}

Json Table::steps_for_module(std::string_view module) {
  return {{"keep", "focus-module:" + printable(module)},
          {"drop", "drop-module:" + printable(module)}};
}

Json Table::steps_for_label(size_t row, bool has_value) const {
  const SampleLabel pair = {by_.substr(label_prefix.size()), name(row)};

  if (!has_value) {
    return {{"keep", "drop-label:" + pair.key}, {"drop", "label:" + pair.key}};
  }
  return {{"keep", label_step("label", pair)}, {"drop", label_step("drop-label", pair)}};
}

}  // namespace hotlens::views
