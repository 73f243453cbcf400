// What the JVM calls, and how the answers get back to the user.
#include <unistd.h>

#include <cstdio>

#include "agent/controller.h"
#include "agent/jvm/events.h"

namespace hotlens::agent {
namespace {

enum ReturnCode : jint { success = 0, bad_option = 100, failed = 200 };

// Never destroyed: the JVM's threads go on while the process exits.
Controller* controller = nullptr;

// A launch is answered again once the JVM has started.
std::string& launch_reply_path = *new std::string();
bool is_launch_optional = false;

void answer(Result<std::string> result, const std::string& reply_path) {
  const std::string text = result ? *result : result.error().message;
  const std::string reply = (result ? "ok\n" : "error\n") + text + (text.empty() ? "" : "\n");

  if ((reply_path.empty() || !write_text_file(reply_path, reply)) && !text.empty()) {
    std::fprintf(stderr, "hotlens: %s\n", text.c_str());
  }
}

void on_jvm_started(JNIEnv* jni) {
  const Result<std::string> result = controller->on_jvm_started(jni);
  answer(result, launch_reply_path);

  // The user would find out only at the end that nothing was recorded.
  if (!result && !is_launch_optional) {
    _exit(1);
  }
}

void on_jvm_ending(JNIEnv* jni) {
  if (const Failure failure = controller->on_jvm_ending(jni)) {
    answer(*failure, {});
  }
}

Failure connect(JavaVM* vm) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (controller != nullptr) {
    return std::nullopt;
  }

  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_1) != JNI_OK) {
    return Error{"this JVM does not offer JVMTI"};
  }

  auto* jvm = new Jvm(vm, jvmti);
  controller = new Controller(*jvm);
  subscribe_to_events(*jvm, {on_jvm_started, on_jvm_ending});
  return std::nullopt;
}

// Without `reply`, a question is answered in `file` or on standard output.
Result<std::string> print_answer(const std::string& text, const std::string& path) {
  if (path.empty()) {
    std::printf("%s\n", text.c_str());
    std::fflush(stdout);
  } else if (!write_text_file(path, text + "\n")) {
    return Error::from_errno("cannot write to " + path);
  }
  return std::string();
}

// A daemon hands JAVA_TOOL_OPTIONS on to its children long after the recording has ended.
bool is_left_over(const Options& options) {
  const std::string folder = options.file.substr(0, options.file.rfind('/') + 1) + ".";
  return options.optional != Optional::never && access(folder.c_str(), F_OK) != 0 &&
         errno == ENOENT;
}

jint run_command(JavaVM* vm, const char* words, bool has_jvm_started) {
  const std::string_view text = words != nullptr ? words : "";
  const std::string reply_path = find_reply_path(text);

  Result<Options> options = parse_options(text);
  if (!options) {
    answer(options.error(), reply_path);
    return bad_option;
  }

  JNIEnv* jni = nullptr;
  if (has_jvm_started) {
    vm->GetEnv(reinterpret_cast<void**>(&jni), JNI_VERSION_1_6);
  } else if (is_left_over(*options)) {
    return success;
  } else if (options->action == Action::start) {
    launch_reply_path = reply_path;
    is_launch_optional = options->optional == Optional::always;
  }

  const Failure failure = connect(vm);
  Result<std::string> result = failure ? *failure : controller->execute(*options, jni);

  const bool is_question = options->action == Action::status || options->action == Action::version;
  if (result && is_question && reply_path.empty()) {
    result = print_answer(*result, options->file);
  }

  answer(result, reply_path);
  return result || (!has_jvm_started && is_launch_optional) ? success : failed;
}

}  // namespace
}  // namespace hotlens::agent

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* /*reserved*/) {
  // Without options, the library only waits for an attach.
  const bool is_idle = options == nullptr || *options == '\0';
  return is_idle ? JNI_OK : hotlens::agent::run_command(vm, options, false);
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* options, void* /*reserved*/) {
  return hotlens::agent::run_command(vm, options, true);
}

// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
