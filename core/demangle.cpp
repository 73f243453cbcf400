#include "core/demangle.h"

#include <csetjmp>

// Otherwise libiberty declares basename() in a way that clashes with <cstring>.
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

namespace hotlens {
namespace {

// Back references let a short name expand exponentially.
constexpr size_t longest_demangled_name = 1 << 20;

struct Output {
  std::string text;
  std::jmp_buf give_up;
};

void append(const char* text, size_t size, void* context) {
  auto* output = static_cast<Output*>(context);
  if (output->text.size() + size > longest_demangled_name) {
    // The callback interface cannot say "stop", and the C++ demangler holds no heap memory.
    std::longjmp(output->give_up, 1);
  }
  output->text.append(text, size);
}

// Rust comes first, since its older scheme is a subset of C++'s. It is told apart by its hash.
bool try_demanglers(const char* name, int options, Output& output) {
  if (setjmp(output.give_up) != 0) {
    return false;
  }

  const int rust_options = (options & DMGL_PARAMS) != 0 ? DMGL_VERBOSE : 0;
  if (rust_demangle_callback(name, rust_options, append, &output) != 0) {
    return true;
  }

  output.text.clear();
  return cplus_demangle_v3_callback(name, options | DMGL_NO_RECURSE_LIMIT, append, &output) != 0;
}

}  // namespace

std::string demangle(std::string_view name, NameDetail detail) {
  if ((!name.starts_with("_Z") && !name.starts_with("_R")) || name.size() > longest_mangled_name) {
    return std::string(name);
  }

  const std::string mangled(name.substr(0, name.find('@')));
  const int options = detail == NameDetail::full ? DMGL_PARAMS | DMGL_ANSI : DMGL_ANSI;

  Output output;
  if (!try_demanglers(mangled.c_str(), options, output)) {
    return std::string(name);
  }

  output.text += name.substr(mangled.size());
  return std::move(output.text);
}

}  // namespace hotlens
