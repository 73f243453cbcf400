#include "sources/jfr/stack_batch.h"

#include <algorithm>

#include "sources/jfr/blob_reader.h"

namespace hotlens::jfr {
namespace {

// A frame as the chunk has it.
struct FrameKey {
  uint64_t method = 0;
  uint32_t line = 0;
  uint64_t type = 0;

  size_t hash() const { return mix_bits(mix_bits(method) + mix_bits(type) + line); }
  friend bool operator==(const FrameKey& left, const FrameKey& right) = default;
};

// What the loop over all frames needs to know of one.
struct KnownFrame {
  uint32_t own_chain = 0;
  uint32_t index : 29 = 0;
  bool is_java : 1 = false;
  bool is_inlined : 1 = false;
  bool is_missing : 1 = false;
};

struct RecentFrame {
  uint64_t bytes = 0;
  KnownFrame frame;
};

struct RecentChain {
  uint64_t key = 0;
  uint32_t chain = 0;
};

// Small enough to stay in the CPU's cache, unlike the tables behind them.
constexpr size_t cache_size = 8192;

Tier tier_of(std::string_view frame_type) {
  if (frame_type == "Interpreted") {
    return Tier::interpreted;
  }
  if (frame_type == "Inlined") {
    return Tier::inlined;
  }
  if (frame_type == "C1 compiled") {
    return Tier::c1;
  }
  if (frame_type == "Kernel") {
    return Tier::kernel;
  }
  return frame_type == "Native" ? Tier::native_method : Tier::compiled;
}

const Type& frame_type_of(const Type& stack_type) {
  const Field* field = stack_type.field(stack_type.slot("frames"));
  if (field == nullptr || !field->is_array || field->encoding != Encoding::structure ||
      field->type->slot("method") == 0) {
    throw Damage("its stacks have no frames");
  }
  return *field->type;
}

class StackReader {
 public:
  StackReader(const Chunk& chunk, const StackOptions& options, MethodTable& methods)
      : chunk_(chunk),
        producer_(options.producer),
        methods_(methods, chunk),
        stack_(chunk.schema().named("jdk.types.StackTrace")),
        truncated_slot_(stack_.type().slot("truncated")),
        frames_slot_(stack_.type().slot("frames")) {
    static const Method unknown = unknown_method();
    batch_.methods.push_back(&unknown);
    batch_.frames.emplace_back();
    unknown_frame_ = {.own_chain = add_chain({})};

    if (options.reads_machine_code && has_captured_code(chunk)) {
      blobs_.emplace(chunk, options.pid);
    }
  }

  void add_stack(uint64_t position) {
    frames_.clear();
    StackBatch::Stack stack = {.end = StackEnd::stack_not_captured};

    if (position != 0) {
      read_stack(chunk_.cursor_at(position));
    }
    if (!frames_.empty()) {
      stack.end = take_end();
    }
    if (frames_.empty()) {
      frames_.push_back(unknown_frame_);
    }

    stack.size = add_chains();
    if (blobs_) {
      add_places(blobs_->places_of_stack(position), stack.size);
    }

    const auto is_missing = [](KnownFrame frame) { return frame.is_missing; };
    stack.is_cut_off =
        chunk_.is_cut() && (position == 0 || std::ranges::any_of(frames_, is_missing));
    batch_.stacks.push_back(stack);
  }

  StackBatch take() {
    if (blobs_) {
      batch_.places = blobs_->take_places();
    }
    return std::move(batch_);
  }

 private:
  struct FrameLayout {
    Record record;
    Slot method;
    Slot line;
    Slot type;
  };

  void read_stack(Cursor cursor) {
    if (!layout_) {
      const Type& type = frame_type_of(stack_.type());
      layout_ = {Record(type), type.slot("method"), type.slot("lineNumber"), type.slot("type")};
    }

    if (frames_slot_ == stack_.type().fields.size()) {
      stack_.read_all_but_last(cursor);
    } else {
      stack_.read(cursor);
      cursor = chunk_.cursor_at(stack_[frames_slot_]);
    }

    frames_.resize(cursor.read_count());
    for (KnownFrame& frame : frames_) {
      frame = read_frame(cursor);
    }
  }

  // Most frames fit a word and have been seen before, so they are looked up without decoding.
  KnownFrame read_frame(Cursor& cursor) {
    const Type& type = layout_->record.type();
    const auto packed =
        type.has_only_integers ? cursor.peek_integers(type.fields.size()) : std::nullopt;
    if (!packed || packed->bytes == 0) {
      return decode_frame(cursor);
    }

    RecentFrame& recent = recent_frames_[mix_bits(packed->bytes) % cache_size];
    if (recent.bytes == packed->bytes) {
      cursor.take(packed->size);
    } else {
      recent = {packed->bytes, decode_frame(cursor)};
    }
    return recent.frame;
  }

  [[gnu::noinline]] KnownFrame decode_frame(Cursor& cursor) {
    Record& frame = layout_->record;
    frame.read(cursor);
    const FrameKey key = {frame[layout_->method], static_cast<uint32_t>(frame[layout_->line]),
                          frame[layout_->type]};

    const auto found = known_frames_.find(key);
    return found != known_frames_.end() ? found->second : add_frame(key, frame);
  }

