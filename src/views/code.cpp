// The answer with the code of one function.
#include <algorithm>

#include "analysis/annotation/candidates.h"
#include "support/error.h"
#include "support/terminal.h"
#include "views/code_instructions.h"
#include "views/code_sources.h"
#include "views/code_versions.h"
#include "views/routes.h"

namespace hotlens::views {
namespace {

const Scene::Part& part_of_side(const Scene& scene, const Query& query) {
  const auto side = query.text("side") == "before" ? diff::Side::before : diff::Side::after;
  const auto found = std::ranges::find(scene.parts(), side, &Scene::Part::side);

  if (found == scene.parts().end()) {
    throw Error::usage("side: nothing is being compared");
  }
  return *found;
}

// Empty if the selection has no sample of it.
std::optional<Subject> sampled_subject(const LocationCosts& costs, FunctionId id) {
  const Function& function = costs.selection().resolution().functions[id];

  // A name with scopes would be compared with every function's full name, which is slow to make.
  const std::string& name = function.is_named() ? function.linker_name : function.name;

  for (Subject& subject : find_subjects(costs, {name})) {
    if (subject.id == id) {
      return std::move(subject);
    }
  }
  return std::nullopt;
}

std::optional<Subject> find_subject(const LocationCosts& costs, const Catalog& catalog, size_t run,
                                    const std::string& id) {
  std::vector<Subject> subjects;

  if (const auto place = Catalog::place_in_id(id)) {
    subjects = find_subjects(costs, {place->address, place->module});
  } else {
    const Key key = catalog.require(id);
    const std::vector<Function>& functions = costs.selection().resolution().functions;

    for (FunctionId function = 0; function < functions.size(); ++function) {
      const auto subject =
          catalog.key_of(run, function) == key ? sampled_subject(costs, function) : std::nullopt;
      if (subject) {
        subjects.push_back(*subject);
      }
    }
  }

  if (subjects.size() > 1) {
    return rank_candidates(costs.selection(), std::move(subjects)).front().subject;
  }
  return subjects.empty() ? std::nullopt : std::optional(subjects.front());
}

Json describe_missing(const MissingCode& missing) {
  Json attempts = Json::array();
  for (const Attempt& attempt : missing.attempts) {
    attempts.push_back(printable(attempt.path + ": " + attempt.outcome));
  }
  return {{"cause", printable(missing.cause)},
          {"fix", printable(missing.fix)},
          {"attempts", std::move(attempts)}};
}

Json empty_answer(const std::string& id, const Selection& selection) {
  const std::string name = id.substr(0, id.find('\t'));

  return {{"name", name},
          {"fullName", name},
          {"module", ""},
          {"column", describe_column(column_of(selection.measures().front()))},
          {"notes", Json::array()},
          {"versions", Json::array()},
          {"version", ""},
          {"self", describe_cost({})},
          {"total", describe_cost({})},
          {"chains", Json::array()},
          {"instructions", Json::array()},
          {"files", Json::array()}};
}

}  // namespace

Json answer_code(const Stage& stage, const Query& query) {
  const auto scene = stage.scene(query);
  const Scene::Part& part = part_of_side(*scene, query);
  const LoadedProfile& loaded = part.selection.loaded();
  const LocationCosts costs(part.selection);
  const std::string id = query.text("function");

  Json answer = empty_answer(id, part.selection);
  const std::optional<Subject> subject = find_subject(costs, stage.catalog(), part.run, id);
  if (!subject) {
    answer["missing"] = describe_missing({"No sample here has this function on its stack."});
    return answer;
  }

  answer["fullName"] = printable(subject->function.full_name());
  answer["module"] = stage.catalog().module_of(part.run, subject->code);

  CodeImages images(loaded.modules);
  const Subject version = choose_version(*subject, query.text("version"), costs, answer);
  if (const FoundImage& found = find_image(version, images); !found.image) {
    answer["missing"] = describe_missing(found.missing);
    return answer;
  }

  const Annotation annotation = annotate(version, costs, images, {stage.setup().syntax});
  if (!annotation.in_interpreter.empty() && annotation.in_interpreter.front().samples != 0) {
    answer["notes"].push_back(
        fmt::format("The interpreter ran it for another {}.",
                    count_of(annotation.in_interpreter.front().samples, "sample")));
  }
  for (const std::string& caveat : annotation.listing.caveats) {
    answer["notes"].push_back(printable(caveat));
  }
  if (std::ranges::count(scene->parts(), part.side, &Scene::Part::side) > 1) {
    answer["notes"].push_back("Of one run: " + printable(loaded.profile.metadata.file_name));
  }

  answer["self"] = describe_cost(annotation.self.front());
  answer["total"] = describe_cost(annotation.total.front());
  answer["files"] = describe_sources(annotation, loaded, images, stage.setup());
  add_instructions(annotation, stage, part.run, answer);
  return answer;
}

}  // namespace hotlens::views
