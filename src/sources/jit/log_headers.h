// Recognises the lines with which HotSpot begins and describes a blob in a PrintAssembly log.
#pragma once

#include "model/code_blob.h"

namespace hotlens::jit {

struct LogHeader {
  enum class Shape : uint8_t {
    blob,         // `Decoding RuntimeStub - ...`, `StubRoutines::...` or a codelet.
    compilation,  // `Compiled method (c2) ...`, whose sections follow.

    // These begin a compiled method, unless they repeat the compilation before them.
    method_address,  // `Decoding compiled method ADDRESS:`
    method_range,    // `Class.name(signature)  [START, END]  N bytes`

    // These describe the last compiled method.
    whole_section,  // `total in heap`
    main_section,
    stub_section,
    method_name,  // `# {method} ...`
  };

  Shape shape = Shape::blob;
  CodeBlob blob;  // Its range is empty if the line gives none. Its time is the JVM's uptime.
  uint64_t metadata = 0;  // The address of the blob's own header, which its code follows.
};

// A header need not start its line. Names are as the log spells them.
std::optional<LogHeader> parse_header(std::string_view line);

// `java.util.HashMap.get`, from `java.util.HashMap::get` or `java/util/HashMap.get`.
std::string method_name_of(std::string_view printed);

}  // namespace hotlens::jit
