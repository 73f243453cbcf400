#include "agent/events/park_hook.h"

#include <utility>
#include <vector>

namespace hotlens::agent {
namespace {

using Register = decltype(JNINativeInterface_::RegisterNatives);

struct Swap {
  JNIEnv* jni = nullptr;  // Other threads may register their own methods meanwhile.
  Register register_natives = nullptr;
  ParkFunction hook = nullptr;
  ParkFunction* original = nullptr;
  jmethodID call_again = nullptr;
};

Swap swap;

jint JNICALL register_with_hook(JNIEnv* jni, jclass type, const JNINativeMethod* methods,
                                jint count) {
  // The JVM prints a warning unless the caller of registerNatives() is a class of the JDK, too.
  if (jmethodID method = jni == swap.jni ? std::exchange(swap.call_again, nullptr) : nullptr) {
    jni->CallStaticVoidMethod(type, method);
    jni->ExceptionClear();
    return JNI_OK;
  }

  std::vector<JNINativeMethod> changed(methods, methods + count);

  for (JNINativeMethod& method : changed) {
    if (jni == swap.jni && std::string_view(method.name) == "park") {
      *swap.original = reinterpret_cast<ParkFunction>(method.fnPtr);
      method.fnPtr = reinterpret_cast<void*>(swap.hook);
    }
  }
  return swap.register_natives(jni, type, changed.data(), count);
}

}  // namespace

// Unsafe.registerNatives() hands all its functions to JNI again, which tells the original.
Failure hook_park(Jvm& jvm, JNIEnv* jni, ParkFunction hook, ParkFunction& original) {
  if (original != nullptr) {
    return std::nullopt;
  }

  jclass unsafe = find_class(jni, "jdk/internal/misc/Unsafe");
  unsafe = unsafe != nullptr ? unsafe : find_class(jni, "sun/misc/Unsafe");
  jmethodID register_all =
      unsafe != nullptr ? jni->GetStaticMethodID(unsafe, "registerNatives", "()V") : nullptr;

  JvmtiMemory<jniNativeInterface> table(jvm.jvmti);
  if (register_all != nullptr && jvm.jvmti->GetJNIFunctionTable(table.out()) == JVMTI_ERROR_NONE) {
    swap = {jni, table.get()->RegisterNatives, hook, &original, register_all};
    table.get()->RegisterNatives = register_with_hook;
    jvm.jvmti->SetJNIFunctionTable(table.get());

    jni->CallStaticVoidMethod(unsafe, register_all);
    table.get()->RegisterNatives = swap.register_natives;
    jvm.jvmti->SetJNIFunctionTable(table.get());
  }

  jni->ExceptionClear();
  return original != nullptr
             ? Failure()
             : Error{"cannot record locks: this JVM does not let the agent see Unsafe.park"};
}

}  // namespace hotlens::agent
