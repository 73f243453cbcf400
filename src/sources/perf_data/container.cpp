#include "sources/perf_data/container.h"

namespace hotlens::perf_data {
namespace {

using Ending = RecordStream::Ending;

constexpr uint64_t feature_count = 256;

bool has_feature(const perf::FileHeader& header, uint64_t feature) {
  return (header.features[feature / 64] >> (feature % 64) & 1) != 0;
}

Error cut_in_header(const std::string& name, uint64_t size) {
  return FilePosition{&name, size}.error("the file ends inside its header, before any sample");
}

// Returns the size of the header, which tells a pipe from a file.
uint64_t check_magic(const Input& input) {
  ByteCursor cursor(as_bytes(input.head()));
  const std::string_view magic = as_text(cursor.take(perf::file_magic.size()));
  const auto size = cursor.read<uint64_t>();

  if (!cursor.ok()) {
    throw cut_in_header(input.name(), input.head().size());
  }
  if (magic != perf::file_magic) {
    throw FilePosition{&input.name(), 0}.error(
        "not a little-endian perf.data file of version 2, which is the kind that hotlens reads");
  }
  return size;
}

}  // namespace

Container::Container(const Input& input, Header& header, BlockStore& blocks)
    : header_(header), blocks_(blocks) {
  if (!input.status().is_directory) {
    open_main_file(input);
    if (is_part_of_directory_) {
      open_thread_files(std::string(directory_of(input.name())));
    }
    return;
  }

  open_main_file(Input(input.name() + "/data"));
  open_thread_files(input.name());
}

void Container::open_main_file(const Input& input) {
  const bool is_pipe_mode = check_magic(input) == perf::pipe_header_size;

  if (input.status().is_regular) {
    status_ = input.status();
  } else if (is_pipe_mode) {
    const auto fill = [&input](std::span<uint8_t> space) { return input.file().read_some(space); };
    streams_.emplace_back(input.name(),
                          std::make_unique<BufferedSource>(fill, input.head().size(), blocks_),
                          Ending::unknown, blocks_);
    return;
  }

  const DataFile& file = files_.emplace_back(input.seekable(), true);
  if (is_pipe_mode) {
    add_stream(input.name(), file, {perf::pipe_header_size, UINT64_MAX}, Ending::unknown);
  } else {
    open_sections(input.name(), file);
  }
}

void Container::open_sections(const std::string& name, const DataFile& file) {
  const std::string front = file.read({0, sizeof(perf::FileHeader)});
  ByteCursor cursor(as_bytes(front));
  const auto header = cursor.read<perf::FileHeader>();
  if (!cursor.ok() || header.data.offset > file.size()) {
    throw cut_in_header(name, file.size());
  }
  if (header.size < sizeof header || header.data.offset < sizeof header) {
    throw FilePosition{&name, offsetof(perf::FileHeader, size)}.error(
        "a damaged header: it overlaps the data");
  }

  read_events(name, file, header);

  if (header.data.size == 0) {
    add_stream(name, file, {header.data.offset, UINT64_MAX}, Ending::unfinished);
  } else if (!file.holds(header.data)) {
    add_stream(name, file, header.data, Ending::cut_short);
  } else {
    add_stream(name, file, header.data, Ending::exact);
    read_features(name, file, header);
  }
  is_part_of_directory_ = has_feature(header, perf::feature_directory_format);
}

void Container::read_events(const std::string& name, const DataFile& file,
                            const perf::FileHeader& header) {
  const std::string attributes = file.read(header.attributes);
  ByteCursor cursor(as_bytes(attributes));
  if (cursor.at_end() || header.attribute_size <= sizeof(perf::FileSection) ||
      cursor.remaining() % header.attribute_size != 0) {
    throw FilePosition{&name, offsetof(perf::FileHeader, attribute_size)}.error(
        "a damaged header: its list of events is empty or lies outside the file");
  }

  // The lists of ids do not overlap, so together they are no longer than the file.
  uint64_t room_for_ids = file.size();
  while (!cursor.at_end()) {
    const FilePosition position = {&name, header.attributes.offset + cursor.position()};
    const Bytes attribute = cursor.take(header.attribute_size - sizeof(perf::FileSection));
    const auto section = cursor.read<perf::FileSection>();

    const std::string ids = file.read(section);
    if (ids.size() != section.size || ids.size() > room_for_ids) {
      throw position.error("a damaged event description: its ids lie outside the file");
    }
    room_for_ids -= ids.size();
    header_.events().add(attribute, perf::Words(as_bytes(ids)), position);
  }
}

// A table with a section for each feature that is present follows the data.
void Container::read_features(const std::string& name, const DataFile& file,
                              const perf::FileHeader& header) {
  perf::FileSection entry = {header.data.offset + header.data.size, sizeof entry};
  bool is_whole = true;

  for (uint64_t feature = 0; feature < feature_count; ++feature) {
    if (!has_feature(header, feature)) {
      continue;
    }

    const auto section = ByteCursor(as_bytes(file.read(entry))).read<perf::FileSection>();
    is_whole = is_whole && file.holds(entry) && file.holds(section);
    entry.offset += entry.size;

    if (Header::may_use_feature(feature)) {
      header_.read_feature(feature, as_bytes(file.read(section)), {&name, section.offset});
    }
  }

  if (!is_whole) {
    warnings_.push_back(
        fmt::format("{}: the file is cut short at offset {}, after its last sample; build ids and "
                    "event names may be missing",
                    name, file.size()));
  }
}

void Container::open_thread_files(const std::string& directory) {
  for (unsigned number = 0;; ++number) {
    const std::string path = fmt::format("{}/data.{}", directory, number);
    auto file = File::open_regular(path);

    if (!file && errno == ENOENT &&
        !file_status(fmt::format("{}/data.{}", directory, number + 1))) {
      return;
    }
    if (!file) {
      throw Error("{}: cannot open this part of the recording: {}", path, describe_errno());
    }

    // These records all wait for the end, so streaming them would only copy them.
    add_stream(path, files_.emplace_back(std::move(*file), false), {0, UINT64_MAX},
               Ending::unknown);
  }
}

void Container::add_stream(const std::string& name, const DataFile& file, perf::FileSection data,
                           Ending ending) {
  streams_.emplace_back(name, file.open(data, blocks_), ending, blocks_);
}

uint64_t Container::size() const {
  uint64_t total = 0;
  for (const DataFile& file : files_) {
    total += file.size();
  }
  return total;
}

void Container::verify() const {
  for (const DataFile& file : files_) {
    file.verify();
  }
}

std::vector<std::string> Container::warnings() const {
  std::vector<std::string> all = warnings_;

  for (const RecordStream& stream : streams_) {
    if (auto warning = stream.warning()) {
      all.push_back(std::move(*warning));
    }
  }
  return all;
}

}  // namespace hotlens::perf_data
