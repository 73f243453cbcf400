#include "agent/hotspot/layout.h"

#include <algorithm>

namespace hotlens::agent {
namespace {

enum Need { required, optional, from_symbol };

struct Row {
  Fact& fact;
  Need need;
  std::vector<std::string_view> names;  // The first that the JVM has.
};

struct PartRow {
  BlobPart& part;
  std::vector<std::pair<std::string_view, std::string_view>> pointer_and_offset;
};

// NOLINTNEXTLINE(readability-function-size): a table
std::vector<Row> rows_of(Layout& the) {
  return {
      {the.flag.table, required, {"JVMFlag::flags", "Flag::flags"}},
      {the.flag.count, required, {"JVMFlag::numFlags", "Flag::numFlags"}},
      {the.flag.size, required, {"sizeof(JVMFlag)", "sizeof(Flag)"}},
      {the.flag.name, required, {"JVMFlag::_name", "Flag::_name"}},
      {the.flag.address, required, {"JVMFlag::_addr", "Flag::_addr"}},
      {the.flag.origin, required, {"JVMFlag::_flags", "Flag::_flags"}},

      {the.thread.anchor, required, {"JavaThread::_anchor"}},
      {the.thread.stack_base, required, {"JavaThread::_stack_base", "Thread::_stack_base"}},
      {the.thread.stack_size, required, {"JavaThread::_stack_size", "Thread::_stack_size"}},
      {the.thread.os_thread, required, {"JavaThread::_osthread", "Thread::_osthread"}},
      {the.thread.id, required, {"OSThread::_thread_id"}},
      {the.thread.deoptimizing, required, {"JavaThread::_vframe_array_head"}},

      {the.anchor.sp, required, {"JavaFrameAnchor::_last_Java_sp"}},
      {the.anchor.pc, required, {"JavaFrameAnchor::_last_Java_pc"}},
      {the.anchor.fp, required, {"JavaFrameAnchor::_last_Java_fp"}},
      {the.anchor.in_call_wrapper, required, {"JavaCallWrapper::_anchor"}},
      {the.anchor.call_stub_return, required, {"StubRoutines::_call_stub_return_address"}},

      {the.heap.single, optional, {"CodeCache::_heap"}},
      {the.heap.list, required, {"CodeCache::_heaps", "CodeCache::_heap"}},
      {the.heap.list_size, required, {"GrowableArrayBase::_len", "GenericGrowableArray::_len"}},
      {the.heap.list_data, required, {"GrowableArray<int>::_data"}},
      {the.heap.memory, required, {"CodeHeap::_memory"}},
      {the.heap.segment_map, required, {"CodeHeap::_segmap"}},
      {the.heap.segment_shift, required, {"CodeHeap::_log2_segment_size"}},
      {the.heap.start, required, {"VirtualSpace::_low_boundary"}},
      {the.heap.end, required, {"VirtualSpace::_high_boundary"}},
      {the.heap.committed_end, required, {"VirtualSpace::_high"}},
      {the.heap.block_size, required, {"sizeof(HeapBlock)"}},
      {the.heap.block_is_used, required, {"HeapBlock::Header::_used"}},

      {the.interpreter.queue, required, {"AbstractInterpreter::_code"}},
      {the.interpreter.start, required, {"StubQueue::_stub_buffer"}},
      {the.interpreter.size, required, {"StubQueue::_buffer_limit"}},
      {the.interpreter.used_size, required, {"StubQueue::_queue_end"}},
      {the.codelet.header_size, required, {"sizeof(InterpreterCodelet)"}},
      {the.codelet.size, required, {"InterpreterCodelet::_size"}},
      {the.codelet.name, required, {"InterpreterCodelet::_description"}},

      {the.blob.name, required, {"CodeBlob::_name"}},
      {the.blob.size, required, {"CodeBlob::_size"}},
      {the.blob.frame_words, required, {"CodeBlob::_frame_size"}},
      {the.blob.frame_complete, required, {"CodeBlob::_frame_complete_offset"}},

      {the.nmethod.method, required, {"nmethod::_method", "CompiledMethod::_method"}},
      {the.nmethod.compile_id, required, {"nmethod::_compile_id"}},
      {the.nmethod.level, required, {"nmethod::_comp_level"}},
      {the.nmethod.original_pc, required, {"nmethod::_orig_pc_offset"}},
      {the.nmethod.state, required, {"nmethod::_state"}},
      {the.nmethod.osr_bytecode_index, required, {"nmethod::_entry_bci"}},

      {the.entry.osr, required, {"nmethod::_osr_entry_point"}},
      {the.entry.unverified, optional, {"nmethod::_entry_point"}},
      {the.entry.verified, optional, {"nmethod::_verified_entry_point"}},
      {the.entry.unverified_offset, optional, {"nmethod::_entry_offset"}},
      {the.entry.verified_offset, optional, {"nmethod::_verified_entry_offset"}},

      {the.pc_desc.size, required, {"sizeof(PcDesc)"}},
      {the.pc_desc.pc_offset, required, {"PcDesc::_pc_offset"}},
      {the.pc_desc.scope_offset, required, {"PcDesc::_scope_decode_offset"}},

      // No table describes the encoding of debug data. This field came in the same release, 20.
      {the.pc_desc.excludes_zero_bytes, optional, {"GrowableArrayBase::_capacity"}},

      {the.method.access_flags, required, {"Method::_access_flags"}},
      {the.method.constant_part, required, {"Method::_constMethod"}},
      {the.method.bytecodes, required, {"sizeof(ConstMethod)"}},
      {the.method.bytecode_size, required, {"ConstMethod::_code_size"}},
      {the.method.flags, required, {"ConstMethod::_flags._flags", "ConstMethod::_flags"}},
      {the.method.pool, required, {"ConstMethod::_constants"}},
      {the.method.name_index, required, {"ConstMethod::_name_index"}},
      {the.method.signature_index, required, {"ConstMethod::_signature_index"}},

      {the.pool.entries, required, {"sizeof(ConstantPool)"}},
      {the.pool.size, required, {"ConstantPool::_length"}},
      {the.pool.holder, required, {"ConstantPool::_pool_holder"}},
      {the.pool.class_name, required, {"Klass::_name"}},
      {the.pool.symbol_size, required, {"Symbol::_length"}},
      {the.pool.symbol_text, required, {"Symbol::_body"}},

      {the.vframes.frame_count, required, {"vframeArray::_frames"}},
      {the.vframes.caller, required, {"vframeArray::_caller"}},
      {the.vframes.size, required, {"sizeof(vframeArray)"}},
      {the.vframes.element_size, required, {"sizeof(vframeArrayElement)"}},
      {the.vframes.method, required, {"vframeArrayElement::_method"}},
      {the.vframes.bytecode_index, required, {"vframeArrayElement::_bci"}},

      {the.objects.base, optional, {"CompressedOops::_base", "CompressedOops::_narrow_oop._base"}},
      {the.objects.shift,
       optional,
       {"CompressedOops::_shift", "CompressedOops::_narrow_oop._shift"}},
      {the.objects.safepoint_count, from_symbol, {"SafepointSynchronize::_safepoint_counter"}},

      {the.continuation.entry_return, from_symbol, {"ContinuationEntry::_return_pc"}},
      {the.continuation.thaw, from_symbol, {"StubRoutines::_cont_thaw"}},
      {the.continuation.barrier, from_symbol, {"StubRoutines::_cont_returnBarrier"}},
      {the.continuation.exception_barrier, from_symbol, {"StubRoutines::_cont_returnBarrierExc"}},
      {the.continuation.tail, from_symbol, {"jdk_internal_vm_Continuation::_tail_offset"}},
      {the.continuation.parent, from_symbol, {"jdk_internal_vm_StackChunk::_parent_offset"}},
      {the.continuation.sp, from_symbol, {"jdk_internal_vm_StackChunk::_sp_offset"}},
      {the.continuation.pc, from_symbol, {"jdk_internal_vm_StackChunk::_pc_offset"}},
      {the.continuation.bottom, from_symbol, {"jdk_internal_vm_StackChunk::_bottom_offset"}},
      {the.continuation.stack, from_symbol, {"InstanceStackChunkKlass::_offset_of_stack"}},
      {the.continuation.owner, from_symbol, {"jdk_internal_vm_StackChunk::_cont_offset"}},

      {the.generational_z.globals, optional, {"ZGlobalsForVMStructs::_instance_p"}},
      {the.generational_z.bad, optional, {"ZGlobalsForVMStructs::_ZPointerLoadBadMask"}},
      {the.single_z.globals, optional, {"XGlobalsForVMStructs::_instance_p"}},
      {the.single_z.bad, optional, {"XGlobalsForVMStructs::_XAddressBadMask"}},
  };
}

std::vector<PartRow> part_rows_of(Layout& the) {
  return {
      {the.blob.code, {{"CodeBlob::_code_begin", ""}, {"", "CodeBlob::_code_offset"}}},
      {the.blob.code_end, {{"", "CodeBlob::_data_offset"}}},
      {the.nmethod.stubs, {{"", "nmethod::_stub_offset"}}},
      {the.nmethod.deopt_handler,
       {{"CompiledMethod::_deopt_handler_begin", ""},
        {"", "nmethod::_deopt_handler_offset"},
        {"", "nmethod::_deoptimize_offset"}}},
      {the.nmethod.method_handle_deopt_handler,
       {{"CompiledMethod::_deopt_mh_handler_begin", ""},
        {"", "nmethod::_deopt_mh_handler_offset"},
        {"", "nmethod::_deoptimize_mh_offset"}}},
      {the.nmethod.metadata,
       {{"CodeBlob::_mutable_data", "CodeBlob::_relocation_size"},
        {"", "nmethod::_metadata_offset"}}},
      {the.nmethod.scopes,
       {{"nmethod::_immutable_data", "nmethod::_scopes_data_offset"},
        {"CompiledMethod::_scopes_data_begin", ""},
        {"", "nmethod::_scopes_data_offset"}}},
      {the.nmethod.pcs,
       {{"nmethod::_immutable_data", "nmethod::_scopes_pcs_offset"},
        {"", "nmethod::_scopes_pcs_offset"}}},
      {the.nmethod.pcs_end,
       {{"nmethod::_immutable_data", "nmethod::_scopes_data_offset"},
        {"", "nmethod::_dependencies_offset"}}},
  };
}

Fact look_up(const VmStructs& structs, std::string_view name) {
  const auto value = structs.find(name);
  return value ? Fact(*value) : Fact();
}

bool fill(const Row& row, const VmStructs& structs) {
  for (const std::string_view name : row.names) {
    row.fact = look_up(structs, name);
    if (row.fact.exists()) {
      return true;
    }
  }
  return row.need != required;
}

bool fill(const PartRow& row, const VmStructs& structs) {
  for (const auto& [pointer, offset] : row.pointer_and_offset) {
    row.part = {look_up(structs, pointer), look_up(structs, offset)};
    if (row.part.pointer.exists() != pointer.empty() &&
        row.part.offset.exists() != offset.empty()) {
      return true;
    }
  }
  return false;
}

Error lacks(std::string_view name) {
  return {"this JVM does not describe " + std::string(name)};
}

}  // namespace

Result<Layout> Layout::from(const VmStructs& structs) {
  Layout layout;

  for (const Row& row : rows_of(layout)) {
    if (!fill(row, structs)) {
      return lacks(row.names.front());
    }
  }
  for (const PartRow& row : part_rows_of(layout)) {
    if (!fill(row, structs)) {
      const auto& [pointer, offset] = row.pointer_and_offset.front();
      return lacks(pointer.empty() ? offset : pointer);
    }
  }

  // Releases 23 and 24 count this offset from a base that they do not describe.
  if (structs.find("nmethod::_immutable_data") && !layout.nmethod.metadata.pointer.exists()) {
    return lacks("CodeBlob::_mutable_data");
  }
  return layout;
}

std::vector<std::string_view> Layout::private_members() {
  Layout unused;
  std::vector<std::string_view> members;

  for (const Row& row : rows_of(unused)) {
    if (row.need == from_symbol) {
      members.push_back(row.names.front());
    }
  }
  return members;
}

}  // namespace hotlens::agent
