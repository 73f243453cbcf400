#include "sources/perf_data/process_blobs.h"

#include "symbols/short_name.h"

namespace hotlens::perf_data {
namespace {

Tier tier_of(BlobKind kind) {
  switch (kind) {
    case BlobKind::c1:
      return Tier::c1;
    case BlobKind::interpreter:
      return Tier::interpreted;
    case BlobKind::adapter:
    case BlobKind::stub:
      return Tier::stub;
    default:
      return Tier::compiled;
  }
}

}  // namespace

ProcessBlobs::ProcessBlobs(jit::BlobSource source, const Mapping& code, bool is_jvm)
    : source_(std::move(source)),
      code_(code),
      is_jvm_(is_jvm),
      timeline_(jit::make_timeline(source_)),
      surroundings_(std::make_shared<Surroundings>(Surroundings{jit::BlobDirectory(source_)})) {
  for (const auto& blob : source_.blobs) {
    blob->pid = code.module->code().pid;
  }
}

void ProcessBlobs::advance(uint64_t time_ns, AddressSpace& space) {
  const std::vector<jit::BlobChange>& changes = timeline_.changes;

  for (; next_change_ < changes.size() && changes[next_change_].time_ns <= time_ns;
       ++next_change_) {
    const jit::BlobChange& change = changes[next_change_];
    const CodeBlob& blob = *source_.blobs[change.blob];

    if (change.is_arrival) {
      space.map({blob.range, {pair_key(change.blob, 0)}, code_.code, code_.module, &blob});
    } else if (const Mapping* rest = space.find(blob.range.start); rest && rest->blob == &blob) {
      space.unmap(RuntimeRange(rest->range));
    }
  }
}

TargetName ProcessBlobs::Surroundings::name_at(RuntimeAddress address,
                                               std::optional<uint64_t> time_ns) const {
  const Mapping* file = mappings.find(address);
  const bool is_file = file != nullptr && file->module->code().kind == CodeKind::file;
  const auto linked = is_file ? file->module->address_of(file->offset_of(address)) : std::nullopt;
  const Symbol* symbol = linked ? file->module->symbols().find(*linked) : nullptr;

  return symbol != nullptr ? TargetName{short_name(symbol->name), *linked - symbol->range.start}
                           : blobs.name_at(address, time_ns);
}

const BlobContent& ProcessBlobs::content_of(uint32_t index) {
  CodeBlob& blob = *source_.blobs[index];

  if (!blob.content) {
    BlobContent content = source_.read_content(index);
    content.name_target = [around = surroundings_, time_ns = blob.created_ns](uint64_t address) {
      return around->name_at({address}, time_ns);
    };
    blob.content = std::make_shared<const BlobContent>(std::move(content));
  }
  return *blob.content;
}

CodeId ProcessBlobs::code_of(const CodeBlob& blob, CodeBuilder& builder) const {
  if (!is_jvm_) {
    return code_.code;
  }
  return blob.has_method() ? builder.named_code("", {}, CodeKind::java)
                           : builder.named_code("[stubs]");
}

LocationId ProcessBlobs::locate(const Location& provisional, CodeBuilder& builder) {
  const uint32_t index = provisional.offset.value >> 32;
  const auto offset = static_cast<uint32_t>(provisional.offset.value);
  const std::shared_ptr<const CodeBlob> blob = source_.blobs[index];
  const BlobContent& content = content_of(index);
  const CodeId code = code_of(*blob, builder);

  std::vector<BlobScope> chain = content.chain_at(offset, provisional.role);
  chain.resize(std::max<size_t>(chain.size(), 1));

  std::vector<RecordedFrame> frames;
  for (const BlobScope& scope : chain) {
    frames.push_back({builder.function(code, (*content.functions)[scope.function]), scope.line,
                      frames.empty() ? tier_of(blob->kind) : Tier::inlined});
  }

  const BlobPlace place = {blob, {blob->range.start + offset, provisional.role}};
  return builder.locate(code, frames, &place);
}

}  // namespace hotlens::perf_data
