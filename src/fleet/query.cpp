#include "fleet/query.h"

#include <glob.h>

#include "support/error.h"

namespace hotlens::fleet {
namespace {

bool has_samples(const File& dataset) {
  glob_t found = {};
  const std::string pattern = path_of(dataset) + "/samples/*/*/*.parquet";

  const bool has_any = glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found) == 0;
  globfree(&found);
  return has_any;
}

}  // namespace

std::optional<std::string_view> shipped_sql(std::string_view name) {
  static const std::map<std::string_view, std::string_view> texts = {
#include "shipped_sql.inc"
  };

  const auto found = texts.find(name);
  return found != texts.end() ? std::optional(found->second) : std::nullopt;
}

std::string run_query(const Query& query, const DuckDb& duckdb) {
  const File dataset = File::open(query.dataset);
  if (!has_samples(dataset)) {
    throw Error("{}: not a dataset. `hotlens export FILE --format parquet -o FOLDER` makes one.",
                query.dataset);
  }

  std::string script = fmt::format("SET VARIABLE dataset = '{}';\n", path_of(dataset));
  for (const auto& [name, value] : query.parameters) {
    script += fmt::format("SET VARIABLE \"{}\" = {};\n", name, literal(value));
  }
  script.append(*shipped_sql("duckdb")).append(*shipped_sql("chosen"));

  // The text may end in a semicolon or a comment.
  const File rows = File::temporary();
  script += fmt::format(
      "CREATE TEMPORARY VIEW result AS\n{}\n;\n"
      "COPY (FROM result {}) TO '{}' (FORMAT json, USE_TMP_FILE false);",
      query.text, query.row_limit != SIZE_MAX ? fmt::format("LIMIT {}", query.row_limit) : "",
      path_of(rows));

  duckdb.run(script, {&dataset, &rows});
  return content_of(rows);
}

}  // namespace hotlens::fleet
