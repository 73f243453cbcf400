#include "views/code_versions.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/annotation/compilations.h"
#include "analysis/code_category.h"
#include "support/terminal.h"

namespace hotlens::views {
namespace {

constexpr size_t most_versions = 40;

struct Version {
  Subject subject;
  Json fields;
  Cost self;
};

std::string describe_lifetime(const Compilation& compilation) {
  const auto moment = [](int64_t time_ns) { return fmt::format("{:.2f} s", time_ns / 1e9); };

  if (!compilation.created_ns) {
    return fmt::format("sampled from {} to {}", moment(compilation.first_sample_ns),
                       moment(compilation.last_sample_ns));
  }
  return fmt::format("from {} to {}", moment(*compilation.created_ns),
                     compilation.retired_ns ? moment(*compilation.retired_ns) : "the end");
}

// The samples that landed in the function, by their blob and by whether it was inlined there.
using Landings = std::map<std::pair<const CodeBlob*, bool>, Cost>;

Landings find_landings(const Subject& subject, const LocationCosts& costs) {
  const Selection& selection = costs.selection();
  Landings landings;

  for (LocationId location = 0; location < selection.profile().locations.size(); ++location) {
    const Cost self = costs.self(location).front();
    const bool is_own = selection.resolution().frames_of(location).front().function == subject.id;

    if (self.samples != 0 && (is_own || is_inlined_at(subject, selection.resolution(), location))) {
      const BlobPlace* place = place_of(selection.profile(), location);
      landings[{place != nullptr ? place->blob.get() : nullptr, !is_own}] += self;
    }
  }
  return landings;
}

void add_versions(const Subject& subject, const LocationCosts& costs, Landings& landings,
                  std::vector<Version>& versions) {
  const bool is_inlined = subject.is_inlined;

  if (has_addresses(costs.selection().profile().codes[subject.code].kind) &&
      subject.blobs.empty()) {
    const Json fields = {{"id", is_inlined ? "inlined" : "own"},
                         {"title", is_inlined ? "Inlined copies" : "Its own code"},
                         {"detail", ""}};
    versions.push_back({subject, fields, landings[{nullptr, is_inlined}]});
    return;
  }

  const Json described = describe_blobs(subject.blobs, costs);
  for (size_t index = 0; index < subject.blobs.size(); ++index) {
    const CodeBlob* blob = subject.blobs[index];
    Version& version =
        versions.emplace_back(Version{subject, described[index], landings[{blob, is_inlined}]});

    version.subject.blobs = {blob};
    if (is_inlined) {
      version.fields["id"] = "in-" + version_id(*blob);
      version.fields["title"] =
          fmt::format("in {} ({})", printable(blob->name), describe_kind(*blob));
    }
  }
}

}  // namespace

std::string version_id(const CodeBlob& blob) {
  return fmt::format("{}-{:x}-{}", blob.pid, blob.range.start.value,
                     blob.created_ns.value_or(blob.compile_id));
}

Json describe_blobs(const BlobList& blobs, const LocationCosts& costs) {
  Json described = Json::array();
  if (blobs.empty()) {
    return described;
  }

  for (const Compilation& compilation : describe_compilations(blobs, costs, {}, {})) {
    described.push_back({{"id", version_id(*compilation.blob)},
                         {"title", describe_kind(*compilation.blob)},
                         {"detail", describe_lifetime(compilation)},
                         {"self", describe_cost(compilation.self.front())}});
  }
  return described;
}

Subject choose_version(const Subject& subject, const std::string& wanted,
                       const LocationCosts& costs, Json& answer) {
  if (!subject.id) {
    return subject;
  }

  Landings landings = find_landings(subject, costs);
  const bool has_copies =
      std::ranges::any_of(landings, [](const auto& entry) { return entry.first.second; });

  std::vector<Version> versions;
  add_versions(subject, costs, landings, versions);
  if (has_copies && !subject.is_inlined) {
    add_versions(copies_of(subject, costs), costs, landings, versions);
  }
  if (versions.empty()) {
    return subject;
  }

  std::ranges::stable_sort(versions, std::greater(),
                           [](const Version& version) { return version.self.weight; });
  const auto found = std::ranges::find_if(
      versions, [&](const Version& version) { return version.fields["id"] == wanted; });
  const Version& chosen = found != versions.end() ? *found : versions.front();

  for (Version& version : versions) {
    if (answer["versions"].size() < most_versions || &version == &chosen) {
      version.fields["self"] = describe_cost(version.self);
      answer["versions"].push_back(version.fields);
    }
  }
  answer["version"] = chosen.fields["id"];
  return chosen.subject;
}

}  // namespace hotlens::views
