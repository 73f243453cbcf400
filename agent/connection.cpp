#include "agent/connection.h"

#include <unistd.h>

#include <cstdio>

#include "agent/jvm/events.h"

namespace hotlens::agent {
namespace {

Controller* controller = nullptr;

std::string& launch_reply_path = *new std::string();
bool is_launch_optional = false;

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

}  // namespace

Result<Controller*> connect(JavaVM* vm) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (controller != nullptr) {
    return controller;
  }

  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_1) != JNI_OK) {
    return Error{"this JVM does not offer JVMTI"};
  }

  auto* jvm = new Jvm(vm, jvmti);
  controller = new Controller(*jvm);
  subscribe_to_events(*jvm, {on_jvm_started, on_jvm_ending});
  return controller;
}

void expect_launch(const std::string& reply_path, bool is_optional) {
  launch_reply_path = reply_path;
  is_launch_optional = is_optional;
}

void answer(Result<std::string> result, const std::string& reply_path) {
  const std::string text = result ? *result : result.error().message;
  const std::string reply = (result ? "ok\n" : "error\n") + text + (text.empty() ? "" : "\n");

  if ((reply_path.empty() || !write_text_file(reply_path, reply)) && !text.empty()) {
    std::fprintf(stderr, "hotlens: %s\n", text.c_str());
  }
}

}  // namespace hotlens::agent
