#include "agent/binding/natives.h"

#include "agent/connection.h"
#include "agent/events/queue_sampler.h"
#include "agent/jvm/attachment.h"
#include "agent/labels/label_keys.h"
#include "agent/labels/thread_labels.h"
#include "agent/output/modified_utf8.h"

namespace hotlens::agent {
namespace {

constexpr jint protocol = 1;

// Set before any method is bound.
std::atomic<Controller*> controller = nullptr;

std::string text_of(JNIEnv* jni, jstring text) {
  std::string modified(jni->GetStringUTFLength(text), '\0');
  jni->GetStringUTFRegion(text, 0, jni->GetStringLength(text), modified.data());
  return to_utf8(modified);
}

jbyteArray new_bytes(JNIEnv* jni, std::string_view text) {
  const auto size = static_cast<jsize>(text.size());
  jbyteArray bytes = jni->NewByteArray(size);

  if (bytes != nullptr) {
    jni->SetByteArrayRegion(bytes, 0, size, reinterpret_cast<const jbyte*>(text.data()));
  }
  return bytes;
}

// JNI's own function takes only modified UTF-8, which a path need not be. Null after an exception.
jstring new_text(JNIEnv* jni, std::string_view utf8) {
  jclass type = jni->FindClass("java/lang/String");
  jmethodID constructor = jni->GetMethodID(type, "<init>", "([BLjava/lang/String;)V");
  jbyteArray bytes = new_bytes(jni, utf8);
  jstring charset = bytes != nullptr ? jni->NewStringUTF("UTF-8") : nullptr;

  return charset != nullptr
             ? static_cast<jstring>(jni->NewObject(type, constructor, bytes, charset))
             : nullptr;
}

jstring throw_error(JNIEnv* jni, const char* type_name, const Error& error) {
  jclass type = jni->FindClass(type_name);
  jmethodID constructor = jni->GetMethodID(type, "<init>", "(Ljava/lang/String;)V");
  jstring message = new_text(jni, error.message);

  if (jobject thrown = message != nullptr ? jni->NewObject(type, constructor, message) : nullptr) {
    jni->Throw(static_cast<jthrowable>(thrown));
  }
  return nullptr;
}

jstring JNICALL execute(JNIEnv* jni, jobject /*self*/, jstring words) {
  Result<Options> options = parse_options(words != nullptr ? text_of(jni, words) : "");
  if (!options) {
    return throw_error(jni, "java/lang/IllegalArgumentException", options.error());
  }

  Result<std::string> answer = controller.load()->execute(*options, jni);
  if (!answer) {
    return throw_error(jni, "java/lang/IllegalStateException", answer.error());
  }

  // JMH takes a version that starts with `1.` for an old async-profiler.
  return new_text(jni, (options->action == Action::version ? "hotlens " : "") + *answer);
}

// All threads are sampled: the option `filter`, which would heed this, is refused.
void JNICALL filter_thread(JNIEnv* /*jni*/, jobject /*self*/, jthread /*thread*/,
                           jboolean /*is_wanted*/) {}

jint JNICALL number_key(JNIEnv* jni, jclass /*declarer*/, jstring name) {
  std::u16string units(jni->GetStringLength(name), 0);
  jni->GetStringRegion(name, 0, static_cast<jsize>(units.size()),
                       reinterpret_cast<jchar*>(units.data()));

  const std::optional<size_t> number = number_label_key(units);
  return number ? static_cast<jint>(*number) : -1;
}

jobject JNICALL open_block(JNIEnv* jni, jclass /*declarer*/, jthread current, jboolean is_virtual,
                           jint capacity, jobject previous) {
  return open_label_block(controller.load()->jvm(), jni, {current, is_virtual != 0}, capacity,
                          previous);
}

template <typename Function>
JNINativeMethod native(const char* name, const char* signature, Function* function) {
  return {const_cast<char*>(name), const_cast<char*>(signature), reinterpret_cast<void*>(function)};
}

jclass find_loading_class(jvmtiEnv* jvmti, JNIEnv* jni) {
  std::array<jvmtiFrameInfo, 32> frames = {};
  jint count = 0;
  jvmti->GetStackTrace(nullptr, 0, frames.size(), frames.data(), &count);

  jclass system = jni->FindClass("java/lang/System");
  bool is_callee_system = false;

  for (const jvmtiFrameInfo& frame : std::span(frames).first(count)) {
    jclass declarer = nullptr;
    jvmti->GetMethodDeclaringClass(frame.method, &declarer);
    if (std::exchange(is_callee_system, jni->IsSameObject(declarer, system) != 0)) {
      return declarer;
    }
  }
  return nullptr;
}

}  // namespace

jint bind_natives(JNIEnv* jni, jclass declarer) {
  JavaVM* vm = nullptr;
  jni->GetJavaVM(&vm);
  Result<Controller*> connected = connect(vm);
  if (!connected) {
    throw_error(jni, "java/lang/IllegalStateException", connected.error());
    return 0;
  }
  controller = *connected;

  const std::array methods = {
      native("bind", "()I", bind_natives),
      native("execute0", "(Ljava/lang/String;)Ljava/lang/String;", execute),
      native("filterThread0", "(Ljava/lang/Thread;Z)V", filter_thread),
      native("numberKey", "(Ljava/lang/String;)I", number_key),
      native("recordQueueTime", "(Ljava/lang/Class;J)V", record_queue_time),
      native("openBlock", "(Ljava/lang/Thread;ZILjava/nio/ByteBuffer;)Ljava/nio/ByteBuffer;",
             open_block)};

  // One at a time, since no class declares them all.
  for (const JNINativeMethod& method : methods) {
    jni->RegisterNatives(declarer, &method, 1);
    jni->ExceptionClear();
  }
  return protocol;
}

void bind_natives_of_loading_class(JavaVM* vm) {
  JNIEnv* jni = jni_of_current_thread(vm);
  const LocalFrame frame(jni);

  Result<Controller*> connected = connect(vm);
  if (jclass declarer = connected ? find_loading_class((*connected)->jvm().jvmti, jni) : nullptr) {
    bind_natives(jni, declarer);
  }
}

}  // namespace hotlens::agent
