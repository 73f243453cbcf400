// A JVM in miniature for the walker: an interpreter, a stub, an nmethod, two methods and a thread.
#pragma once

#include <cstddef>
#include <cstring>

#include "agent/hotspot/walker.h"

namespace hotlens::agent::fake {

template <typename Value>
uint64_t address_of(const Value& value) {
  return reinterpret_cast<uint64_t>(&value);
}

struct Text {
  uint16_t size;
  char text[30];

  void set(std::string_view value) { size = value.copy(text, sizeof text); }
};

// It is its own ConstMethod, constant pool and class.
struct Method {
  uint64_t self;
  uint64_t class_name;
  uint32_t pool_size;
  uint16_t access_flags, flags, bytecode_size, name_index, signature_index;
  uint64_t pool_entries[2];
  uint8_t bytecodes[16];
  uint8_t lines[8];
  Text texts[3];

  void define(std::string_view its_class, std::string_view name) {
    texts[0].set(its_class);
    texts[1].set(name);
    texts[2].set("()V");

    self = address_of(*this);
    class_name = address_of(texts[0]);
    pool_size = 2;
    pool_entries[0] = address_of(texts[1]);
    pool_entries[1] = address_of(texts[2]);
    signature_index = 1;
    bytecode_size = sizeof bytecodes;
  }
};

struct alignas(1024) Block {
  uint64_t is_used;

  struct Blob {
    uint64_t name, method;
    int32_t size, frame_words, frame_complete, compile_id, level, original_pc, state, osr_index;
    int32_t code_offset, end_offset, metadata_offset, scopes_offset, pcs_offset;
    int32_t pcs[2][2];  // The offsets of the instruction and of the scope.
    uint64_t metadata[2];
    uint8_t scopes[16];
    char name_text[24];
    uint8_t code[768];
  } blob;
};

struct Memory {
  Block interpreter, stub, nmethod, call_stub;
  uint8_t segment_map[8];
  uint64_t heap[3], segment_map_space, segment_shift, heap_pointer;
  uint64_t queue[2], queue_pointer, call_stub_return;
  Method outer, inner;

  struct Thread {
    uint64_t last_sp, last_pc, last_fp, vframe_array;
  } thread;

  alignas(16) uint64_t stack[256];
};

constexpr uint64_t frame_bytes = 32;

// A call in the nmethod returns here, in `inner`, which is inlined into `outer`.
constexpr int32_t call_site = 32;

class Vm {
 public:
  Vm() {
    install_fault_guard();
    reset();
    describe_code();
    describe_methods();
    walker_ = std::make_unique<Walker>(layout_, modules_, collections);
  }

  Memory& memory() { return *mapping_.as<Memory>(); }
  InternTable& entries() { return storage_.current().entries; }
  Spool& code() { return storage_.current().code; }

  void reset() {
    Memory& the = memory();
    std::memset(&the, 0, sizeof the);
    storage_.swap([](Generation& /*retired*/) {});

    the.outer.define("Main", "outer");
    the.inner.define("Main", "inner");
    define(the.interpreter, "Interpreter");
    define(the.stub, "a stub");
    define(the.call_stub, "StubRoutines");
    define(the.nmethod, "nmethod");
    compile(the.nmethod.blob);

    the.heap[0] = address_of(the.interpreter);
    the.heap[1] = the.heap[2] = address_of(the.segment_map);
    the.segment_map_space = address_of(the.segment_map);
    the.segment_shift = 10;
    the.heap_pointer = address_of(the.heap);
    the.queue[0] = address_of(the.interpreter.blob.code);
    the.queue[1] = sizeof the.interpreter.blob.code;
    the.queue_pointer = address_of(the.queue);
    the.call_stub_return = address_of(the.call_stub.blob.code[8]);
  }

  // The frames are leaf first, without the mark of an incomplete walk.
  StackEnd walk(const Registers& registers, std::vector<EntryId>& frames) {
    Memory& the = memory();
    const VmThread thread = {
        address_of(the.thread),
        {{address_of(the.stack) + 128}, {address_of(the.stack) + sizeof the.stack}}};

    Trace trace(storage_.current(), *workspace_.as<Workspace>(), 64);
    StackEnd end = StackEnd::memory_fault;
    run_guarded([&] { end = walker_->walk(registers, thread, trace); });

    for (size_t index = 0; index < trace.size(); ++index) {
      frames.push_back(trace[index]);
    }
    return end;
  }

  std::atomic<uint32_t> collections = 0;

 private:
  using Blob = Block::Blob;

