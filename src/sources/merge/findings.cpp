#include "sources/merge/findings.h"

#include <algorithm>

namespace hotlens {
namespace {

constexpr size_t most_warnings = 20;

void merge_metadata(const Metadata& part, Metadata& merged) {
  for (const auto field : {&Metadata::command, &Metadata::hostname, &Metadata::os_release,
                           &Metadata::architecture, &Metadata::cpu, &Metadata::recorder}) {
    if (merged.*field != part.*field) {
      (merged.*field).clear();
    }
  }

  merged.build_ids.insert(merged.build_ids.end(), part.build_ids.begin(), part.build_ids.end());
  if (merged.jvm_recorder == JvmRecorder::none) {
    merged.jvm_recorder = part.jvm_recorder;
  }
}

// From the first start to the last end. A part that does not say when it was has no share in that.
void merge_span(const Profile& part, Metadata& merged) {
  const uint64_t start = part.start_wall_ns();
  if (start == 0) {
    return;
  }

  const uint64_t end =
      std::max(start + part.duration_ns(), merged.start_wall_ns + merged.duration_ns);
  merged.start_wall_ns = merged.start_wall_ns != 0 ? std::min(merged.start_wall_ns, start) : start;
  merged.duration_ns = end - merged.start_wall_ns;
}

void add_new_texts(const std::vector<std::string>& texts, std::vector<std::string>& all,
                   Diagnostics& merged) {
  for (const std::string& text : texts) {
    if (std::ranges::find(all, text) != all.end()) {
      continue;
    }

    if (all.size() < most_warnings) {
      all.push_back(text);
    } else {
      ++merged.oddities["further warnings and notes about the files, not shown"];
    }
  }
}

void merge_diagnostics(const Diagnostics& part, Diagnostics& merged) {
  merged.sample_records += part.sample_records;
  merged.lost += part.lost;
  merged.lost_in_jvms += part.lost_in_jvms;
  merged.losses.insert(merged.losses.end(), part.losses.begin(), part.losses.end());
  merged.throttles += part.throttles;
  merged.is_safepoint_biased |= part.is_safepoint_biased;

  for (const auto& [description, count] : part.oddities) {
    merged.oddities[description] += count;
  }
  for (const auto& [name, count] : part.counters) {
    merged.counters[name] += count;
  }
  add_new_texts(part.warnings, merged.warnings, merged);
  add_new_texts(part.notes, merged.notes, merged);
}

}  // namespace

void merge_findings(const Profile& part, bool is_first, Profile& merged) {
  if (is_first) {
    merged.metadata = part.metadata;
  } else {
    merge_metadata(part.metadata, merged.metadata);
  }
  merge_span(part, merged.metadata);
  merge_diagnostics(part.diagnostics, merged.diagnostics);
}

}  // namespace hotlens
