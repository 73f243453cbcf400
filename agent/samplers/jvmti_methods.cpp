#include "agent/samplers/jvmti_methods.h"

namespace hotlens::agent {

std::vector<LineStart> JvmtiMethods::lines_of(jmethodID method) const {
  JvmtiMemory<jvmtiLineNumberEntry> table(jvmti_);
  jint count = 0;
  std::vector<LineStart> lines;

  if (jvmti_->GetLineNumberTable(method, &count, table.out()) == JVMTI_ERROR_NONE) {
    for (const jvmtiLineNumberEntry& entry : std::span(table.get(), count)) {
      lines.push_back(
          {static_cast<uint16_t>(entry.start_location), static_cast<uint16_t>(entry.line_number)});
    }
  }
  return lines;
}

EntryId JvmtiMethods::copy(JNIEnv* jni, jmethodID method, const Trace& trace) const {
  // The reference to the class keeps it loaded from here on.
  const LocalFrame frame(jni);
  jclass holder = nullptr;
  JvmtiMemory<char> class_signature(jvmti_);
  JvmtiMemory<char> name(jvmti_);
  JvmtiMemory<char> signature(jvmti_);

  if (jvmti_->GetMethodDeclaringClass(method, &holder) != JVMTI_ERROR_NONE ||
      jvmti_->GetClassSignature(holder, class_signature.out(), nullptr) != JVMTI_ERROR_NONE ||
      jvmti_->GetMethodName(method, name.out(), signature.out(), nullptr) != JVMTI_ERROR_NONE) {
    return trace.intern_method({.name = unloaded_method_name, .signature = "()V"});
  }

  jint modifiers = 0;
  jvmti_->GetMethodModifiers(method, &modifiers);
  const std::vector<LineStart> lines = lines_of(method);

  // A class's signature is `Lname;`.
  const std::string_view wrapped = class_signature.get();
  return trace.intern_method({.class_name = wrapped.substr(1, wrapped.size() - 2),
                              .name = name.get(),
                              .signature = signature.get(),
                              .modifiers = static_cast<uint16_t>(modifiers),
                              .lines = lines});
}

EntryId JvmtiMethods::frame_of(JNIEnv* jni, const jvmtiFrameInfo& frame, const Trace& trace) {
  if (std::exchange(generation_, trace.generation()) != trace.generation()) {
    known_.clear();
  }

  EntryId& method = known_[frame.method];
  if (method == 0) {
    method = copy(jni, frame.method, trace);
  }

  const Scope scope = {method, static_cast<int32_t>(frame.location)};
  return trace.intern_frame({.kind = FrameKind::optimized}, {&scope, 1});
}

EntryId JvmtiMethods::intern_stack(JNIEnv* jni, std::span<const jvmtiFrameInfo> frames,
                                   Trace& trace) {
  for (const jvmtiFrameInfo& frame : frames) {
    trace.add(frame_of(jni, frame, trace));
  }

  trace.end(frames.size() > trace.size() ? StackEnd::depth_limit : StackEnd::complete);
  return trace.intern_stack();
}

}  // namespace hotlens::agent