  static void define(Block& block, std::string_view name) {
    Blob& blob = block.blob;
    block.is_used = 1;
    name.copy(blob.name_text, sizeof blob.name_text);
    blob.name = address_of(blob.name_text);
    blob.size = blob.end_offset = sizeof blob;
    blob.code_offset = offsetof(Blob, code);
  }

  void compile(Blob& blob) {
    blob.method = blob.metadata[0] = address_of(memory().outer);
    blob.metadata[1] = address_of(memory().inner);
    blob.frame_words = frame_bytes / 8;
    blob.level = 4;
    blob.osr_index = -1;
    blob.metadata_offset = offsetof(Blob, metadata);
    blob.scopes_offset = offsetof(Blob, scopes);
    blob.pcs_offset = offsetof(Blob, pcs);

    // Each scope is its caller's offset, its method's number and its bytecode index plus one.
    const uint8_t scopes[] = {0, /* 1: */ 0, 1, 4, /* 4: */ 1, 2, 8};
    std::memcpy(blob.scopes, scopes, sizeof scopes);
    blob.pcs[0][0] = call_site;
    blob.pcs[0][1] = 4;
    blob.pcs[1][0] = INT32_MAX;
  }

  template <typename Value>
  static Fact at(const Value& value) {
    return Fact(static_cast<int64_t>(address_of(value)));
  }

  void describe_code() {
    Memory& the = memory();
    layout_.thread = {.anchor = Fact(0), .deoptimizing = Fact(24)};
    layout_.anchor = {Fact(0), Fact(8), Fact(16), Fact(0), at(the.call_stub_return)};
    layout_.heap = {.single = at(the.heap_pointer),
                    .memory = Fact(0),
                    .segment_map = Fact(24),
                    .segment_shift = Fact(32),
                    .start = Fact(0),
                    .end = Fact(8),
                    .committed_end = Fact(16),
                    .block_size = Fact(8),
                    .block_is_used = Fact(0)};
    layout_.interpreter = {at(the.queue_pointer), Fact(0), Fact(8)};
    layout_.blob = {Fact(offsetof(Blob, name)),
                    Fact(offsetof(Blob, size)),
                    Fact(offsetof(Blob, frame_words)),
                    Fact(offsetof(Blob, frame_complete)),
                    {{}, Fact(offsetof(Blob, code_offset))},
                    {{}, Fact(offsetof(Blob, end_offset))}};

    const BlobPart end = {{}, Fact(offsetof(Blob, end_offset))};
    const BlobPart metadata = {{}, Fact(offsetof(Blob, metadata_offset))};
    layout_.nmethod = {Fact(offsetof(Blob, method)),
                       Fact(offsetof(Blob, compile_id)),
                       Fact(offsetof(Blob, level)),
                       Fact(offsetof(Blob, original_pc)),
                       end,
                       end,
                       end,
                       metadata,
                       {{}, Fact(offsetof(Blob, scopes_offset))},
                       {{}, Fact(offsetof(Blob, pcs_offset))},
                       metadata,
                       Fact(offsetof(Blob, state)),
                       Fact(offsetof(Blob, osr_index))};
    layout_.entry = {.osr = Fact(0)};
    layout_.pc_desc = {Fact(8), Fact(0), Fact(4)};
    layout_.vframes = {Fact(0), Fact(8), Fact(96), Fact(16), Fact(0), Fact(8)};
  }

  void describe_methods() {
    const Fact self(offsetof(Method, self));
    layout_.method = {
        Fact(offsetof(Method, access_flags)), self,
        Fact(offsetof(Method, bytecodes)),    Fact(offsetof(Method, bytecode_size)),
        Fact(offsetof(Method, flags)),        self,
        Fact(offsetof(Method, name_index)),   Fact(offsetof(Method, signature_index))};
    layout_.pool = {Fact(offsetof(Method, pool_entries)),
                    Fact(offsetof(Method, pool_size)),
                    self,
                    Fact(offsetof(Method, class_name)),
                    Fact(offsetof(Text, size)),
                    Fact(offsetof(Text, text))};
  }

  // With room for the longest text that a damaged symbol can claim.
  Mapping mapping_ = Mapping::zeroed(sizeof(Memory) + (128 << 10));
  Mapping workspace_ = Mapping::zeroed(sizeof(Workspace));
  Bell bell_;
  Storage storage_{1 << 20, bell_};
  Layout layout_;
  Modules modules_;
  std::unique_ptr<Walker> walker_;
};

}  // namespace hotlens::agent::fake
