#include "views/html_export.h"

#include <algorithm>
#include <set>

#include "analysis/flat_tables.h"
#include "support/error.h"
#include "views/page.h"
#include "views/routes.h"

namespace hotlens::views {
namespace {

// The events share these, which keeps the file small enough to send by mail.
constexpr size_t most_boxes = 60'000;
constexpr size_t most_rows = 10'000;
constexpr size_t most_code_bytes = 8'000'000;

constexpr size_t hottest_functions = 30;
constexpr size_t most_versions = 4;

// The parameters that tell answers apart, in the order that web/src/backend/saved_backend.ts has.
constexpr std::string_view distinguishing[] = {"direction", "by", "function", "side", "version"};

using Route = Json (*)(const Stage& stage, const Query& query);

bool holds_source(const Json& code) {
  return std::ranges::any_of(code["files"], [](const Json& file) {
    return std::ranges::any_of(file["lines"],
                               [](const Json& line) { return line.contains("text"); });
  });
}

// The first rows in the table's own order, and the first by total.
Json answer_largest_rows(const Stage& stage, const Query& query) {
  Json table = answer_table(stage, query);
  if (table["rows"].size() == table["count"]) {
    return table;
  }
  const std::set<Json> taken(table["rows"].begin(), table["rows"].end());

  Query by_total = query;
  by_total.add("sort", "total:0");
  for (Json more = answer_table(stage, by_total); Json & row : more["rows"]) {
    if (!taken.contains(row)) {
      table["rows"].push_back(std::move(row));
    }
  }
  return table;
}

// Some of the saved answers, as members of a JSON object. Each worker fills its own.
class Answers {
 public:
  Answers(const Stage& stage, std::string event) : stage_(stage), event_(std::move(event)) {}

  const std::string& text() const { return text_; }
  bool has_source() const { return has_source_; }

  // A refusal is saved too, so that the page tells the same cause as with a server.
  Json save(std::string_view route, Route answer, Query query) {
    std::string key = fmt::format("{}\n{}", route, event_);
    for (const std::string_view name : distinguishing) {
      key += '\n' + query.text(name);
    }

    Json saved;
    try {
      query.add("event", event_);
      saved = answer(stage_, query);
    } catch (const Error& error) {
      saved = {{"refusal", error.what()}};
    }

    text_ += fmt::format(",{}:{}", to_text(Json(key)), to_text(saved));
    has_source_ |= saved.contains("files") && holds_source(saved);
    return saved;
  }

  // The page finds the version that is shown first under its id as well.
  void save_code(const std::string& id, size_t most_bytes) {
    const Json code = save("code", answer_code, {{"function", id}});
    if (stage_.setup().is_comparison()) {
      save("code", answer_code, {{"function", id}, {"side", "before"}});
      return;
    }

    const Json versions = code.value("versions", Json::array());
    for (size_t index = 0; index < std::min(versions.size(), most_versions); ++index) {
      if (versions[index]["id"] != code["version"] && text_.size() < most_bytes) {
        save("code", answer_code, {{"function", id}, {"version", versions[index]["id"]}});
      }
    }
  }

 private:
  const Stage& stage_;
  std::string event_;
  std::string text_;
  bool has_source_ = false;
};

class AnswerCollector {
 public:
  explicit AnswerCollector(const Stage& stage)
      : stage_(stage), share_(stage.events().size()), pool_(stage.setup().threads) {}

  void add_event(const std::string& event) {
    event_ = event;
    Json functions;
    Json regions;

    std::vector<Task> tasks = {
        [&](Answers& answers) { functions = save_table(answers, "function"); },
        [&](Answers& answers) { regions = answers.save("regions", answer_regions, {}); },
        [](Answers& answers) { answers.save("totals", answer_totals, {}); },
        [](Answers& answers) { answers.save("findings", answer_findings, {}); }};
    plan_flames(tasks);
    plan_tables(tasks);
    std::ranges::for_each(run(tasks), [this](const Answers& answers) { keep(answers); });

    std::vector<std::string> ids;
    list_functions(functions["rows"], ids);
    list_functions(regions["regions"], ids);
    add_functions(ids);
  }

