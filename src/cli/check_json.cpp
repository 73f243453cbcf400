// The findings of `hotlens check`, as JSON.
#include <set>

#include "analysis/advice.h"
#include "analysis/units.h"
#include "cli/check_formats.h"
#include "cli/json.h"

namespace hotlens::cli {
namespace {

template <typename Entries, typename Describe>
Json array_of(const Entries& entries, Describe describe_entry) {
  Json array = Json::array();
  for (const auto& entry : entries) {
    array.push_back(describe_entry(entry));
  }
  return array;
}

Json describe_attempts(const Attempts& attempts) {
  return array_of(attempts, [](const Attempt& attempt) -> Json {
    return {{"path", attempt.path}, {"outcome", attempt.outcome}};
  });
}

Json path_or_null(const ElfFile* file) {
  return file != nullptr ? Json(file->path()) : Json();
}

Json describe_module(const Module& module) {
  const Code& code = module.code();

  return {{"module", code.name()},
          {"path", code.path},
          {"build_id", code.build_id.hex()},
          {"binary", path_or_null(module.binary())},
          {"debug_file", path_or_null(module.debug_file())},
          {"verified", module.binary() != nullptr && module.found_binary().is_verified},
          {"tried", describe_attempts(all_attempts(module))}};
}

// Those in the header, and those in the records of the mappings.
Json describe_build_ids(const Profile& profile) {
  std::set<std::pair<std::string, std::string>> ids;

  for (const RecordedBuildId& entry : profile.metadata.build_ids) {
    ids.emplace(entry.path, entry.build_id.hex());
  }
  for (const Code& code : profile.codes) {
    if (!code.build_id.empty()) {
      ids.emplace(code.path, code.build_id.hex());
    }
  }
  return array_of(ids, [](const auto& entry) -> Json {
    return {{"path", entry.first}, {"build_id", entry.second}};
  });
}

void add_findings(const Profile& profile, const Trust& trust, Json& result) {
  const auto module_name = [&](CodeId code) { return profile.codes[code].name(); };

  result["incomplete"] = Json::object();
  for (const IncompleteStacks& entry : trust.incomplete) {
    result["incomplete"][std::string(describe(entry.reason))] = entry.samples;
  }

  result["incomplete_details"] =
      array_of(trust.incomplete, [&](const IncompleteStacks& entry) -> Json {
        const Json modules =
            array_of(entry.breaks, [&](const IncompleteStacks::Break& place) -> Json {
              return {{"module", module_name(place.code)}, {"samples", place.samples}};
            });
        return {{"reason", describe(entry.reason)},
                {"samples", entry.samples},
                {"modules", modules},
                {"fix", entry.fix}};
      });

  result["unnamed"] = array_of(trust.unnamed, [&](const UnnamedSamples& entry) -> Json {
    return {{"module", module_name(entry.code)},
            {"samples", entry.samples},
            {"cause", entry.cause},
            {"tried", describe_attempts(entry.attempts)},
            {"fix", entry.fix}};
  });

  result["notes"] = array_of(trust.remarks, [&](const ModuleRemark& remark) -> Json {
    return {
        {"module", module_name(remark.code)}, {"samples", remark.samples}, {"note", remark.text}};
  });
}

}  // namespace

void print_check_json(const LoadedProfile& loaded, const Trust& trust, Output& output) {
  const Profile& profile = loaded.profile;
  const Metadata& metadata = profile.metadata;

  Json result = {{"file", metadata.file_name},
                 {"samples", profile.diagnostics.sample_records},
                 {"checked_samples", trust.samples}};
  result["events"] = array_of(profile.events, [](const Event& event) -> Json {
    return {{"name", event.name},
            {"source", event.source},
            {"unit", unit_name(event.unit)},
            {"part", event.part},
            {"samples", event.record_count != 0 ? event.record_count : event.sample_count},
            {"represented_samples", event.sample_count}};
  });

  add_findings(profile, trust, result);
  result["lost"] = trust.lost;
  result["throttles"] = profile.diagnostics.throttles;
  result["oddities"] = profile.diagnostics.oddities;
  result["warnings"] = profile.diagnostics.warnings;
  result["recording_notes"] = profile.diagnostics.notes;
  result["counters"] = profile.diagnostics.counters;
  result["safepoint_biased"] = profile.diagnostics.is_safepoint_biased;

  result["recording"] = {
      {"command", metadata.command},           {"recorder", metadata.recorder},
      {"hostname", metadata.hostname},         {"os_release", metadata.os_release},
      {"architecture", metadata.architecture}, {"cpu", metadata.cpu}};
  result["modules"] = array_of(profile.used_codes(),
                               [&](CodeId code) { return describe_module(*loaded.modules[code]); });
  result["build_ids"] = describe_build_ids(profile);

  output.print("{}\n", to_text(result, 2));
}

}  // namespace hotlens::cli
