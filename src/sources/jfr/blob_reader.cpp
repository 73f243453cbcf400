#include "sources/jfr/blob_reader.h"

#include <algorithm>

#include "sources/jfr/java_names.h"
#include "symbols/short_name.h"

namespace hotlens::jfr {
namespace {

constexpr std::string_view stack_type_name = "hotlens.types.CodeStack";

// HotSpot stops inlining at a depth of about a hundred.
constexpr size_t deepest_chain = 1024;

// A kind that a later agent has added is a stub.
BlobKind kind_named(std::string_view name) {
  constexpr std::pair<std::string_view, BlobKind> kinds[] = {
      {"c1", BlobKind::c1},
      {"c2", BlobKind::c2},
      {"native wrapper", BlobKind::native_wrapper},
      {"interpreter", BlobKind::interpreter},
      {"adapter", BlobKind::adapter}};

  const auto* found = std::ranges::find(kinds, name, &std::pair<std::string_view, BlobKind>::first);
  return found != std::end(kinds) ? found->second : BlobKind::stub;
}

// A packed field is a string whose characters are bytes.
Bytes packed_at(const Chunk& chunk, uint64_t position) {
  Cursor cursor = chunk.cursor_at(position);
  const bool has_bytes = static_cast<StringEncoding>(cursor.read_byte()) == StringEncoding::latin1;
  return has_bytes ? cursor.take(cursor.read_count()) : Bytes();
}

Bytes packed_field(const Chunk& chunk, const Record& record, std::string_view name) {
  const Field* field = record.type().field(record.type().slot(name));
  const bool is_string = field != nullptr && field->encoding == Encoding::string;
  return is_string ? packed_at(chunk, record.get(name)) : Bytes();
}

}  // namespace

BlobReader::BlobReader(const Chunk& chunk, int32_t pid)
    : chunk_(chunk),
      pid_(pid),
      methods_(chunk),
      site_type_(chunk.schema().named("hotlens.types.CodeSite")),
      blob_type_(chunk.schema().named("hotlens.types.CodeBlob")),
      content_type_(chunk.schema().named("hotlens.types.CodeContent")),
      functions_(std::make_shared<std::vector<RecordedFunction>>()) {
  const Chunk::Pool& stacks = chunk.pool(chunk.schema().named("jdk.types.StackTrace"));
  const Chunk::Pool& code_stacks = chunk.pool(chunk.schema().named(stack_type_name));

  sites_by_stack_.reserve(code_stacks.size());
  for (const auto& [key, position] : code_stacks) {
    if (const auto stack = stacks.find(key); stack != stacks.end()) {
      sites_by_stack_.emplace(stack->second, position);
    }
  }
}

std::span<const uint32_t> BlobReader::places_of_stack(uint64_t position) {
  stack_places_.clear();

  if (const auto found = sites_by_stack_.find(position); found != sites_by_stack_.end()) {
    for (Cursor sites(packed_at(chunk_, found->second)); sites.remaining() != 0;) {
      const uint64_t key = sites.read_integer();
      stack_places_.push_back(key != 0 ? place_of_site(key) : 0);
    }
  }
  return stack_places_;
}

uint32_t BlobReader::place_of_site(uint64_t key) {
  if (const auto found = place_numbers_.find(key); found != place_numbers_.end()) {
    return found->second;
  }

  const auto site = chunk_.constant(site_type_, key);
  const auto blob = site ? blob_of(site->get("blob")) : nullptr;
  if (!blob) {
    return place_numbers_[key] = 0;
  }

  const CodeAddress address = {
      {site->get("address")},
      site->get("returnAddress") != 0 ? AddressRole::return_address : AddressRole::instruction};
  if (!blob->range.contains(address.lookup())) {
    return place_numbers_[key] = 0;
  }

  places_.push_back({blob, address});
  return place_numbers_[key] = places_.size();
}

std::shared_ptr<const CodeBlob> BlobReader::blob_of(uint64_t key) {
  if (const auto found = blobs_.find(key); found != blobs_.end()) {
    return found->second;
  }

  const auto record = chunk_.constant(blob_type_, key);
  if (!record) {
    return nullptr;
  }

  CodeBlob blob = read_blob(*record);
  if (const auto content = chunk_.constant(content_type_, key)) {
    blob.architecture = architecture_from_name(chunk_.text(*content, "architecture"));
    blob.content = std::make_shared<const BlobContent>(read_content(*content, blob.range.size()));
  }
  return blobs_[key] = std::make_shared<const CodeBlob>(std::move(blob));
}

CodeBlob BlobReader::read_blob(const Record& record) {
  const RuntimeAddress start{record.get("start")};
  const uint64_t method = record.get("method");
  const auto osr_index = static_cast<int32_t>(record.get("osrBytecodeIndex"));

  return {.kind = kind_named(chunk_.text(record, "kind")),
          .name = method != 0 ? name_of(method) : chunk_.text(record, "name"),
          .pid = pid_,
          .range = {start, start + static_cast<uint32_t>(record.get("size"))},
          .level = static_cast<uint8_t>(record.get("tier")),
          .compile_id = static_cast<uint32_t>(record.get("compileId")),
          .osr_bytecode_index = osr_index >= 0 ? std::optional<uint32_t>(osr_index) : std::nullopt};
}

BlobContent BlobReader::read_content(const Record& record, uint64_t size) {
  const Bytes bytes = packed_field(chunk_, record, "bytes");
  BlobContent content = {.bytes = std::string(bytes.size() == size ? as_text(bytes) : ""),
                         .functions = functions_};
  read_scopes(Cursor(packed_field(chunk_, record, "scopes")), content);

  std::map<uint64_t, std::string> targets;
  for (Cursor pairs(packed_field(chunk_, record, "targets")); pairs.remaining() != 0;) {
    std::string& name = targets[pairs.read_integer()];
    name = name_of(pairs.read_integer());
  }

  content.name_target = [targets = std::move(targets)](uint64_t address) {
    const auto found = targets.find(address);
    return found != targets.end() ? TargetName{found->second} : TargetName();
  };
  return content;
}

void BlobReader::read_scopes(Cursor cursor, BlobContent& content) {
  std::vector<uint32_t> chain;

  for (uint64_t end = 0; cursor.remaining() != 0;) {
    end += static_cast<uint32_t>(cursor.read_integer());
    const uint64_t kept = cursor.read_integer();
    const uint64_t added = cursor.read_count();
    if (end > UINT32_MAX || kept > chain.size() || kept + added > deepest_chain) {
      throw Damage("the scopes of a compiled method are impossible");
    }

    for (chain.resize(kept); chain.size() < kept + added;) {
      content.scopes.push_back({.caller = chain.empty() ? BlobScope::none : chain.back(),
                                .function = function_of(cursor.read_integer())});
      content.scopes.back().bytecode_index = static_cast<int32_t>(cursor.read_integer());
      content.scopes.back().line = cursor.read_integer();
      chain.push_back(content.scopes.size() - 1);
    }
    content.ranges.push_back(
        {static_cast<uint32_t>(end), chain.empty() ? BlobScope::none : chain.back()});
  }
}

uint32_t BlobReader::function_of(uint64_t method_key) {
  const auto [found, is_new] = function_indexes_.try_emplace(method_key, functions_->size());
  if (is_new) {
    functions_->push_back(methods_.read(method_key, false).function);
  }
  return found->second;
}

std::string BlobReader::name_of(uint64_t method_key) {
  const uint32_t index = function_of(method_key);
  const RecordedFunction& function = (*functions_)[index];
  return function.name.empty() ? short_name(function.full_name) : function.name;
}

std::vector<BlobPlace> BlobReader::take_places() {
  add_file_extensions(*functions_);
  return std::move(places_);
}

bool has_captured_code(const Chunk& chunk) {
  return !chunk.pool(chunk.schema().named(stack_type_name)).empty();
}

std::vector<Retirement> read_retirements(const Chunk& chunk, int32_t pid, bool keeps_ticks) {
  std::vector<Retirement> retirements;
  const Type& type = chunk.schema().named("hotlens.CodeRetired");
  if (type.fields.empty()) {
    return retirements;
  }

  Record event(type);
  chunk.for_each_event([&](uint64_t type_id, Cursor cursor) {
    if (type_id == type.id) {
      event.read(cursor);
      const uint64_t ticks = event.get("startTime");
      retirements.push_back({pid,
                             {event.get("start")},
                             static_cast<uint32_t>(event.get("compileId")),
                             keeps_ticks ? ticks : chunk.clock().time_ns(ticks)});
    }
  });
  return retirements;
}

}  // namespace hotlens::jfr
