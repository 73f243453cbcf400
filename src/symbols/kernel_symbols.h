// Finds the symbol list of the kernel that was recorded. Another kernel's is never used.
#pragma once

#include <memory>

#include "support/lazy.h"
#include "symbols/kallsyms.h"
#include "symbols/search_context.h"

namespace hotlens {

// Shared by the kernel and its modules, since reading the list is slow.
class KernelSymbols {
 public:
  explicit KernelSymbols(Code kernel) : kernel_(std::move(kernel)) {}

  // `code` is the kernel or one of its modules. Empty if no list fits.
  SymbolTable symbols_of(const Code& code, const SearchContext& context, Attempts& attempts) const;

 private:
  struct Found {
    std::unique_ptr<Kallsyms> list;
    bool is_running_kernel = false;
    Attempts attempts;
  };

  Found find(const SearchContext& context) const;

  Code kernel_;
  Lazy<Found> found_;
};

}  // namespace hotlens