  bool has_source() const { return has_source_; }

  std::string finish() const {
    Json overview = answer_overview(stage_, {});
    overview["losses"] = Json::array();

    return fmt::format(R"({{"overview":{},"holdsSource":{},"answers":{{{}}}}})", to_text(overview),
                       has_source_, std::string_view(text_).substr(text_.empty() ? 0 : 1));
  }

 private:
  using Task = std::function<void(Answers&)>;

  std::vector<Answers> run(const std::vector<Task>& tasks) {
    std::vector<Answers> results(tasks.size(), Answers(stage_, event_));
    pool_.for_each(tasks.size(), [&](size_t index) { tasks[index](results[index]); });
    return results;
  }

  void keep(const Answers& answers) {
    text_ += answers.text();
    has_source_ |= answers.has_source();
  }

  void plan_flames(std::vector<Task>& tasks) const {
    for (const char* direction : {"top-down", "bottom-up"}) {
      const Query query = {
          {"direction", direction}, {"boxes", std::to_string(most_boxes / share_)}, {"fine", "1"}};
      tasks.emplace_back([query](Answers& answers) { answers.save("flame", answer_flame, query); });
    }
  }

  Json save_table(Answers& answers, const std::string& by) const {
    const size_t rows = most_rows / share_ / (by == "function" ? 1 : 5);
    return answers.save("table", answer_largest_rows,
                        {{"by", by}, {"count", std::to_string(rows / 2)}});
  }

  void plan_tables(std::vector<Task>& tasks) const {
    std::vector<std::string> subjects = {"line", "file", "module", "tier", "thread", "process"};
    for (const std::string& key : stage_.setup().first().profile.labels.keys()) {
      subjects.push_back(std::string(label_prefix) + key);
    }

    for (const std::string& by : subjects) {
      tasks.emplace_back([this, by](Answers& answers) { save_table(answers, by); });
    }
  }

  // Adds those of the first rows that are new.
  void list_functions(const Json& rows, std::vector<std::string>& ids) const {
    for (size_t row = 0; row < std::min(rows.size(), hottest_functions); ++row) {
      if (!rows[row].contains("function") || rows[row]["function"].contains("address")) {
        continue;
      }

      const std::string id = stage_.catalog()[rows[row]["function"]["key"].get<Key>()].id();
      if (std::ranges::find(ids, id) == ids.end()) {
        ids.push_back(id);
      }
    }
  }

  // The code of later functions is left out once the budget is spent.
  void add_functions(const std::vector<std::string>& ids) {
    const size_t budget = most_code_bytes / share_;
    std::vector<Task> tasks;

    for (const std::string& id : ids) {
      tasks.emplace_back([&id](Answers& answers) {
        answers.save("calls", answer_calls, {{"function", id}});
      });
      tasks.emplace_back([&id, budget](Answers& answers) { answers.save_code(id, budget / 4); });
    }

    const std::vector<Answers> results = run(tasks);
    size_t code_bytes = 0;
    for (size_t index = 0; index < results.size(); index += 2) {
      keep(results[index]);
      if (code_bytes < budget) {
        keep(results[index + 1]);
        code_bytes += results[index + 1].text().size();
      }
    }
  }

  const Stage& stage_;
  size_t share_;
  WorkerPool pool_;
  std::string event_;
  std::string text_;
  bool has_source_ = false;
};

}  // namespace

bool write_html(const Viewer& viewer, Output& output) {
  AnswerCollector collector(viewer.stage());
  for (const Measure& event : viewer.stage().events()) {
    collector.add_event(event.name);
  }

  output.write(make_page(collector.finish()));
  return collector.has_source();
}

}  // namespace hotlens::views
