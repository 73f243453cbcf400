#include "sources/jfr/chunk_facts.h"

#include <fmt/core.h>

#include "support/text.h"

namespace hotlens::jfr {
namespace {

void read_recording(const Chunk& chunk, const Record& event, ChunkFacts& facts) {
  facts.pid = static_cast<int32_t>(event.get("pid"));
  facts.metadata.command = chunk.text(event, "command");
  facts.metadata.hostname = chunk.text(event, "hostname");
  facts.metadata.recorder = "hotlens " + chunk.text(event, "agentVersion");

  facts.is_safepoint_biased = event.get("safepointBiased") != 0;
  facts.is_user_only = event.get("userOnly") != 0;
  facts.is_attached = event.get("attached") != 0;

  facts.settings[{"jdk.ActiveRecording", "event"}] = chunk.text(event, "cpuEvent");
  facts.settings[{"jdk.ExecutionSample", "interval"}] = std::to_string(event.get("cpuInterval"));
  facts.settings[{"jdk.ExecutionSample", "wall"}] = std::to_string(event.get("wallInterval"));

  const std::string events = chunk.text(event, "events");
  for (std::string_view rest = events; !rest.empty();) {
    std::string_view word = take_until(rest, ',');
    const std::string name(take_until(word, '='));
    facts.settings[{"hotlens.Recording", name}] = word;
  }
}

void read_list_end(const Chunk& chunk, const Record& event, ChunkFacts& facts) {
  facts.lists[chunk.text(event, "event")] = {event.get("startTime"), event.get("since"),
                                             event.get("untested")};
}

void read_counter(const Chunk& chunk, const Record& event, ChunkFacts& facts) {
  const std::string name = chunk.text(event, "name");
  facts.counters[name] += event.get("value");
  facts.lost += name.starts_with("lost: ") ? event.get("value") : 0;
}

void read_setting(const Chunk& chunk, const Record& event, ChunkFacts& facts) {
  if (const Type* type = chunk.schema().find(event.get("id"))) {
    facts.settings[{std::string(type->name), chunk.text(event, "name")}] =
        chunk.text(event, "value");
  }
}

void read_jvm(const Chunk& chunk, const Record& event, ChunkFacts& facts) {
  if (const auto pid = static_cast<int32_t>(event.get("pid")); pid > 0) {
    facts.pid = pid;
  }
  if (facts.metadata.command.empty()) {
    facts.metadata.command = trim("java " + chunk.text(event, "javaArguments"));
  }
}

// The JDK records no host name, but containers and many shells have it here.
void read_environment(const Chunk& chunk, const Record& event, ChunkFacts& facts) {
  if (facts.metadata.hostname.empty() && chunk.text(event, "key") == "HOSTNAME") {
    facts.metadata.hostname = chunk.text(event, "value");
  }
}

void read_lost_samples(const Chunk& /*chunk*/, const Record& event, ChunkFacts& facts) {
  facts.lost += static_cast<uint32_t>(event.get("lostSamples"));
}

void read_data_loss(const Chunk& /*chunk*/, const Record& event, ChunkFacts& facts) {
  facts.dropped_bytes += event.get("amount");
}

using ReadFact = void (*)(const Chunk&, const Record&, ChunkFacts&);

constexpr std::pair<std::string_view, ReadFact> fact_types[] = {
    {"hotlens.Recording", read_recording}, {"hotlens.Counter", read_counter},
    {"hotlens.ListEnd", read_list_end},    {"jdk.ActiveSetting", read_setting},
    {"jdk.JVMInformation", read_jvm},      {"jdk.CPUTimeSamplesLost", read_lost_samples},
    {"jdk.DataLoss", read_data_loss},      {"jdk.InitialEnvironmentVariable", read_environment},
};

// By the types that only one of them declares. DataDog's tracer adds its own to the JDK's chunks.
std::pair<JvmRecorder, std::string_view> identify_producer(const Schema& schema) {
  const auto declares = [&](std::string_view name) { return !schema.named(name).name.empty(); };

  if (declares("hotlens.Recording")) {
    return {JvmRecorder::agent, "hotlens"};
  }
  if (declares("datadog.types.ExecutionMode") || declares("datadog.ExecutionSample")) {
    return {JvmRecorder::other, "java-profiler"};
  }
  if (declares("profiler.Log") || declares("profiler.types.LogLevel")) {
    return {JvmRecorder::other, "async-profiler"};
  }
  return {JvmRecorder::jdk, "JDK Flight Recorder"};
}

}  // namespace

std::string_view ChunkFacts::setting(std::string_view type_name, std::string_view name) const {
  const auto found = settings.find({std::string(type_name), std::string(name)});
  return found != settings.end() ? found->second : std::string_view();
}

ChunkFacts read_facts(const Chunk& chunk) {
  std::vector<std::pair<Record, ReadFact>> readers;
  for (const auto& [name, read] : fact_types) {
    if (const Type& type = chunk.schema().named(name); !type.fields.empty()) {
      readers.emplace_back(Record(type), read);
    }
  }

  const auto [producer, producer_name] = identify_producer(chunk.schema());
  ChunkFacts facts = {.producer = producer};

  chunk.for_each_event([&](uint64_t type_id, Cursor& cursor) {
    for (auto& [record, read] : readers) {
      if (record.type().id == type_id) {
        record.read(cursor);
        read(chunk, record, facts);
      }
    }
  });

  if (facts.metadata.recorder.empty()) {
    facts.metadata.recorder =
        trim(fmt::format("{} {}", producer_name, facts.setting("jdk.ActiveRecording", "version")));
  }
  facts.metadata.jvm_recorder = producer;
  return facts;
}

}  // namespace hotlens::jfr