  KnownFrame add_frame(const FrameKey& key, const Record& frame) {
    const auto [type, is_new_type] = frame_types_.try_emplace(key.type, Tier::compiled);
    if (const auto constant = is_new_type ? chunk_.follow(frame, "type") : std::nullopt) {
      type.value() = tier_of(chunk_.text(*constant, "description"));
    }

    const auto [index, is_new] = method_indices_.try_emplace(key.method, batch_.methods.size());
    if (is_new) {
      batch_.methods.push_back(&methods_.find(key.method, type->second == Tier::kernel));
    }

    const Method& method = *batch_.methods[index->second];
    const bool is_java = method.kind == CodeKind::java;
    const Tier java_tier = type->second == Tier::kernel ? Tier::compiled : type->second;
    const Tier tier = is_java ? java_tier : Tier::none;
    const uint32_t line = is_java && static_cast<int32_t>(key.line) > 0 ? key.line : 0;

    const uint32_t frame_index = batch_.frames.size();
    batch_.frames.push_back({index->second, line, tier});
    return known_frames_[key] = {add_chain({0, frame_index}), frame_index, is_java,
                                 tier == Tier::inlined, method.is_missing};
  }

  const Method& method_of(const KnownFrame& frame) const {
    return *batch_.methods[batch_.frames[frame.index].function];
  }

  // Removes the frame that holds the reason, if there is one.
  StackEnd take_end() {
    if (const auto end = method_of(frames_.back()).end) {
      frames_.pop_back();

      // async-profiler may take one step beyond the entry.
      const bool is_at_entry = producer_ == JvmRecorder::other && *end == StackEnd::chain_ended &&
                               !frames_.empty() && starts_threads(method_of(frames_.back()));
      return is_at_entry ? StackEnd::complete : *end;
    }
    if (stack_[truncated_slot_] != 0) {
      return StackEnd::depth_limit;
    }
    return producer_ != JvmRecorder::other || looks_rooted() ? StackEnd::complete
                                                             : StackEnd::chain_ended;
  }

  // The other profilers do not mark a walk of native frames that stopped early.
  bool looks_rooted() const {
    constexpr size_t deepest_entry = 4;
    const auto outermost = std::span(frames_).last(std::min(frames_.size(), deepest_entry));

    return std::any_of(frames_.rbegin(), frames_.rend(),
                       [](KnownFrame frame) { return frame.is_java; }) ||
           std::ranges::any_of(outermost, [this](const KnownFrame& frame) {
             return starts_threads(method_of(frame));
           });
  }

  uint32_t add_chain(StackBatch::Chain chain) {
    batch_.chains.push_back(chain);
    return batch_.chains.size() - 1;
  }

  uint32_t inline_into(uint32_t chain, uint32_t frame) {
    const uint64_t key = pair_key(chain, frame);
    RecentChain& recent = recent_chains_[mix_bits(key) % cache_size];

    if (recent.key != key) {
      uint32_t& known = inlined_chains_[key];
      known = known != 0 ? known : add_chain({chain, frame});
      recent = {key, known};
    }
    return recent.chain;
  }

  // Returns their number.
  uint32_t add_chains() {
    std::vector<uint32_t>& chains = batch_.stack_chains;
    const size_t start = chains.size();
    bool is_in_java = false;

    for (size_t depth = frames_.size(); depth-- > 0;) {
      const KnownFrame frame = frames_[depth];
      if (frame.is_inlined && is_in_java) {
        chains.back() = inline_into(chains.back(), frame.index);
      } else {
        chains.push_back(frame.own_chain);
      }
      is_in_java = frame.is_java;
    }
    return chains.size() - start;
  }

  void add_places(std::span<const uint32_t> from_leaf, size_t chain_count) {
    batch_.stack_places.resize(batch_.stack_chains.size());
    std::ranges::copy(from_leaf.first(std::min(from_leaf.size(), chain_count)),
                      batch_.stack_places.rbegin());
  }

  const Chunk& chunk_;
  JvmRecorder producer_;
  MethodTable::View methods_;
  std::optional<BlobReader> blobs_;

  Record stack_;
  Slot truncated_slot_;
  Slot frames_slot_;
  std::optional<FrameLayout> layout_;  // A chunk without stacks need not declare them.

  std::vector<RecentFrame> recent_frames_{cache_size};
  std::vector<RecentChain> recent_chains_{cache_size};
  HashMap<FrameKey, KnownFrame> known_frames_;
  HashMap<uint64_t, uint32_t> inlined_chains_;
  HashMap<uint64_t, uint32_t> method_indices_;
  HashMap<uint64_t, Tier> frame_types_;
  KnownFrame unknown_frame_;

  std::vector<KnownFrame> frames_;  // Of the current stack, from the leaf.
  StackBatch batch_;
};

}  // namespace

StackBatch read_stacks(const Chunk& chunk, const StackOptions& options,
                       std::span<const uint64_t> positions, MethodTable& methods) {
  StackReader reader(chunk, options, methods);

  // Samples use the stacks in no order, and each would start with a miss of the CPU's cache.
  for (size_t index = 0; index < positions.size(); ++index) {
    chunk.prefetch(positions[std::min(index + 2, positions.size() - 1)]);
    reader.add_stack(positions[index]);
  }
  return reader.take();
}

}  // namespace hotlens::jfr
