#include "sources/perf_data/generated_code.h"

#include <algorithm>

#include "sources/jit/jitdump_search.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::perf_data {
namespace {

std::string describe_search(int32_t pid, const Attempts& attempts) {
  std::string text = fmt::format("The jitdump of process {} is missing", pid);

  for (const Attempt& attempt : attempts) {
    text += fmt::format("; {}: {}", attempt.path, attempt.outcome);
  }
  return text + ". Pass the folder that holds it as --debug-dir DIR.";
}

std::string describe_fallback(uint64_t contested) {
  return contested == 0 ? "Its code is matched by address alone, and none of it shares one."
                        : fmt::format(
                              "Its code is matched by address alone, and {} that share "
                              "addresses are left out.",
                              count_of(contested, "blob"));
}

}  // namespace

GeneratedCode::GeneratedCode(SearchContext context, Architecture architecture,
                             Diagnostics& diagnostics)
    : context_(std::move(context)), architecture_(architecture), diagnostics_(diagnostics) {
  for (const std::string& path : context_.options.assembly_logs) {
    logs_.emplace_back(path);
  }
}

void GeneratedCode::follow(const QueuedRecord& queued, Machine& machine) {
  const RawRecord& record = queued.record;
  const uint32_t type = record.header.type;

  if (type == PERF_RECORD_MMAP || type == PERF_RECORD_MMAP2) {
    MmapRecord mmap = parse_mmap(record);
    mmap.time_ns = queued.order;
    follow_mapping(mmap, machine);
  } else if (type == PERF_RECORD_COMM && parse_comm(record).is_exec) {
    processes_.erase(parse_comm(record).pid);
  } else if (type == PERF_RECORD_FORK) {
    const TaskRecord task = parse_task(record);
    if (task.pid != task.parent_pid && !task.existed_before) {
      processes_.erase(task.pid);
    }
  }
}

void GeneratedCode::follow_mapping(const MmapRecord& record, Machine& machine) {
  const bool is_jitdump = jit::is_jitdump_path(record.path);
  const bool is_jvm = file_name_of(record.path) == "libjvm.so";
  if (!record.is_executable || !(is_jitdump || !logs_.empty() || processes_.contains(record.pid))) {
    return;
  }

  const AddressSpace& mapped = machine.processes().address_space(record.pid);
  const Mapping* found = mapped.find(record.range.start);
  if (found == nullptr) {
    return;
  }

  const Mapping mapping = *found;
  Process& process = processes_[record.pid];

  // A JVM's clock starts a moment later. perf makes up the mappings of a running one at time zero.
  if (is_jvm && !process.jvm_start_ns && record.time_ns != 0 && context_.origin.has_timestamps) {
    process.jvm_start_ns = record.time_ns;
  }

  if (is_jitdump && !std::exchange(process.has_jitdump, true)) {
    add_jitdump(mapping.module->code(), record, machine);
  } else if (is_anonymous(record)) {
    add_logs(record, process, machine);
  }
  for (ProcessBlobs* source : process.sources) {
    source->note_mappings(machine.processes().address_space(record.pid));
  }
}

void GeneratedCode::add_jitdump(Code mapped, const MmapRecord& record, Machine& machine) {
  // An earlier process may have had the same file.
  mapped.pid = record.pid;
  mapped.mapped_time_ns = record.time_ns;

  jit::FoundJitdump found = jit::find_jitdump(mapped, context_);
  if (!found.file) {
    diagnostics_.notes.push_back(describe_search(record.pid, found.attempts));
    return;
  }

  const std::string& path = jitdumps_.emplace_back(std::move(found.file))->name();
  diagnostics_.notes.push_back(fmt::format("{}: {}.", path, found.dump.describe()));

  const ProcessBlobs& blobs =
      add_source(std::move(found.dump.source), {.path = path, .pid = record.pid}, false, machine);
  if (!found.clock_problem.empty()) {
    diagnostics_.warnings.push_back(fmt::format("{}: {}. {}", path, found.clock_problem,
                                                describe_fallback(blobs.contested_count())));
  }
}

void GeneratedCode::add_logs(const MmapRecord& record, Process& process, Machine& machine) {
  for (const jit::LogFile& log : logs_) {
    if (!log.has_blob_in(record.range) || std::ranges::count(process.logs, &log) != 0) {
      continue;
    }

    process.logs.push_back(&log);
    const ProcessBlobs& blobs =
        add_source(jit::blobs_of_process(log.log(), architecture_, process.jvm_start_ns),
                   {.pid = record.pid}, true, machine);
    contested_by_used_log_[&log] = blobs.contested_count();
  }
}

ProcessBlobs& GeneratedCode::add_source(jit::BlobSource source, Code code, bool is_jvm,
                                        Machine& machine) {
  Process& process = processes_[code.pid];
  code.kind = CodeKind::jit;

  const Mapping mapping = machine.codes().mapping_of(std::move(code), sources_.size());
  return *process.sources.emplace_back(&sources_.emplace_back(std::move(source), mapping, is_jvm));
}

const AddressSpace& GeneratedCode::advance(int32_t pid, uint64_t time_ns) {
  const auto found = processes_.find(pid);
  if (found == processes_.end()) {
    return nothing_;
  }

  for (ProcessBlobs* source : found->second.sources) {
    source->advance(time_ns, found->second.space);
  }
  return found->second.space;
}

void GeneratedCode::report_on_logs() const {
  for (const jit::LogFile& log : logs_) {
    log.file().verify();
    diagnostics_.notes.push_back(fmt::format("{}: {}.", log.path(), log.log().describe()));

    const auto used = contested_by_used_log_.find(&log);
    if (used == contested_by_used_log_.end()) {
      diagnostics_.warnings.push_back(
          log.path() +
          ": not used: no recorded process has its addresses. It is from another run.");
    } else if (used->second != 0) {
      diagnostics_.warnings.push_back(fmt::format("{}: when its code was compiled is not known. {}",
                                                  log.path(), describe_fallback(used->second)));
    }
  }
}

void GeneratedCode::finish(LoadedProfile& loaded) {
  const auto modules = std::make_shared<const Modules>(loaded.modules);
  HashMap<CodeId, ProcessBlobs*> by_code;
  for (ProcessBlobs& source : sources_) {
    source.keep_modules(modules);
    by_code.emplace(source.code(), &source);
  }

  // Stacks keep the numbers of their locations. No stack uses the new ones, so they go away.
  CodeBuilder builder(loaded);
  std::vector<Location>& locations = loaded.profile.locations;
  for (size_t id = 0, count = locations.size(); id < count; ++id) {
    if (const auto source = by_code.find(locations[id].code); source != by_code.end()) {
      const LocationId named = source->second->locate(Location(locations[id]), builder);
      locations[id] = locations[named];
    }
  }
  builder.finish();

  std::ranges::for_each(jitdumps_, &MappedFile::verify);
  report_on_logs();
}

}  // namespace hotlens::perf_data
