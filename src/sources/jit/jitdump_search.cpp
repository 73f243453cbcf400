#include "sources/jit/jitdump_search.h"

#include <ctime>

#include "support/error.h"
#include "symbols/search_paths.h"

namespace hotlens::jit {
namespace {

constexpr uint64_t second_ns = 1'000'000'000;
constexpr uint64_t day_ns = 86'400 * second_ns;

// Copies that were made for this recording.
Paths kept_paths(const Code& mapped, const SearchContext& context) {
  Paths paths = paths_named_by_user(mapped, context);

  for (const std::string& directory : context.options.debug_directories) {
    paths.push_back(fmt::format("{}/{}", directory, kept_jitdump_name(mapped.pid)));
  }
  if (!context.origin.side_folder.empty()) {
    paths.push_back(
        fmt::format("{}/{}", context.origin.side_folder, kept_jitdump_name(mapped.pid)));
  }
  return paths;
}

std::optional<uint64_t> first_time(const Jitdump& dump) {
  return dump.source.blobs.empty() ? std::nullopt : dump.source.blobs.front()->created_ns;
}

std::string find_clock_problem(const Jitdump& dump, const Code& mapped, const Origin& origin) {
  if (dump.has_cpu_timestamps) {
    return "its times are the CPU's own. Run the program without JITDUMP_USE_ARCH_TIMESTAMP";
  }
  if (!origin.has_timestamps || origin.clock != CLOCK_MONOTONIC) {
    return "the recording is on another clock. Record with hotlens record, or perf record -k mono";
  }

  // A JIT maps its dump as it starts. The time of that is unknown if it was before the recording.
  const uint64_t first = first_time(dump).value_or(mapped.mapped_time_ns);
  const uint64_t start = mapped.mapped_time_ns != 0 ? mapped.mapped_time_ns : origin.early_time_ns;
  const bool fits = first + second_ns >= mapped.mapped_time_ns && first <= start + day_ns;
  return fits ? "" : "its times are not those of CLOCK_MONOTONIC, as the recording's are";
}

// In containers, many processes have the same pid, and so write to the same file.
bool is_from_later_process(const Jitdump& dump, const Origin& origin) {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  const std::chrono::nanoseconds first(first_time(dump).value_or(0));

  return origin.is_this_boot && origin.ended && first.count() > 0 && first <= now &&
         std::chrono::system_clock::now() - (now - first) > *origin.ended;
}

class JitdumpSearch {
 public:
  JitdumpSearch(const Code& mapped, const Origin& origin) : mapped_(mapped), origin_(origin) {}

  void try_path(const std::string& path, bool is_in_place) {
    if (found_.file) {
      return;
    }

    const auto file = File::open_regular(path);
    try {
      found_.attempts.push_back({path, file ? consider(*file, is_in_place) : "not found"});
    } catch (const Error& error) {
      found_.attempts.push_back({path, error.what()});
    }
  }

  FoundJitdump take() { return std::move(found_); }

 private:
  std::string consider(const File& file, bool is_in_place) {
    auto content = std::make_unique<MappedFile>(file);
    Jitdump dump = read_jitdump(content->bytes(), file.name());
    std::string clock_problem = find_clock_problem(dump, mapped_, origin_);

    // Where the times fit, no sample can find the code of another process.
    const bool is_other_file =
        !clock_problem.empty() && mapped_.inode != 0 && mapped_.inode != content->status().inode;
    if (is_in_place && (is_other_file || is_from_later_process(dump, origin_))) {
      return "written by another process with the same id";
    }

    dump.source.timing = clock_problem.empty() ? Timing::exact : Timing::unknown;
    found_.file = std::move(content);
    found_.dump = std::move(dump);
    found_.clock_problem = std::move(clock_problem);
    return "used";
  }

  const Code& mapped_;
  const Origin& origin_;
  FoundJitdump found_;
};

}  // namespace

bool is_jitdump_path(std::string_view path) {
  return file_name_of(path).starts_with("jit-") && path.ends_with(".dump");
}

std::string kept_jitdump_name(int32_t pid) {
  return fmt::format("jit-{}.dump", pid);
}

FoundJitdump find_jitdump(const Code& mapped, const SearchContext& context) {
  JitdumpSearch search(mapped, context.origin);

  for (const std::string& path : kept_paths(mapped, context)) {
    search.try_path(path, false);
  }
  for (const std::string& path : recorded_paths(mapped, context)) {
    search.try_path(path, true);
  }
  return search.take();
}

}  // namespace hotlens::jit
