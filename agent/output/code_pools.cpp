#include "agent/output/code_pools.h"

#include <algorithm>

#include "agent/hotspot/frame_layout.h"
#include "agent/lookahead/outgoing_addresses.h"

namespace hotlens::agent {
namespace {

// In the order of BlobKind.
constexpr std::array<std::string_view, 6> kind_names = {"c1",          "c2",      "native wrapper",
                                                        "interpreter", "adapter", "stub"};

std::vector<CallTarget> targets_of(const Blob& blob) {
  std::vector<CallTarget> targets;

  find_outgoing_addresses(
      host_architecture, {blob.start}, bytes_in(blob.range()), [&](uint64_t address) {
        if (std::ranges::find(targets, address, &CallTarget::address) == targets.end()) {
          targets.push_back({address});
        }
      });
  return targets;
}

}  // namespace

uint32_t CodePools::add_site(const Frame& frame) {
  if ((!frame.is_java() && frame.kind != FrameKind::stub) || frame.owner == 0) {
    return 0;
  }

  const auto blob = entries_.get<Blob>(frame.owner);
  const RuntimeAddress address = lookup_address(RuntimeAddress{frame.address}, frame.role);
  EntryId key = 0;

  if (blob.is_shared) {
    key = use_part(blob, address);
  } else if (blob.range().contains(address)) {
    key = use_blob(frame.owner);
  }
  if (key == 0) {
    return 0;
  }

  jfr::Encoder& out = sites_.add(++site_count_);
  out.put_long(key);
  out.put_long(frame.address);
  out.put_byte(frame.role == AddressRole::return_address ? 1 : 0);
  return site_count_;
}

EntryId CodePools::use_blob(EntryId id) {
  if (id == 0 || !used_blobs_.insert(id).second) {
    return id;
  }

  const auto blob = entries_.get<Blob>(id);
  if (blob.method != 0) {
    methods_.use_method(blob.method);
    names_.retirements().watch(blob);
  }

  jfr::Encoder& out = blobs_.add(id);
  out.put_string(kind_names[static_cast<size_t>(blob.kind)]);
  out.put_string(blob.name != 0 ? as_text(entries_[blob.name]) : "");
  out.put_long(blob.method);
  out.put_int(blob.tier);
  out.put_long(blob.method != 0 ? blob.version : 0);
  out.put_int(blob.osr_bytecode_index);
  for (const uint64_t field : {blob.start, uint64_t{blob.size}, uint64_t{blob.entry_offset},
                               uint64_t{blob.stubs_offset}}) {
    out.put_long(field);
  }
  return id;
}

// Code that no stub claims goes by the name of the whole.
EntryId CodePools::use_part(Blob shared, RuntimeAddress address) {
  Stub stub = names_.stubs().at(address);
  if (stub.name.empty()) {
    stub.range = {std::max(stub.range.start, shared.range().start),
                  std::min(stub.range.end, shared.range().end)};
  }
  if (!stub.range.contains(address)) {
    return 0;
  }

  const auto size = static_cast<uint32_t>(stub.range.size());
  const Blob part = {.start = stub.range.start.value,
                     .size = size,
                     .name = stub.name.empty()
                                 ? shared.name
                                 : entries_.intern(EntryType::text, as_bytes(stub.name)),
                     .stubs_offset = size,
                     .kind = shared.kind};

  const EntryId id = part.name != 0 ? entries_.intern_value(EntryType::blob, part) : 0;
  if (id != 0 && !used_blobs_.contains(id)) {
    add_content({.blob = id, .targets = targets_of(part), .code = bytes_in(part.range())});
  }
  return id;
}

EntryId CodePools::use_target(const CallTarget& target) {
  if (target.method != 0) {
    methods_.use_method(target.method);
    return target.method;
  }

  const auto [entry, is_new] = named_targets_.try_emplace(target.address);
  if (is_new) {
    entry->second = names_.intern_frame_at({target.address}, entries_);
  }
  if (is_new && entry->second != 0) {
    methods_.add_code(entry->second);
  }
  return entry->second;
}

void CodePools::add_content(const BlobContent& content) {
  if (use_blob(content.blob) == 0) {
    return;
  }

  for (const EntryId method : content.methods) {
    methods_.use_method(method);
  }

  targets_.clear();
  for (const CallTarget& target : content.targets) {
    if (const EntryId method = use_target(target)) {
      targets_.put_long(target.address);
      targets_.put_long(method);
    }
  }

  jfr::Encoder& out = contents_.add(content.blob);
  out.put_string(is_x86 ? "x86_64" : "aarch64");
  put_packed(out, as_text(content.code));
  put_packed(out, as_text(content.scopes));
  put_packed(out, targets_.bytes());
}

}  // namespace hotlens::agent
