// hotlens query: asks a dataset of many recordings.
#include "fleet/query.h"

#include <unistd.h>

#include <memory>

#include "cli/export_parquet.h"
#include "cli/messages.h"
#include "cli/query_formats.h"
#include "cli/wall_time.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

constexpr size_t most_labels = 4;  // sql/chosen.sql has as many places.
constexpr unsigned default_text_rows = 30;
constexpr unsigned not_given = UINT32_MAX;

struct QueryOptions {
  std::string dataset;
  std::string query;
  std::string sql;
  std::map<std::string, std::string> parameters = {{"version_key", "version"}};
  std::vector<std::string> labels;
  std::string since;
  std::string until;

  std::string format;
  std::string output = "-";
  bool opens_viewer = false;
  unsigned limit = not_given;
  bool has_full_names = false;
  unsigned jobs = 0;

  bool is_ranking() const { return query == "top" || query == "versions"; }
};

void check_versions(std::string_view query, bool has_before, bool has_after) {
  const bool is_other = query == "top" || query == "flame" || query == "summary";
  if (query == "versions" ? !has_before || !has_after : is_other && (has_before || has_after)) {
    throw Error::usage("the query `versions`, and no other, takes both --before and --after");
  }
}

// Fills in what follows from the other options.
void settle(QueryOptions& options) {
  const bool has_before = !options.parameters["before"].empty();
  const bool has_after = !options.parameters["after"].empty();

  if (options.dataset.empty()) {
    throw Error::usage("name the folder of a dataset. See `hotlens query --help`.");
  }
  if (!options.sql.empty() && !options.query.empty()) {
    throw Error::usage("give --sql or the name of a query, not both");
  }
  if (options.query.empty() && options.sql.empty()) {
    options.query = has_before || has_after ? "versions" : options.opens_viewer ? "flame" : "top";
  }
  check_versions(options.query, has_before, has_after);

  if (options.opens_viewer || options.format.empty()) {
    options.format = options.opens_viewer || options.query == "flame" ? "folded" : "text";
  }
}

std::string text_of(const QueryOptions& options) {
  if (!options.sql.empty()) {
    return options.sql;
  }
  if (options.is_ranking() || options.query == "flame" || options.query == "summary") {
    return std::string(*fleet::shipped_sql(options.query));
  }
  if (options.query != "-" && !file_status(options.query)) {
    throw Error::usage("{}: expected top, flame, versions, summary or a file of SQL",
                       options.query);
  }

  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  const std::string text = File::open(options.query).read_all();
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::map<std::string, std::string> parameters_of(const QueryOptions& options) {
  std::map<std::string, std::string> parameters = options.parameters;
  std::erase_if(parameters, [](const auto& entry) { return entry.second.empty(); });

  if (!options.since.empty()) {
    parameters["since_ns"] = std::to_string(parse_wall_time(options.since, "--since"));
  }
  if (!options.until.empty()) {
    parameters["until_ns"] = std::to_string(parse_wall_time(options.until, "--until"));
  }

  if (options.labels.size() > most_labels) {
    throw Error::usage("at most {} labels can be given. For more, use --sql.", most_labels);
  }
  for (size_t number = 1; number <= options.labels.size(); ++number) {
    std::tie(parameters[fmt::format("key_{}", number)],
             parameters[fmt::format("value_{}", number)]) =
        split_label(options.labels[number - 1], "--label");
  }
  return parameters;
}

size_t row_limit(const QueryOptions& options) {
  if (options.limit == not_given) {
    return options.format == "text" && options.is_ranking() ? default_text_rows : SIZE_MAX;
  }
  return options.limit != 0 ? options.limit : SIZE_MAX;
}

[[noreturn]] void open_viewer(std::string_view rows) {
  const File stacks = File::temporary();
  Output output(fleet::path_of(stacks));
  print_rows_as_folded(rows, output);
  output.commit();

  dup2(stacks.descriptor(), STDIN_FILENO);
  execl("/proc/self/exe", "hotlens", "view", "-", nullptr);
  throw Error("cannot start the viewer: {}", describe_errno());
}

void print_rows(std::string_view rows, const QueryOptions& options) {
  Output output(options.output);

  if (options.format == "text") {
    print_rows_as_text(rows, options.has_full_names, output);
  } else if (options.format == "json") {
    print_rows_as_json(rows, output);
  } else if (options.format == "csv") {
    print_rows_as_csv(rows, output);
  } else {
    print_rows_as_folded(rows, output);
  }
  output.commit();
}

int run_query(QueryOptions options) {
  settle(options);

  const fleet::Query query = {options.dataset, text_of(options), parameters_of(options),
                              row_limit(options)};
  const std::string rows = fleet::run_query(query, fleet::DuckDb(options.jobs));

  if (rows.empty()) {
    throw Error("{}: {}. `hotlens query {} summary` shows what it holds.", options.dataset,
                options.query == "versions" ? "one of the versions has no samples that match"
                                            : "nothing matches",
                shell_quoted(options.dataset));
  }
  if (options.opens_viewer) {
    open_viewer(rows);
  }
  print_rows(rows, options);
  return 0;
}

}  // namespace

void add_query_command(CLI::App& program) {
  const auto options = std::make_shared<QueryOptions>();
  Command command(program, "query", "Ask a Parquet dataset of many recordings");

  command.text("DATASET", "", options->dataset, "A folder from `export --format parquet`");
  command.text("QUERY", "", options->query,
               "top (the default), flame, versions, summary, or a file of SQL");
  command.text("--sql", "SELECT", options->sql, "A query of your own");
  command.flag("--view", options->opens_viewer, "Open the flame graph in `hotlens view`");
  command.choice("--format", {"text", "json", "csv", "folded"}, options->format,
                 "Output format (default: text; folded for flame)");
  command.text("-o,--output", "FILE", options->output, "Write here rather than to standard output");
  command.number("-n,--limit", {0U, not_given - 1}, options->limit,
                 "Rows to show; 0 for all (default for the text of top and versions: 30)");
  command.flag("--full-names", options->has_full_names,
               "Show parameters and template arguments in full");
  command.number("-j,--jobs", {1U, 1024U}, options->jobs, "Threads to use (default: one per CPU)");

  command.begin_group("Filters (exact values, not patterns)");
  command.text("--service", "NAME", options->parameters["service"], "Keep this service");
  command.text("-e,--event", "NAME", options->parameters["event"],
               "Look at this event (default: CPU time)");
  command.list("--label", "KEY=VALUE", options->labels, "Keep the samples that have this label");
  command.text("--since", "TIME", options->since, "From this time in UTC, or so long ago: 2h");
  command.text("--until", "TIME", options->until, "Up to this time, which is excluded");

  command.begin_group("For versions");
  command.text("--before", "VALUE", options->parameters["before"], "The old version");
  command.text("--after", "VALUE", options->parameters["after"], "The new version");
  command.text("--key", "KEY", options->parameters["version_key"],
               "The label that holds them (default: version)");

  command.examples(
      R"(  hotlens query fleet --service shop --since 2h            The hottest functions
  hotlens query fleet --label endpoint=/cart --view        A flame graph
  hotlens query fleet --service shop --before 1.3 --after 1.4
  hotlens query fleet --sql 'SELECT thread, sum(samples) FROM chosen GROUP BY 1')");
  command.on_run([options] { return run_query(*options); });
}

}  // namespace hotlens::cli
