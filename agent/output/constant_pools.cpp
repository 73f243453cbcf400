#include "agent/output/constant_pools.h"

#include "agent/labels/label_set.h"
#include "agent/output/label_events.h"
#include "agent/output/modified_utf8.h"
#include "agent/storage/sample_log.h"

namespace hotlens::agent {
namespace {

// The note of a stack that has been written. That of a frame is its number in `encoded_frames_`.
struct StackNote {
  StackFlaws flaws;
  bool is_written;
};

JfrFrameType type_of(FrameKind kind) {
  switch (kind) {
    case FrameKind::interpreted:
      return JfrFrameType::interpreted;
    case FrameKind::c1:
      return JfrFrameType::c1;
    case FrameKind::optimized:
      return JfrFrameType::compiled;
    case FrameKind::kernel:
      return JfrFrameType::kernel;
    default:
      return JfrFrameType::cpp;
  }
}

}  // namespace

ConstantPools::ConstantPools(InternTable& entries, CodeNames& names, ThreadDirectory& threads)
    : entries_(entries),
      directory_(threads),
      methods_(entries, names),
      code_(entries, names, methods_) {
  // In the order of JfrFrameType and of ThreadState.
  for (const char* type :
       {"Interpreted", "JIT compiled", "Inlined", "Native", "C++", "Kernel", "C1 compiled"}) {
    frame_types_.add(frame_types_.count).put_string(type);
  }
  for (const char* state : {"STATE_RUNNABLE", "STATE_SLEEPING"}) {
    thread_states_.add(thread_states_.count + 1).put_string(state);
  }
}

void ConstantPools::put_stack_frame(EntryId method, int32_t line, int32_t bytecode_index,
                                    JfrFrameType type) {
  frame_bytes_.put_long(method);
  frame_bytes_.put_int(line);
  frame_bytes_.put_int(bytecode_index);
  frame_bytes_.put_byte(static_cast<uint8_t>(type));
}

void ConstantPools::encode_java(const Frame& frame, std::span<const Scope> scopes,
                                EncodedFrame& encoded) {
  for (const Scope& scope : scopes) {
    const auto method = MethodDescription::decode(entries_[scope.method]);
    methods_.use_method(scope.method);

    const bool is_outermost = &scope == &scopes.back();
    put_stack_frame(scope.method, method.line_at(scope.bytecode_index), scope.bytecode_index,
                    is_outermost ? type_of(frame.kind) : JfrFrameType::inlined);
    encoded.flaws.has_unloaded |= method.name == unloaded_method_name;
  }
  encoded.count = scopes.size();
}

void ConstantPools::encode_other(EntryId id, const Frame& frame, EncodedFrame& encoded) {
  methods_.add_code(id);
  put_stack_frame(id, 0, 0, type_of(frame.kind));
  encoded.count = 1;
  encoded.flaws.has_gap = frame.kind == FrameKind::gap;
  if (frame.kind == FrameKind::incomplete) {
    encoded.flaws.end = static_cast<StackEnd>(frame.owner);
  }
}

const ConstantPools::EncodedFrame& ConstantPools::use_frame(EntryId id) {
  uint32_t& number = entries_.note(id);
  if (number != 0) {
    return encoded_frames_[number - 1];
  }

  const auto frame = entries_.get<Frame>(id);
  EncodedFrame encoded = {.offset = static_cast<uint32_t>(frame_bytes_.size()),
                          .site = code_.add_site(frame)};
  if (frame.is_java()) {
    encode_java(frame, scopes_of(entries_[id]), encoded);
  } else {
    encode_other(id, frame, encoded);
  }

  encoded.size = frame_bytes_.size() - encoded.offset;
  number = encoded_frames_.size() + 1;
  return encoded_frames_.emplace_back(encoded);
}

void ConstantPools::add_code_stack(EntryId stack, std::span<const EncodedFrame> frames) {
  size_t end_of_last_site = 0;
  sites_.clear();

  for (const EncodedFrame& frame : frames) {
    sites_.put_long(frame.site);
    end_of_last_site = frame.site != 0 ? sites_.size() : end_of_last_site;
  }

  if (end_of_last_site != 0) {
    put_packed(code_stacks_.add(stack), sites_.bytes().substr(0, end_of_last_site));
  }
}

StackFlaws ConstantPools::use_stack(EntryId stack) {
  uint32_t& note = entries_.note(stack);
  if (note != 0) {
    return std::bit_cast<StackNote>(note).flaws;
  }

  const std::span<const EntryId> frames = array_in<EntryId>(entries_[stack]);
  StackFlaws flaws;
  uint64_t count = 0;

  // The frames lie all over the table. Their loads overlap.
  for (const EntryId id : frames) {
    __builtin_prefetch(&entries_.note(id));
  }

  stack_frames_.clear();
  for (const EntryId id : frames) {
    const EncodedFrame& frame = stack_frames_.emplace_back(use_frame(id));
    __builtin_prefetch(&frame_bytes_.bytes()[frame.offset]);
    count += frame.count;
    flaws = {frame.flaws.end, flaws.has_gap || frame.flaws.has_gap,
             flaws.has_unloaded || frame.flaws.has_unloaded};
  }

  jfr::Encoder& out = stacks_.add(stack);
  out.put_byte(flaws.end != StackEnd::complete ? 1 : 0);
  out.put_long(count);
  for (const EncodedFrame& frame : stack_frames_) {
    out.put_bytes(frame_bytes_.bytes().substr(frame.offset, frame.size));
  }

  add_code_stack(stack, stack_frames_);
  note = std::bit_cast<uint32_t>(StackNote{flaws, true});
  return flaws;
}

void ConstantPools::use_labels(EntryId labels) {
  while (labels != 0 && std::exchange(entries_.note(labels), 1) == 0) {
    const auto set = load<LabelSet>(entries_[labels].data());
    if (std::exchange(entries_.note(set.label), 1) == 0) {
      put_label(labels_.add(set.label), entries_[set.label]);
    }

    jfr::Encoder& out = label_sets_.add(labels);
    out.put_long(set.label);
    out.put_long(set.rest);
    labels = set.rest;
  }
}

void ConstantPools::add_thread(uint32_t serial) {
  const ThreadIdentity thread = directory_.describe(serial);
  const std::string java_name = thread.java ? to_utf8(thread.java->name) : "";

  jfr::Encoder& out = threads_.add(serial);
  out.put_string(thread.name.empty() ? java_name : thread.name);
  out.put_long(thread.id);

  if (thread.java) {
    out.put_string(java_name);
  } else {
    out.put_null_string();
  }
  out.put_long(thread.java ? thread.java->id : 0);
  out.put_long(0);  // Group.
}

void ConstantPools::use_thread(uint32_t serial) {
  if (used_threads_.insert(serial).second) {
    add_thread(serial);
  }
}

void ConstantPools::update_renamed_threads() {
  for (const uint32_t serial : directory_.take_renamed()) {
    if (used_threads_.contains(serial)) {
      add_thread(serial);
    }
  }
}

void ConstantPools::take_pending(jfr::Encoder& out) {
  std::vector<Pool*> pools = {&frame_types_, &thread_states_};
  std::ranges::copy(methods_.pools(), std::back_inserter(pools));
  std::ranges::copy(code_.pools(), std::back_inserter(pools));
  pools.insert(pools.end(), {&labels_, &label_sets_, &threads_, &stacks_, &code_stacks_});

  // The JDK rejects a pool without entries.
  std::erase_if(pools, [](const Pool* pool) { return pool->count == 0; });
  out.put_long(pools.size());

  for (Pool* pool : pools) {
    put_type(out, pool->type);
    out.put_long(std::exchange(pool->count, 0));
    out.put_bytes(pool->entries.bytes());
    pool->entries.clear();
  }
}

}  // namespace hotlens::agent
