#include "sources/jfr/findings.h"

#include <fmt/core.h>

#include "support/text.h"

namespace hotlens::jfr {
namespace {

constexpr uint64_t most_warnings = 5;

}  // namespace

void Findings::note_facts(const ChunkFacts& facts, bool has_samples) {
  // The first chunk with samples speaks for the recording.
  const std::string command = all_.metadata.command;
  if (!has_samples_) {
    all_.metadata = facts.metadata;
  }
  all_.metadata.command = command.empty() ? facts.metadata.command : command;
  has_samples_ |= has_samples;

  if (!facts.metadata.hostname.empty() && facts.metadata.hostname != all_.metadata.hostname) {
    all_.metadata.hostname.clear();
  }

  for (const auto& [name, value] : facts.counters) {
    profile_.diagnostics.counters[name] += value;
  }
  profile_.diagnostics.lost_in_jvms += facts.lost;
  profile_.diagnostics.is_safepoint_biased |= facts.is_safepoint_biased;

  all_.dropped_bytes += facts.dropped_bytes;
  all_.is_user_only |= facts.is_user_only;
  all_.is_attached |= facts.is_attached;
}

void Findings::note_stray_bytes(std::string_view file_name, uint64_t count) {
  if (count != 0) {
    warn(fmt::format("{}: cut short or damaged: {} in no chunk, skipped", file_name,
                     count_of(count, "byte")));
  }
}

void Findings::note_unreadable(const ChunkSource& source, std::string_view cause) {
  warn(fmt::format("{}: at offset {}: a chunk of {} is {} and cannot be read: {}", source.file_name,
                   source.place.offset, count_of(source.place.bytes.size(), "byte"),
                   source.place.is_cut ? "cut short" : "damaged", cause));
}

void Findings::note_cut(const ChunkSource& source, uint64_t kept, uint64_t lost) {
  profile_.diagnostics.lost_in_jvms += lost;
  warn(fmt::format("{}: at offset {}: a chunk is cut short: {} read, {} without a stack skipped",
                   source.file_name, source.place.offset, count_of(kept, "sample"),
                   format_count(lost)));
}

void Findings::warn(std::string text) {
  if (++warnings_ <= most_warnings) {
    profile_.diagnostics.warnings.push_back(std::move(text));
  } else {
    ++profile_.diagnostics.oddities["further places where a JFR file is cut short or damaged"];
  }
}

void Findings::finish() {
  Diagnostics& diagnostics = profile_.diagnostics;
  diagnostics.lost += diagnostics.lost_in_jvms;

  if (profile_.metadata.recorder.empty() && profile_.metadata.command.empty()) {
    profile_.metadata = all_.metadata;
  }
  profile_.metadata.jvm_recorder = all_.metadata.jvm_recorder;

  if (diagnostics.is_safepoint_biased) {
    diagnostics.warnings.emplace_back(
        "the profile is safepoint-biased: its stacks came from JVMTI, which sees a thread only at "
        "a safepoint, so time shows up later than it was spent");
  }
  if (all_.dropped_bytes != 0) {
    diagnostics.warnings.push_back(fmt::format(
        "the JDK dropped {} of events. Give it more memory: -XX:FlightRecorderOptions:memorysize",
        format_bytes(all_.dropped_bytes)));
  }
  if (const auto unseen = diagnostics.counters.find("alloc bytes not seen");
      unseen != diagnostics.counters.end() &&
      unseen->second > diagnostics.counters["alloc bytes"] / 20) {
    diagnostics.warnings.push_back(fmt::format(
        "alloc misses {} that JDK 8 allocated without telling. Start it with -XX:+UseG1GC or "
        "-XX:-FastTLABRefill",
        format_bytes(unseen->second)));
  }
  if (diagnostics.counters.contains("heap sampler not mended")) {
    diagnostics.warnings.emplace_back(
        "alloc and live may be off by 40% where small objects mix with large arrays: the agent "
        "could not mend this JVM's heap sampler. Use JDK 25, or a libjvm.so that is not stripped");
  }
  if (all_.is_user_only) {
    diagnostics.notes.emplace_back(
        "The kernel allowed no samples in its own code, so system time is missing. Fix: sudo "
        "sysctl kernel.perf_event_paranoid=1");
  }
  if (all_.is_attached) {
    diagnostics.notes.emplace_back(
        "The agent came after start-up: in code compiled before, inlined frames and lines are "
        "those of the nearest safepoint. Fix: start the JVM with -XX:+UnlockDiagnosticVMOptions "
        "-XX:+DebugNonSafepoints");
  }
}

}  // namespace hotlens::jfr
