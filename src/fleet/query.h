// Runs the queries of sql/, or the user's own, on a dataset.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "fleet/duckdb.h"

namespace hotlens::fleet {

// The text of sql/NAME.sql.
std::optional<std::string_view> shipped_sql(std::string_view name);

struct Query {
  std::string dataset;
  std::string text;                               // One SELECT.
  std::map<std::string, std::string> parameters;  // For getvariable().
  size_t row_limit = SIZE_MAX;
};

// A line of JSON for each row.
std::string run_query(const Query& query, const DuckDb& duckdb);

}  // namespace hotlens::fleet
