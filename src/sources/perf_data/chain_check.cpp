#include "sources/perf_data/chain_check.h"

namespace hotlens::perf_data {
namespace {

bool is_thread_entry(const UnwindRule& rule) {
  return rule.kind == RuleKind::stop && rule.end == StackEnd::complete;
}

// Whether the unwind table shows that the frame pointer does not lead to this frame's caller.
bool lacks_frame_pointer(const UnwindRule& rule, Architecture architecture) {
  if (rule.kind == RuleKind::stop) {
    return rule.end == StackEnd::no_unwind_table;
  }
  if (rule.kind == RuleKind::from_frame_pointer || rule.kind == RuleKind::frame_record ||
      rule.keeps_frame_record) {
    return false;
  }

  // AArch64 code describes its frame from the stack pointer even when it keeps a frame record.
  return architecture != Architecture::aarch64 || rule.frame_pointer_slot == 0 ||
         rule.return_address_slot != rule.frame_pointer_slot + 1;
}

// In a stripped C library, the caller of main has no name.
bool starts_thread(FrameList& list, size_t index) {
  const auto frames = list.frames();

  return list.role_of(frames[index]) == FunctionRole::thread_start ||
         (index > list.part_start() && list.role_of(frames[index - 1]) == FunctionRole::main);
}

StackEnd end_without_entry(FrameList& list, bool is_at_limit) {
  if (is_at_limit) {
    return StackEnd::depth_limit;
  }

  const UnwindRule last = list.rule_of(list.frames().back());
  const bool is_binary_missing =
      last.kind == RuleKind::stop && last.end == StackEnd::binary_missing;
  return is_binary_missing ? StackEnd::binary_missing : StackEnd::chain_ended;
}

}  // namespace

StackEnd check_frame_pointer_chain(FrameList& list, Architecture architecture, bool is_at_limit) {
  // The worst that is known of the frames so far: a gap, or code that cannot be checked for one.
  StackEnd doubt = StackEnd::complete;

  for (size_t index = list.part_start(); index < list.size(); ++index) {
    const UnwindRule rule = list.rule_of(list.frames()[index]);
    const bool is_last = index + 1 == list.size();
    const bool breaks_chain = lacks_frame_pointer(rule, architecture);

    if (is_thread_entry(rule) || ((breaks_chain || is_last) && starts_thread(list, index))) {
      list.truncate(index + 1);
      return doubt;
    }

    if (breaks_chain) {
      doubt = StackEnd::no_frame_pointer;
    } else if (doubt == StackEnd::complete && !is_last) {
      doubt = rule.end;
    }
    if (breaks_chain && !is_last) {
      list.insert_gap(++index);
    }
  }

  return doubt == StackEnd::no_frame_pointer ? doubt : end_without_entry(list, is_at_limit);
}

StackEnd check_branch_chain(FrameList& list, bool is_at_limit) {
  const size_t last = list.size() - 1;
  const bool is_whole =
      is_thread_entry(list.rule_of(list.frames()[last])) || starts_thread(list, last);

  return is_whole ? StackEnd::complete : end_without_entry(list, is_at_limit);
}

}  // namespace hotlens::perf_data
