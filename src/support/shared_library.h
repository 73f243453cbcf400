// A library that is loaded when it is first needed. Linked in, it would slow every command's start.
#pragma once

#include <string>

namespace hotlens {

class SharedLibrary {
 public:
  // `complaint` is the message for a library that is missing or too old. It stays loaded.
  SharedLibrary(const std::string& file, std::string complaint);

  bool is_installed() const { return handle_ != nullptr; }

  // Throws the complaint.
  template <typename Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(find_symbol(name));
  }

 private:
  void* find_symbol(const char* name) const;

  void* handle_;
  std::string complaint_;
};

}  // namespace hotlens

// The function NAME of a SharedLibrary, with the type that the library's header gives it.
#define HOTLENS_FUNCTION_OF(library, name) (library).find<decltype(name)>(#name)
