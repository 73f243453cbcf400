// Tells what a JFR "method" is: Java, native code, or a producer's note on its walk.
#pragma once

#include <optional>

#include "model/profile.h"
#include "sources/jfr/chunk.h"

namespace hotlens::jfr {

struct Method {
  // The code that it is in.
  CodeKind kind = CodeKind::named;
  std::string path;
  std::string build_id;  // In hex.
  uint64_t inode = 0;

  // For a file or the vdso.
  FileOffset offset;
  AddressRole role = AddressRole::instruction;

  RecordedFunction function;

  // As the outermost frame, it is no frame but the reason why the walk ended.
  std::optional<StackEnd> end;
  bool is_missing = false;  // The chunk lacks it, or a part of its name.
};

// Stands for a frame, or a whole stack, of which nothing is known.
Method unknown_method();

class MethodReader {
 public:
  explicit MethodReader(const Chunk& chunk);

  Method read(uint64_t key, bool is_in_kernel) const;

 private:
  Method read_agent_code(const Record& code, std::string_view name) const;

  const Chunk& chunk_;
  const Type& method_type_;
  const Type& code_type_;
};

// True for the functions in which the C library and the JVM start a thread.
bool starts_threads(const Method& method);

}  // namespace hotlens::jfr
