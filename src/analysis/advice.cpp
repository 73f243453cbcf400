#include "analysis/advice.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/jvm_advice.h"
#include "core/perf/extensions.h"
#include "symbols/module_scopes.h"

namespace hotlens {
namespace {

bool is_own_recording(const Metadata& metadata) {
  return metadata.recorder.starts_with(perf::recorder_name);
}

std::string fix_for_small_copy(const Metadata& metadata) {
  constexpr uint32_t largest_copy = 65528;
  if (is_own_recording(metadata)) {
    return "The kernel copies at most 64 KB of a stack, and less if locked memory is short "
           "(ulimit -l). Move large arrays to the heap, or build with -fno-omit-frame-pointer, "
           "which gives up to 127 frames of any size.";
  }
  if (metadata.stack_copy_size >= largest_copy) {
    return "The kernel copies no more than this. Move large arrays to the heap, or build with "
           "-fno-omit-frame-pointer and use hotlens record, or perf record -g.";
  }
  return fmt::format(
      "Copy more of the stack: hotlens record -- COMMAND, or perf record --call-graph dwarf,{}",
      largest_copy);
}

// Go always has both its tables and frame pointers, so no flag of its compiler helps.
std::optional<std::string> fix_for_go(StackEnd reason, bool is_own) {
  if (reason == StackEnd::stack_not_captured) {
    return is_own ? "Go runs C, and parts of its runtime, on another stack, from which only frame "
                    "pointers lead back, on x86-64. Build with CGO_CFLAGS='-O2 -g "
                    "-fno-omit-frame-pointer'."
                  : "Go runs C, and parts of its runtime, on another stack, and perf copies only "
                    "that one. Use hotlens record.";
  }
  if (reason == StackEnd::no_frame_pointer) {
    return is_own
               ? "One caller is missing where Go switches stacks. That is rare in a program built "
                 "with Go 1.21 or later."
               : "Go keeps no frame pointer in small functions that call no other, so their "
                 "callers are missing. Use hotlens record.";
  }
  return std::nullopt;
}

UnnamedSamples explain_file(const Module& module) {
  const Code& code = module.code();

  if (module.binary() == nullptr) {
    return {.cause = "the build that ran was not found", .fix = fix_for_missing_binary(code)};
  }
  if (code.kind == CodeKind::vdso) {
    return {.cause = "the vdso names only its entry points",
            .fix = "Look at the callers: hotlens report --fold '[[]vdso]*'"};
  }
  if (module.debug_file() == nullptr && !module.binary()->has_symbol_table()) {
    return {.cause = "the binary is stripped, and no debug file was found",
            .fix =
                "Install its debug package (-dbgsym or -debuginfo), pass --debug-dir DIR, or set "
                "DEBUGINFOD_URLS."};
  }
  return {.cause = "no symbol covers these addresses",
          .fix = "Link it without stripping symbols, and give assembly functions a .size."};
}

UnnamedSamples explain(const Module& module) {
  switch (module.code().kind) {
    case CodeKind::unmapped:
      return {.cause = "no recorded mapping holds these addresses",
              .fix =
                  "Mapping records may have been lost: use hotlens record, which keeps them apart "
                  "from the samples, or perf record -m 64M."};
    case CodeKind::anonymous:
      return {.cause = "no perf map names this generated code",
              .fix =
                  "Have the runtime write /tmp/perf-PID.map: node --perf-basic-prof, python -X "
                  "perf, or jcmd PID Compiler.perfmap"};
    case CodeKind::file:
    case CodeKind::vdso:
      return explain_file(module);
    case CodeKind::java:
    case CodeKind::named:
      return explain_recorded_code(module.code());
    default:
      return {.cause = "the symbols of the recorded kernel are not at hand",
              .fix =
                  "Pass a copy of its /proc/kallsyms as --kallsyms FILE, or its vmlinux under "
                  "--debug-dir DIR. On the same machine: sudo sysctl kernel.kptr_restrict=0 "
                  "kernel.perf_event_paranoid=1"};
  }
}

}  // namespace

std::string fix_for_missing_binary(const Code& code) {
  if (code.build_id.empty()) {
    return fmt::format(
        "Pass the {} that ran with --debug-dir DIR or --sysroot DIR, or record with build ids: "
        "hotlens record, or perf record --buildid-mmap",
        code.name());
  }
  return fmt::format(
      "Pass the directory that holds {} with build id {} as --debug-dir DIR or --sysroot DIR, or "
      "set DEBUGINFOD_URLS.",
      code.name(), code.build_id.hex());
}

std::string fix_for(StackEnd reason, const Module& module, const Metadata& metadata) {
  const Code& code = module.code();
  if (code.recorded_names && code.kind != CodeKind::jit && reason != StackEnd::complete) {
    return fix_for_jvm_stacks(reason, code, metadata.jvm_recorder);
  }

  const bool is_own = is_own_recording(metadata);
  if (const auto fix = module.go_program() != nullptr ? fix_for_go(reason, is_own) : std::nullopt) {
    return *fix;
  }

  switch (reason) {
    case StackEnd::stack_copy_too_small:
      return fix_for_small_copy(metadata);
    case StackEnd::stack_not_captured:
      return fmt::format(
          "The kernel cannot read a stack during exec, exit or the fault that grows it, nor past a "
          "page of a large local array that was never touched. For the former, leave the kernel "
          "out: {}",
          is_own ? "hotlens record -e cpu-clock:u" : "perf record --all-user");
    case StackEnd::no_stack_at_switch:
      return "Only the kernel's own samples have the stack that waits: sudo hotlens record "
             "--off-cpu, or sudo sysctl kernel.perf_event_paranoid=1. A wait that began before the "
             "recording has none.";
    case StackEnd::binary_missing:
      return fix_for_missing_binary(code);
    case StackEnd::no_unwind_table:
      return code.kind == CodeKind::anonymous || code.kind == CodeKind::jit
                 ? "Have the JIT keep frame pointers, as java -XX:+PreserveFramePointer does."
                 : fmt::format(
                       "Build {} with -fasynchronous-unwind-tables or -fno-omit-frame-pointer.",
                       code.name());
    case StackEnd::bad_unwind_table:
    case StackEnd::outside_code:
      return "A few are normal during exec and in hand-written assembly. If there are many, try "
             "frame pointers: perf record --call-graph fp";
    case StackEnd::no_frame_pointer:
    case StackEnd::chain_ended:
      return "Callers are missing from these. Use the unwind tables (hotlens record, or perf "
             "record --call-graph dwarf), or build everything with -fno-omit-frame-pointer "
             "-mno-omit-leaf-frame-pointer.";
    case StackEnd::depth_limit:
      return is_own ? "The frames nearest to the root are missing. For those of the kernel: sudo "
                      "sysctl kernel.perf_event_max_stack=1024"
                    : "Use hotlens record, or raise the kernel's limit: sudo sysctl "
                      "kernel.perf_event_max_stack=1024";
    case StackEnd::no_call_graph:
      return "Record stacks: hotlens record -- COMMAND, or perf record --call-graph dwarf";
    case StackEnd::unsupported_architecture:
      return "Only x86-64 and AArch64 code is unwound. Use frame pointers: perf record "
             "--call-graph fp";
    case StackEnd::bad_java_frame:
    case StackEnd::deoptimization:
    case StackEnd::continuation:
    case StackEnd::memory_fault:
    case StackEnd::complete:
      break;
  }
  return "";
}

std::string_view fix_for_lost_samples(const Profile& profile) {
  if (profile.diagnostics.lost_in_jvms > profile.diagnostics.lost / 2) {
    return fix_for_lost_jvm_samples(profile.metadata.jvm_recorder);
  }
  return is_own_recording(profile.metadata)
             ? "Lower the rate (-F 499, or -c 100 for frequent events), or allow larger buffers "
               "(ulimit -l)."
             : "Give the kernel a larger buffer (perf record -m 64M), or lower the rate (-F 499).";
}

Attempts all_attempts(const Module& module) {
  Attempts all;

  for (const Attempts* attempts :
       {&module.found_symbols().attempts, &module.found_binary().attempts,
        &module.found_debug_file().attempts}) {
    for (const Attempt& attempt : *attempts) {
      if (std::ranges::find(all, attempt.path, &Attempt::path) == all.end()) {
        all.push_back(attempt);
      }
    }
  }
  return all;
}

UnnamedSamples explain_unnamed(const Module& module) {
  UnnamedSamples explanation = explain(module);
  explanation.attempts = all_attempts(module);
  return explanation;
}

std::vector<ModuleRemark> remarks_on(const Module& module) {
  std::vector<ModuleRemark> remarks;
  for (const std::string& text : module.found_symbols().remarks) {
    remarks.push_back({.text = text});
  }

  const ElfFile* binary = module.binary();
  if (binary != nullptr && !module.found_binary().is_verified) {
    remarks.push_back(
        {.text = fmt::format("unverified: the recording has no build id to compare with {}",
                             binary->path())});
  }
  if (binary != nullptr && module.code().kind == CodeKind::file && !has_source_scopes(module)) {
    remarks.push_back({.text = "no debug information, so no inlined frames or lines"});
  }
  if (binary == nullptr && module.code().kind == CodeKind::file && module.code().recorded_names) {
    remarks.push_back({.text = "the build that ran was not found, so no inlined frames or lines"});
  }
  return remarks;
}

}  // namespace hotlens
