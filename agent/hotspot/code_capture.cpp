#include "agent/hotspot/code_capture.h"

#include <algorithm>

#include "agent/hotspot/scope_packer.h"
#include "agent/hotspot/stub_names.h"
#include "agent/lookahead/outgoing_addresses.h"

namespace hotlens::agent {
namespace {

EntryId intern(const Blob& blob, const Trace& trace) {
  const bool has_name = blob.method != 0 || blob.name != 0;
  return has_name ? trace.entries().intern_value(EntryType::blob, blob) : 0;
}

std::atomic_ref<uint32_t> claim_on(EntryId blob, const Trace& trace) {
  return std::atomic_ref(trace.entries().note(blob));
}

BlobKind kind_of(const Nmethod& nmethod) {
  if (nmethod.tier() == 0) {
    return BlobKind::native_wrapper;
  }
  return nmethod.is_c1() ? BlobKind::c1 : BlobKind::c2;
}

uint32_t offset_in(RuntimeRange range, uint64_t address, uint32_t otherwise) {
  return range.contains({address}) ? address - range.start.value : otherwise;
}

}  // namespace

EntryId CodeCapture::compilation(const Nmethod& nmethod, const Trace& trace) {
  const RuntimeRange range = code_.instructions_of(nmethod.blob());
  const auto size = static_cast<uint32_t>(range.size());

  const Blob blob = {.start = range.start.value,
                     .nmethod = nmethod.blob().address(),
                     .version = nmethod.compile_id(),
                     .size = size,
                     .method = methods_.find(nmethod.method(), trace).value_or(KnownMethod()).entry,
                     .osr_bytecode_index = nmethod.osr_bytecode_index(),
                     .entry_offset = offset_in(range, nmethod.entry(), 0),
                     .stubs_offset = offset_in(range, nmethod.stubs(), size),
                     .tier = nmethod.tier(),
                     .kind = kind_of(nmethod)};

  const EntryId id = intern(blob, trace);
  copy_once(id, blob, trace);
  return id;
}

EntryId CodeCapture::stub(const CodeBlob& code_blob, const Trace& trace) {
  const RuntimeRange range = code_.instructions_of(code_blob);
  const std::string_view name = code_blob.name();
  const bool is_adapter = code_blob.is_adapter() || name.starts_with("MethodHandles");

  Blob blob = {.start = range.start.value,
               .size = static_cast<uint32_t>(range.size()),
               .name = trace.intern_text(name),
               .stubs_offset = static_cast<uint32_t>(range.size()),
               .kind = is_adapter ? BlobKind::adapter : BlobKind::stub,
               .is_shared = holds_many_stubs(name)};
  if (blob.is_shared) {
    return intern(blob, trace);
  }

  blob.version = hash_of(bytes_in(range));
  const EntryId id = intern(blob, trace);
  copy_once(id, blob, trace);
  return id;
}

EntryId CodeCapture::interpreter(const Trace& trace) const {
  return intern({.start = code_.interpreter().start.value,
                 .size = static_cast<uint32_t>(code_.interpreter().size()),
                 .name = trace.intern_text("Interpreter"),
                 .kind = BlobKind::interpreter,
                 .is_shared = true},
                trace);
}

EntryId CodeCapture::call_stub(const Trace& trace) {
  return intern({.name = trace.intern_text("call_stub"), .is_shared = true}, trace);
}

EntryId CodeCapture::unknown(const Trace& trace) {
  return intern({.name = trace.intern_text("[unknown code]")}, trace);
}

bool CodeCapture::has_content(EntryId blob, const Trace& trace) {
  return blob != 0 && claim_on(blob, trace).load(std::memory_order_relaxed) != 0;
}

void CodeCapture::copy_once(EntryId id, const Blob& blob, const Trace& trace) {
  if (id == 0 || has_content(id, trace) || claim_on(id, trace).exchange(1) != 0) {
    return;
  }

  // A fault here costs only the content.
  bool has_found_room = trace.code_spool().has_room_for(blob.size);
  if (has_found_room) {
    run_guarded([&] { has_found_room = copy(id, blob, trace); });
  }
  if (!has_found_room) {
    claim_on(id, trace).store(0);
    trace.code_spool().count_refusal();
  }
}

bool CodeCapture::copy(EntryId id, const Blob& blob, const Trace& trace) {
  const Nmethod nmethod(layout_, blob.nmethod);
  BlobContent content = {
      .blob = id, .targets = find_targets(blob, trace), .code = bytes_in(blob.range())};
  if (blob.nmethod != 0) {
    pack_scopes(nmethod, methods_, trace, content);
  }

  const std::span<uint8_t> record = trace.code_spool().reserve(content.encoded_size());
  if (record.empty()) {
    return false;
  }
  content.encode(record);

  // A thread that is walked from outside may have woken up and left the code meanwhile.
  if (blob.nmethod != 0 && !nmethod.is_still(blob.version)) {
    BlobContent::make_void(record);
  }
  trace.code_spool().publish(record);
  return true;
}

std::span<const CallTarget> CodeCapture::find_targets(const Blob& blob, const Trace& trace) {
  const std::span<CallTarget> room = trace.workspace().capture.targets;
  size_t count = 0;

  const auto add = [&](uint64_t address) {
    const auto known = room.first(count);
    if (count == room.size() ||
        std::ranges::find(known, address, &CallTarget::address) != known.end()) {
      return;
    }

    if (const auto target = describe_target(address, trace)) {
      room[count++] = *target;
    }
  };
  find_outgoing_addresses(host_architecture, {blob.start}, bytes_in(blob.range()), std::cref(add));
  return room.first(count);
}

// The writer can name stubs and native code, but a compilation may be gone by then.
std::optional<CallTarget> CodeCapture::describe_target(uint64_t address, const Trace& trace) {
  if (!code_.contains(address)) {
    return modules_.find({address}) != nullptr ? std::optional(CallTarget{address}) : std::nullopt;
  }

  const auto blob = code_.find(address);
  if (!blob || !blob->is_nmethod()) {
    return blob ? std::optional(CallTarget{address}) : std::nullopt;
  }

  const Nmethod callee(layout_, blob->address());
  const auto method =
      callee.is_entered_at(address) ? methods_.find_once(callee.method(), trace) : std::nullopt;
  return method ? std::optional(CallTarget{address, method->entry}) : std::nullopt;
}

}  // namespace hotlens::agent
