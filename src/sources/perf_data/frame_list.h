// The frames of one sample as they are found, from the leaf towards the root.
#pragma once

#include <span>
#include <vector>

#include "sources/perf_data/live_code.h"
#include "sources/perf_data/site_cache.h"

namespace hotlens::perf_data {

struct StackFrame {
  CodeAddress address;
  const Mapping* mapping = nullptr;  // Null outside all code.
  LocationId location = 0;
};

// Also serves the unwinder as its WalkedCode.
class FrameList {
 public:
  // `live` may be null.
  FrameList(LocationTable& locations, LiveCode* live) : sites_(locations), live_(live) {}

  std::span<const StackFrame> frames() const { return frames_; }
  size_t size() const { return frames_.size(); }
  void truncate(size_t size) { frames_.resize(size); }

  // Frames from here on lie in this address space, which must outlive them.
  void begin_part(const AddressSpace& space, const AddressSpace& generated) {
    begin_part(space);
    generated_ = generated.empty() ? nullptr : &generated;
  }

  void begin_part(const AddressSpace& space) {
    space_ = &space;
    generated_ = nullptr;
    recent_mapping_ = nullptr;
    has_guessed_ = false;
    part_start_ = frames_.size();
  }

  size_t part_start() const { return part_start_; }

  // Leaves the first frames of the part out of it, and so out of later checks.
  void skip_frames(size_t count) { part_start_ += count; }

  // Adds a frame, even one outside all code.
  void add(CodeAddress address) { frames_.push_back(frame_at(address)); }
  void insert(size_t index, CodeAddress address) {
    frames_.insert(frames_.begin() + index, frame_at(address));
  }

  // Stands for frames that are known to be missing, so that no false call is shown across them.
  void insert_gap(size_t index) {
    frames_.insert(frames_.begin() + index, {{}, nullptr, sites_.location(nullptr, {})});
  }

  void replace(size_t index, CodeAddress address) { frames_[index] = frame_at(address); }

  UnwindRule rule_of(const StackFrame& frame) {
    return frame.mapping != nullptr ? sites_.with_rule(*frame.mapping, frame.address).rule
                                    : UnwindRule::stop(StackEnd::outside_code);
  }

  FunctionRole role_of(const StackFrame& frame) {
    return sites_.role(frame.mapping, frame.address);
  }

  const UnwindRule* enter(CodeAddress address) {
    const Mapping* mapping = find_mapping(address);
    if (mapping == nullptr) {
      return nullptr;
    }

    const Site& site = sites_.with_rule(*mapping, address);
    has_guessed_ |= site.rule.kind == RuleKind::frame_record && site.rule.end != StackEnd::complete;
    frames_.push_back({address, mapping, site.id});

    const bool is_live = live_ != nullptr && mapping->module->code().kind == CodeKind::anonymous;
    const UnwindRule* seen = is_live ? live_->rule_at(address.address, site.id) : nullptr;
    return seen != nullptr ? seen : &site.rule;
  }

  // Whether the walk of this part took a frame pointer on trust, and so may have skipped a frame.
  bool has_guessed() const { return has_guessed_; }

  const FrameRow* row(CodeAddress address) { return sites_.row(*frames_.back().mapping, address); }
  void restart() { truncate(part_start_); }

 private:
  StackFrame frame_at(CodeAddress address) {
    const Mapping* mapping = find_mapping(address);
    return {address, mapping, sites_.location(mapping, address)};
  }

  // Most callers are in the same module as their callee.
  const Mapping* find_mapping(CodeAddress address) {
    if (recent_mapping_ == nullptr || !recent_mapping_->range.contains(address.lookup())) {
      recent_mapping_ = space_->find(address.lookup());
    }
    return generated_ == nullptr ? recent_mapping_ : find_blob_or(recent_mapping_, address);
  }

  const Mapping* find_blob_or(const Mapping* mapping, CodeAddress address) const {
    const bool has_file = mapping != nullptr && mapping->module->code().kind != CodeKind::anonymous;
    const Mapping* blob = has_file ? nullptr : generated_->find(address.lookup());
    return blob != nullptr ? blob : mapping;
  }

  SiteCache sites_;
  LiveCode* live_;
  std::vector<StackFrame> frames_;
  const AddressSpace* space_ = nullptr;
  const AddressSpace* generated_ = nullptr;
  const Mapping* recent_mapping_ = nullptr;
  size_t part_start_ = 0;
  bool has_guessed_ = false;
};

}  // namespace hotlens::perf_data
