// Finds the loops of listed functions.
#include <algorithm>
#include <array>

#include "analysis/annotation/listing_steps.h"
#include "analysis/name_match.h"

namespace hotlens {
namespace {

constexpr uint64_t largest_jump_table = 64 << 10;

// A function that never returns only reports an error, and is short.
constexpr uint64_t largest_inspected_callee = 1024;

// Their code is in another module, or ends in a jump that only looks like a return.
constexpr std::array never_returning = {
    "abort",
    "exit",
    "_exit",
    "_Exit",
    "quick_exit",
    "err",
    "errx",
    "pthread_exit",
    "longjmp",
    "_longjmp",
    "siglongjmp",
    "__longjmp_chk",
    "__assert_fail",
    "__chk_fail",
    "__stack_chk_fail",
    "_Unwind_Resume",
    "__cxa_throw",
    "__cxa_rethrow",
    "__cxa_bad_*",
    "__cxa_throw_*",
    "__cxa_call_*",
    "std::terminate",
    "std::__throw_*",
    "std::__glibcxx_assert_fail",
    "core::panicking::*",
    "std::rethrow_exception",
    "__fortify_fail",

    // Go's. After its stack has grown, a function starts again.
    "runtime.morestack*",
    "runtime.gopanic",
    "runtime.throw",
    "runtime.panicBounds*",
    "runtime.panicIndex*",
    "runtime.panicSlice*",
    "runtime.panicdivide",
    "runtime.panicdottype*",

    // HotSpot's stubs.
    "UncommonTrapBlob",
    "*uncommon_trap*blob",
    "throw_* Runtime1 stub",
    "C1 Runtime throw_*",
    "MacroAssembler::debug64*",
};

// The code after a call that never returns belongs to some other path. Taking it for the call's
// continuation would make up loops.
class ReturnCheck {
 public:
  explicit ReturnCheck(const ListedModule& listed) : listed_(listed) {}

  bool returns(const Instruction& call, const std::string& name) {
    if (!call.target && !call.reference) {
      return true;
    }

    const uint64_t key = call.target ? *call.target : call.reference->address;
    const auto [found, is_new] = known_.try_emplace(key);
    if (is_new) {
      found.value() = !is_listed(name) && (!call.target || has_way_out({*call.target}));
    }
    return found->second;
  }

 private:
  static bool is_listed(const std::string& name) {
    const std::string bare = name.substr(0, name.find('@'));
    return std::ranges::any_of(never_returning,
                               [&](const char* pattern) { return matches_pattern(pattern, bare); });
  }

  bool has_way_out(ElfAddress target) const {
    const auto callee = function_at(listed_.module, target);
    return !callee || callee->range.size() > largest_inspected_callee ||
           may_return(decode_flow(listed_.image, callee->range));
  }

  const ListedModule& listed_;
  HashMap<uint64_t, bool> known_;
};

void add_forest(const LoopForest& forest, Site first_site, Listing& listing) {
  const LoopId first_loop = listing.loops.size();
  const auto renumbered = [&](LoopId loop) {
    return loop != no_loop ? first_loop + loop : no_loop;
  };

  for (Loop loop : forest.loops) {
    loop.parent = renumbered(loop.parent);
    loop.first += first_site;
    loop.last += first_site;
    listing.loops.push_back(loop);
  }
  for (size_t index = 0; index < forest.innermost.size(); ++index) {
    listing.remarks[first_site + index].loop = renumbered(forest.innermost[index]);
  }
}

}  // namespace

void add_loops(const ListedModule& listed, Listing& listing) {
  ReturnCheck check(listed);
  const FlowFacts facts = {
      .data_at =
          [&](uint64_t address) { return listed.image.bytes_at({address}, largest_jump_table); },
      .returns =
          [&](const Instruction& call) {
            return check.returns(call,
                                 listing.remarks[&call - listing.instructions.data()].target_name);
          }};

  for (const uint32_t index : listed.functions) {
    ListedFunction& function = listing.functions[index];
    const FlowGraph graph(listing.instructions_of(function), facts);
    const Site entry = listing.entry_of(function);
    add_forest(find_loops(graph, entry - function.sites.first), function.sites.first, listing);

    // Generated code has many entries, which nothing in it leads to.
    function.may_lack_loops = listed.blob == nullptr && graph.may_lack_edges();
  }
}

}  // namespace hotlens
