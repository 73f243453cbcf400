#include "symbols/go/unwinding.h"

#include <algorithm>
#include <array>
#include <utility>

namespace hotlens::go {
namespace {

using namespace std::string_view_literals;

constexpr int32_t word_size = 8;

// A root gets this too. `complete` would tell the recorder that the thread's stack always ends
// there, but a thread runs on many stacks, whose memory is used again.
constexpr UnwindRule no_rule = UnwindRule::stop(StackEnd::no_unwind_table);

// NOLINTBEGIN(modernize-raw-string-literal): these are bytes, even where they spell letters.
constexpr std::array save_rbp = {"\x48\x89\x6c\x24"sv, "\x48\x89\xac\x24"sv};
constexpr std::array set_rbp = {"\x48\x89\xe5"sv, "\x48\x8d\x6c\x24"sv, "\x48\x8d\xac\x24"sv,
                                "\x48\x8d\x2c\x24"sv};

// `add $SIZE, %rsp` or `sub $-128, %rsp`, and where the next instruction starts.
constexpr std::array<std::pair<std::string_view, size_t>, 3> free_frame = {
    {{"\x48\x83\xc4"sv, 4}, {"\x48\x81\xc4"sv, 7}, {"\x48\x83\xec\x80"sv, 4}}};
// NOLINTEND(modernize-raw-string-literal)

constexpr char ret = '\xc3';

bool starts_with_any(std::string_view code, std::span<const std::string_view> patterns) {
  return std::ranges::any_of(patterns, [&](auto pattern) { return code.starts_with(pattern); });
}

// Before 1.21, Go restores rbp before it frees the frame, and not after.
bool has_restored_rbp(std::string_view code) {
  return std::ranges::any_of(free_frame, [&](const auto& form) {
    return code.starts_with(form.first) && code.size() > form.second && code[form.second] == ret;
  });
}

// Every frame begins with the caller's rbp. `code` starts at the next instruction.
UnwindRule x86_64_rule(const Function& function, int32_t frame_size, std::string_view code) {
  const bool has_saved = frame_size != 0 && !starts_with_any(code, save_rbp);
  const bool has_record = has_saved && !starts_with_any(code, set_rbp) && !has_restored_rbp(code);

  if (leaves_stack(function)) {
    return has_record ? UnwindRule::frame_record() : no_rule;
  }
  return {.kind = RuleKind::from_stack_pointer,
          .frame_pointer_slot = static_cast<int16_t>(has_saved ? -2 : 0),
          .return_address_slot = -1,
          .keeps_frame_record = has_record,
          .cfa_offset = frame_size + word_size};
}

// The link register is saved at the bottom of a frame, and the frame pointer below it.
UnwindRule aarch64_rule(const Function& function, int32_t frame_size) {
  // The frames of made-up calls hold a second link register, which no rule describes.
  const bool is_made_up =
      function.name == "runtime.asyncPreempt" || function.name == "runtime.sigpanic";
  if (leaves_stack(function) || is_made_up || !std::in_range<int16_t>(frame_size / word_size)) {
    return no_rule;
  }
  return {.kind = RuleKind::from_stack_pointer,
          .return_address_slot = static_cast<int16_t>(-frame_size / word_size),
          .keeps_frame_record = frame_size != 0,
          .cfa_offset = frame_size};
}

}  // namespace

bool is_root(const Function& function) {
  return function.is_top_frame || function.name == "runtime.mcall" ||
         function.name == "runtime.morestack";
}

bool leaves_stack(const Function& function) {
  // This one builds a frame on the goroutine's stack that leads to the Go code which called C.
  return function.switches_stack && function.name != "runtime.cgocallback";
}

UnwindRule find_unwind_rule(const ElfView& binary, const Program& program, const Function& function,
                            ElfAddress address) {
  if (is_root(function)) {
    return no_rule;
  }

  // A call that never returns may be the last instruction.
  const ValueTable sizes = program.values(function.frame_sizes);
  const uint64_t offset = address - function.start;
  const int32_t frame_size = sizes.at(offset == sizes.end() ? offset - 1 : offset);
  if (frame_size < 0 || frame_size > INT32_MAX - word_size) {
    return UnwindRule::stop(StackEnd::bad_unwind_table);
  }

  return binary.architecture() == Architecture::x86_64
             ? x86_64_rule(function, frame_size, as_text(binary.bytes_at(address)))
             : aarch64_rule(function, frame_size);
}

}  // namespace hotlens::go
