// The answer with the code of one function.
#include <algorithm>

#include "analysis/annotation/candidates.h"
#include "support/error.h"
#include "support/terminal.h"
#include "views/code_instructions.h"
#include "views/code_sources.h"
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

  for (Subject& subject : find_subjects(costs, {function.name})) {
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

// A function that both stands alone and is inlined has two versions.
void add_native_versions(const Annotation& own, const Annotation* copies, Json& answer) {
  if (own.subject.is_inlined || own.in_copies.empty() || own.in_copies.front().samples == 0) {
    return;
  }

  answer["version"] = copies != nullptr ? "inlined" : "own";
  answer["versions"] = {{{"id", "own"},
                         {"title", "Its own code"},
                         {"detail", ""},
                         {"self", describe_cost(own.self.front())}},
                        {{"id", "inlined"},
                         {"title", "Inlined copies"},
                         {"detail", ""},
                         {"self", describe_cost(own.in_copies.front())}}};
}

// Unless the user has chosen, the version with the most samples.
Annotation annotate_version(const Subject& subject, const std::string& version,
                            const LocationCosts& costs, CodeImages& images, Syntax syntax,
                            Json& answer) {
  Annotation own = annotate(subject, costs, images, {syntax});
  const uint64_t in_copies = own.in_copies.empty() ? 0 : own.in_copies.front().samples;
  const bool wants_copies = version.empty() ? in_copies > own.self.front().samples
                                            : version == "inlined" && in_copies != 0;

  if (!wants_copies || subject.is_inlined) {
    add_native_versions(own, nullptr, answer);
    return own;
  }

  Annotation copies = annotate(copies_of(subject, costs), costs, images, {syntax});
  add_native_versions(own, &copies, answer);
  return copies;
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

  const Code& code = loaded.profile.codes[subject->code];
  answer["fullName"] = printable(subject->function.full_name());
  answer["module"] = printable(code.name());

  CodeImages images(loaded.modules);
  if (const FoundImage& found = find_image(*subject, images); !found.image) {
    answer["missing"] = describe_missing(found.missing);
    return answer;
  }

  const Annotation annotation = annotate_version(*subject, query.text("version"), costs, images,
                                                 stage.setup().syntax, answer);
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
