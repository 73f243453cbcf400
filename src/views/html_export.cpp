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

bool holds_source(const Json& code) {
  return std::ranges::any_of(code["files"], [](const Json& file) {
    return std::ranges::any_of(file["lines"],
                               [](const Json& line) { return line.contains("text"); });
  });
}

// The first rows in the table's own order, and the first by total.
Json answer_largest_rows(const Stage& stage, const Query& query) {
  Json table = answer_table(stage, query);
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

class AnswerCollector {
 public:
  explicit AnswerCollector(const Stage& stage) : stage_(stage), share_(stage.events().size()) {}

  void add_event(const std::string& event) {
    event_ = event;
    save("totals", answer_totals, {});
    save("findings", answer_findings, {});
    save("regions", answer_regions, {});

    for (const char* direction : {"top-down", "bottom-up"}) {
      save("flame", answer_flame,
           {{"direction", direction},
            {"boxes", std::to_string(most_boxes / share_)},
            {"fine", "1"}});
    }
    add_tables();
    add_hottest_functions();
  }

  Json finish() {
    Json overview = answer_overview(stage_, {});
    overview["losses"] = Json::array();

    return {{"overview", std::move(overview)},
            {"holdsSource", holds_source_},
            {"answers", std::move(answers_)}};
  }

 private:
  using Route = Json (*)(const Stage& stage, const Query& query);

  // Null if the question has no answer, as for a table of labels in a run without them.
  const Json* save(std::string_view route, Route answer, Query query) {
    std::string key = fmt::format("{}\n{}", route, event_);
    for (const std::string_view name : distinguishing) {
      key += '\n' + query.text(name);
    }

    try {
      query.add("event", event_);
      Json saved = answer(stage_, query);
      return &(answers_[key] = std::move(saved));
    } catch (const Error&) {
      return nullptr;
    }
  }

  void add_tables() {
    std::vector<std::string> subjects = {"function", "line",   "file",   "module",
                                         "tier",     "thread", "process"};
    for (const std::string& key : stage_.setup().first().profile.labels.keys()) {
      subjects.push_back(std::string(label_prefix) + key);
    }

    for (const std::string& by : subjects) {
      const size_t rows = most_rows / share_ / (by == "function" ? 1 : 5);
      save("table", answer_largest_rows, {{"by", by}, {"count", std::to_string(rows / 2)}});
    }
  }

  // By self cost or by its change, and then the functions whose machine code is hottest.
  std::vector<std::string> choose_functions() const {
    const Query query = {
        {"event", event_}, {"by", "function"}, {"count", std::to_string(hottest_functions)}};
    std::vector<std::string> ids;

    for (const Json& rows :
         {answer_table(stage_, query)["rows"], answer_regions(stage_, query)["regions"]}) {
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
    return ids;
  }

  void add_hottest_functions() {
    code_bytes_ = 0;

    for (const std::string& id : choose_functions()) {
      save("calls", answer_calls, {{"function", id}});

      const Json* code = add_code({{"function", id}});
      if (code != nullptr && stage_.setup().is_comparison()) {
        save_code({{"function", id}, {"side", "before"}});
      } else if (code != nullptr) {
        const Json& versions = (*code)["versions"];
        for (size_t index = 0; index < std::min(versions.size(), most_versions); ++index) {
          add_code({{"function", id}, {"version", versions[index]["id"]}});
        }
      }
    }
  }

  const Json* add_code(Query query) {
    return code_bytes_ < most_code_bytes / share_ ? save_code(std::move(query)) : nullptr;
  }

  const Json* save_code(Query query) {
    const Json* code = save("code", answer_code, std::move(query));
    if (code != nullptr) {
      code_bytes_ += to_text(*code).size();
      holds_source_ |= holds_source(*code);
    }
    return code;
  }

  const Stage& stage_;
  size_t share_;
  std::string event_;
  Json answers_ = Json::object();
  size_t code_bytes_ = 0;
  bool holds_source_ = false;
};

}  // namespace

bool write_html(const Viewer& viewer, Output& output) {
  AnswerCollector collector(viewer.stage());
  for (const Measure& event : viewer.stage().events()) {
    collector.add_event(event.name);
  }

  const Json saved = collector.finish();
  output.write(make_page(to_text(saved)));
  return saved["holdsSource"];
}

}  // namespace hotlens::views
