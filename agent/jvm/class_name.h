// The name of a class, as JFR spells it.
#pragma once

#include "agent/jvm/references.h"
#include "agent/storage/entries.h"

namespace hotlens::agent {

class ClassName {
 public:
  ClassName(jvmtiEnv* jvmti, jclass type) : signature_(jvmti) {
    jvmti->GetClassSignature(type, signature_.out(), nullptr);
  }

  // `java/lang/String`, or for an array `[B` and `[Ljava/lang/String;`.
  std::string_view text() const {
    if (signature_.get() == nullptr) {
      return unloaded_method_name;
    }

    const std::string_view signature = signature_.get();
    return signature.starts_with('L') ? signature.substr(1, signature.size() - 2) : signature;
  }

 private:
  JvmtiMemory<char> signature_;
};

}  // namespace hotlens::agent
