// What the JVM calls.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "agent/binding/first_copy.h"
#include "agent/binding/natives.h"
#include "agent/connection.h"
#include "agent/jvm/attachment.h"

namespace hotlens::agent {
namespace {

enum ReturnCode : jint { success = 0, bad_option = 100, failed = 200 };

bool is_recording(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  std::string start(jfr::chunk_magic.size(), '\0');
  return pread(file.number(), start.data(), start.size(), 0) > 0 && start == jfr::chunk_magic;
}

// Without `reply`, a question is answered in `file` or on standard output.
Result<std::string> print_answer(const std::string& text, const std::string& path) {
  if (path.empty()) {
    std::printf("%s\n", text.c_str());
    std::fflush(stdout);
  } else if (is_recording(path)) {
    return Error{"the answer would overwrite the recording " + path +
                 ": give another file, or none"};
  } else if (!write_text_file(path, text + "\n")) {
    return Error::from_errno("cannot write to " + path);
  }
  return std::string();
}

Result<std::string> execute(JavaVM* vm, const Options& options, JNIEnv* jni, bool has_reply) {
  Result<Controller*> controller = connect(vm);
  if (!controller) {
    return controller.error();
  }

  Result<std::string> result = (*controller)->execute(options, jni);
  const bool is_question = options.action >= Action::status;
  return result && is_question && !has_reply ? print_answer(*result, options.file) : result;
}

// A daemon hands JAVA_TOOL_OPTIONS on to its children long after the recording has ended.
bool is_left_over(const Options& options) {
  const std::string folder = options.file.substr(0, options.file.rfind('/') + 1) + ".";
  return options.optional != Optional::never && access(folder.c_str(), F_OK) != 0 &&
         errno == ENOENT;
}

jint run_command(JavaVM* vm, std::string_view text, bool has_jvm_started) {
  const std::string reply_path = find_reply_path(text);

  Result<Options> options = parse_options(text);
  if (!options) {
    answer(options.error(), reply_path);
    return bad_option;
  }

  JNIEnv* jni = nullptr;
  const bool is_optional = !has_jvm_started && options->optional == Optional::always;
  if (has_jvm_started) {
    jni = jni_of_current_thread(vm);
  } else if (is_left_over(*options)) {
    return success;
  } else if (options->action == Action::start) {
    expect_launch(reply_path, is_optional);
  }

  const Result<std::string> result = execute(vm, *options, jni, !reply_path.empty());
  answer(result, reply_path);
  return result || is_optional ? success : failed;
}

jint on_load(JavaVM* vm, std::string_view text) {
  // JMH and other launchers give a child their own JVM's options, which then come twice: on its
  // command line, and in the JAVA_TOOL_OPTIONS that it inherits.
  static std::string& earlier = *new std::string();
  const bool is_repeated = std::exchange(earlier, text) == text;

  // Without options, the library only waits for an attach or for the Java API.
  return text.empty() || is_repeated ? success : run_command(vm, text, false);
}

template <typename Function>
Function* earlier_copy_of(Function* /*own*/, const char* name) {
  return reinterpret_cast<Function*>(find_in_earlier_copy(name));
}

}  // namespace
}  // namespace hotlens::agent

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)

namespace agent = hotlens::agent;

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* reserved) {
  if (auto* earlier = agent::earlier_copy_of(Agent_OnLoad, __func__)) {
    return earlier(vm, options, reserved);
  }
  return agent::on_load(vm, options != nullptr ? options : "");
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* options, void* reserved) {
  if (auto* earlier = agent::earlier_copy_of(Agent_OnAttach, __func__)) {
    return earlier(vm, options, reserved);
  }
  return agent::run_command(vm, options != nullptr ? options : "", true);
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* reserved) {
  if (auto* earlier = agent::earlier_copy_of(JNI_OnLoad, __func__)) {
    return earlier(vm, reserved);
  }
  agent::bind_natives_of_loading_class(vm);
  return JNI_VERSION_1_6;
}

// The JVM looks for a native method in its agents too, so the jar finds one that is there.
extern "C" JNIEXPORT jint JNICALL Java_hotlens_Native_bind(JNIEnv* jni, jclass declarer) {
  if (auto* earlier = agent::earlier_copy_of(Java_hotlens_Native_bind, __func__)) {
    return earlier(jni, declarer);
  }
  return agent::bind_natives(jni, declarer);
}

// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
