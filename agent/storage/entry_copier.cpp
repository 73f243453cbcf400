#include "agent/storage/entry_copier.h"

#include <algorithm>

namespace hotlens::agent {

template <typename Copy>
EntryId EntryCopier::once(EntryId id, Copy copy) {
  EntryId& known = copies_[id];
  if (known == 0 && id != 0) {
    known = copy(source_[id]);
  }
  return known;
}

EntryId EntryCopier::plain(EntryType type, EntryId id) {
  return once(id, [&](Bytes content) { return target_.intern(type, content); });
}

EntryId EntryCopier::name_of_stub(EntryId blob) {
  const EntryId name = plain(EntryType::text, source_.get<Blob>(blob).name);
  return name != 0 ? target_.intern_value(EntryType::blob, Blob{.name = name}) : 0;
}

EntryId EntryCopier::frame(EntryId id) {
  return once(id, [this](Bytes content) -> EntryId {
    auto frame = load<Frame>(content.data());
    if (frame.is_java()) {
      frame = {.kind = frame.kind};
    } else if (frame.kind == FrameKind::stub) {
      frame.owner = name_of_stub(frame.owner);
      if (frame.owner == 0) {
        return 0;
      }
    }

    std::string copy(as_text(bytes_of<Frame>({&frame, 1})));
    for (Scope scope : scopes_of(content)) {
      scope.method = plain(EntryType::method, scope.method);
      if (scope.method == 0) {
        return 0;
      }
      copy += as_text(bytes_of<Scope>({&scope, 1}));
    }
    return target_.intern(EntryType::frame, as_bytes(copy));
  });
}

EntryId EntryCopier::stack(EntryId id) {
  return once(id, [this](Bytes content) -> EntryId {
    std::vector<EntryId> frames;
    for (const EntryId original : array_in<EntryId>(content)) {
      frames.push_back(frame(original));
    }

    const bool is_whole = std::ranges::find(frames, 0) == frames.end();
    return is_whole ? target_.intern(EntryType::stack, bytes_of<EntryId>(frames)) : 0;
  });
}

}  // namespace hotlens::agent
