#include "analysis/jvm_advice.h"

#include <fmt/core.h>

namespace hotlens {
namespace {

std::string fix_for_agent_stacks(StackEnd reason, const Code& code) {
  switch (reason) {
    case StackEnd::no_unwind_table:
    case StackEnd::no_frame_pointer:
      return code.kind == CodeKind::file
                 ? fmt::format("Build {} with -fasynchronous-unwind-tables.", code.name())
                 : "A few are normal in generated code.";
    case StackEnd::binary_missing:
      return "A few are normal: the sample came just after a library was loaded.";
    case StackEnd::bad_unwind_table:
    case StackEnd::outside_code:
      return "A few are normal in hand-written assembly.";
    default:
      return "A few are normal: the sample caught the JVM while it was rebuilding the stack.";
  }
}

}  // namespace

std::string fix_for_jvm_stacks(StackEnd reason, const Code& code, JvmRecorder recorder) {
  // Text and pprof name their code too.
  if (recorder == JvmRecorder::none) {
    return reason == StackEnd::no_call_graph
               ? "Record stacks (perf record -g), and print them: perf script, without -G."
               : "Run `hotlens check` on the recording that this file was made from.";
  }
  if (reason == StackEnd::depth_limit) {
    return recorder == JvmRecorder::jdk
               ? "Keep more frames: java -XX:FlightRecorderOptions:stackdepth=2048"
               : "Keep more frames, with the agent's option jstackdepth=N.";
  }
  if (recorder == JvmRecorder::agent) {
    return fix_for_agent_stacks(reason, code);
  }
  return "The recorder could not walk these stacks. Try: hotlens record -- java ...";
}

std::string_view fix_for_lost_jvm_samples(JvmRecorder recorder) {
  return recorder == JvmRecorder::agent
             ? "See the counters and notes for the cause. Lower the rate (-F 499), or give the "
               "agent more room with its option memlimit=SIZE."
             : "Sample less often, and let the recorder close its file.";
}

UnnamedSamples explain_recorded_code(const Code& code) {
  if (code.kind == CodeKind::java) {
    return {
        .cause = "the class was unloaded before its names were read",
        .fix = "Keep classes loaded with java -Xnoclassgc. hotlens record reads names in time."};
  }
  if (code.path == "[kernel]") {
    return {.cause = "the kernel hid its symbols from the JVM",
            .fix = "Before recording: sudo sysctl kernel.kptr_restrict=0"};
  }
  if (code.path == "[unknown]") {
    return {.cause = "the recorder could not tell where these samples were",
            .fix = "None after the fact: the recording holds no addresses for them."};
  }
  return {.cause = "the recorder found no symbol, and kept no address",
          .fix =
              "Install the debug symbols before recording, or use hotlens record, which keeps "
              "addresses."};
}

}  // namespace hotlens
