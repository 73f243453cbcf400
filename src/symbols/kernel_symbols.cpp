#include "symbols/kernel_symbols.h"

#include "support/error.h"
#include "symbols/kernel_cache.h"
#include "symbols/running_kernel.h"
#include "symbols/search_paths.h"

namespace hotlens {
namespace {

constexpr const char* running_list = "/proc/kallsyms";

std::unique_ptr<Kallsyms> try_list(const std::string& path, Attempts& attempts) {
  const auto file = File::open_regular(path);
  if (!file) {
    attempts.push_back({path, errno == ENOENT ? "not found" : describe_errno()});
    return nullptr;
  }

  auto list = std::make_unique<Kallsyms>(*file);
  attempts.push_back({path, list->empty() ? "its addresses are hidden from this user" : "used"});
  return list->empty() ? nullptr : std::move(list);
}

}  // namespace

KernelSymbols::Found KernelSymbols::find(const SearchContext& context) const {
  Found found;
  if (!context.options.kallsyms.empty()) {
    found.list = try_list(context.options.kallsyms, found.attempts);
    return found;
  }

  const std::string& side_folder = context.origin.side_folder;
  if (!side_folder.empty()) {
    found.list = try_list(side_folder + "/kallsyms", found.attempts);
  }
  if (found.list) {
    return found;
  }

  // Each boot moves the kernel, and only the anchor tells by how much.
  const bool can_be_placed = kernel_.anchor_address.value != 0;
  const bool is_same_build = kernel_.build_id.matches(running_kernel::build_id());
  const bool may_be_same_build = is_same_build || kernel_.build_id.empty();

  if ((is_same_build && can_be_placed) || (may_be_same_build && context.origin.is_this_boot)) {
    found.list = try_list(running_list, found.attempts);
    found.is_running_kernel = found.list != nullptr;
  } else {
    found.attempts.push_back({running_list, "not the kernel that was recorded"});
  }

  if (!kernel_.build_id.empty() && can_be_placed) {
    for (const std::string& path : kallsyms_paths(kernel_.build_id, context)) {
      found.list = found.list ? std::move(found.list) : try_list(path, found.attempts);
    }
  }
  return found;
}

SymbolTable KernelSymbols::symbols_of(const Code& code, const SearchContext& context,
                                      Attempts& attempts) const {
  const bool has_own_list =
      !context.options.kallsyms.empty() || !context.origin.side_folder.empty();
  if (code.kind == CodeKind::kernel && !has_own_list) {
    if (std::optional<SymbolTable> cached = find_cached_symbols(code, attempts)) {
      return std::move(*cached);
    }
  }

  const Found& found = found_.get([&] { return find(context); });
  attempts.insert(attempts.end(), found.attempts.begin(), found.attempts.end());

  if (!found.list) {
    return {};
  }
  if (code.kind == CodeKind::kernel) {
    SymbolTable symbols = found.list->kernel_symbols(code);
    if (found.is_running_kernel && !has_own_list) {
      cache_symbols(code, symbols);
    }
    return symbols;
  }

  // A module can be rebuilt and loaded again at the same address.
  if (found.is_running_kernel && !code.build_id.empty() &&
      !code.build_id.matches(running_kernel::module_build_id(kernel_module_name(code.path)))) {
    attempts.back().outcome = "another build of the module is loaded, or none";
    return {};
  }
  return found.list->module_symbols(code);
}

}  // namespace hotlens
