#include "agent/jvm/jvm.h"

namespace hotlens::agent {
namespace {

Result<Layout> read_layout(const Module* library) {
  if (library == nullptr) {
    return Error{"the JVM's library was not found"};
  }

  VmStructs structs = VmStructs::read(*library);
  structs.add_from_symbols(*library, Layout::private_members());
  return Layout::from(structs);
}

}  // namespace

Jvm::Jvm(JavaVM* its_vm, jvmtiEnv* its_jvmti) : vm(its_vm), jvmti(its_jvmti) {
  modules.refresh();
  library = modules.find({reinterpret_cast<uint64_t>(some_function())});

  if (Result<Layout> found = read_layout(library)) {
    layout = *found;
  } else {
    why_no_layout = found.error().message;
  }
}

void Jvm::learn_threads(JNIEnv* jni) {
  if (java_threads) {
    return;
  }

  const LocalFrame frame(jni);
  java_threads.emplace(jvmti, jni);

  jthread current = nullptr;
  if (layout && jvmti->GetCurrentThread(&current) == JVMTI_ERROR_NONE) {
    vm_threads = VmThreads::learn(*layout, java_threads->vm_thread_of(jni, current), jni);
  }
  if (layout && !vm_threads) {
    why_no_layout = "this JVM's threads could not be found";
  }
}

VmStructs Jvm::read_structs() const {
  return library != nullptr ? VmStructs::read(*library) : VmStructs();
}

int Jvm::jvmti_version() const {
  jint number = 0;
  jvmti->GetVersionNumber(&number);
  return (number & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
}

std::string Jvm::version() const {
  std::string text;

  for (const char* property : {"java.vm.name", "java.vm.version"}) {
    JvmtiMemory<char> value(jvmti);
    if (jvmti->GetSystemProperty(property, value.out()) == JVMTI_ERROR_NONE) {
      text += (text.empty() ? "" : " ") + std::string(value.get());
    }
  }
  return text;
}

}  // namespace hotlens::agent
