#include "fleet/dataset.h"

#include <fcntl.h>
#include <unistd.h>

#include <cctype>
#include <deque>
#include <filesystem>

#include "fleet/parquet.h"
#include "support/error.h"
#include "support/interruption.h"
#include "support/mapped_file.h"
#include "support/output.h"
#include "support/text.h"

namespace hotlens::fleet {
namespace {

namespace fs = std::filesystem;

// As Hive does it. Spark would take the escapes of a letter beyond ASCII for several letters.
std::string escape_partition(std::string_view value) {
  const bool would_be_null = value.size() == 4 && strncasecmp(value.data(), "null", 4) == 0;
  std::string escaped;

  for (const unsigned char letter : valid_text(value)) {
    const bool is_plain = std::isalnum(letter) != 0 || letter >= 0x80 || letter == '-' ||
                          letter == '.' || (letter == '_' && !escaped.empty());
    escaped += is_plain && !(would_be_null && escaped.empty()) ? std::string(1, letter)
                                                               : fmt::format("%{:02X}", letter);
  }
  return escaped;
}

void make_folder(const fs::path& path) {
  std::error_code error;
  if (fs::create_directories(path, error); error) {
    throw Error("{}: cannot make this folder: {}", path.string(), error.message());
  }
}

// None if it is not there yet.
std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;

  for (const auto& entry : fs::directory_iterator(folder, error)) {
    names.push_back(entry.path().filename());
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    throw Error("{}: cannot list this folder: {}", folder.string(), error.message());
  }
  return names;
}

// Only exports of the very same process wait for each other. Where the file system has no locks,
// equal files still get equal names.
File lock(const fs::path& dataset, uint64_t key) {
  const std::string path = dataset / ".lock";
  File file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), path);

  flock range = {.l_type = F_WRLCK, .l_start = static_cast<off_t>(key >> 2), .l_len = 1};
  while (fcntl(file.descriptor(), F_OFD_SETLKW, &range) != 0 && errno == EINTR) {
  }
  return file;
}

class PieceWriter {
 public:
  PieceWriter(fs::path dataset, const Recording& recording, const Piece& piece)
      : dataset_(std::move(dataset)),
        recording_(recording),
        piece_(piece),
        source_(fmt::format("{:016x}-", recording.source())),
        ending_(fmt::format("{:016x}.parquet", piece.content.value())) {}

  uint64_t write(const DuckDb& duckdb) const {
    make_folder(dataset_);
    const File held =
        lock(dataset_, recording_.has_exact_times() ? recording_.source() : piece_.content.value());

    const std::optional<KnownSamples> known = find_known_samples();
    if (!known) {
      return 0;
    }

    const ParquetFiles files = make_parquet(duckdb, recording_, piece_, *known);
    if (files.sample_count != 0) {
      publish(files);
    }
    return files.sample_count;
  }

 private:
  fs::path folder_of(std::string_view table) const {
    return dataset_ / table / ("service=" + escape_partition(recording_.service())) /
           ("day=" + piece_.day);
  }

  // SOURCE-FIRST-LAST-CONTENT, or just CONTENT.
  std::string file_name() const {
    return recording_.has_exact_times()
               ? fmt::format("{}{}-{}-{}", source_, piece_.first_ns, piece_.last_ns, ending_)
               : ending_;
  }

  // As when a file was exported while it was still growing, or two dumps share chunks.
  bool may_overlap(std::string_view name) const {
    if (!name.starts_with(source_)) {
      return false;
    }

    name.remove_prefix(source_.size());
    const auto first_ns = parse_integer<uint64_t>(take_until(name, '-'));
    const auto last_ns = parse_integer<uint64_t>(take_until(name, '-'));
    return first_ns && last_ns && *first_ns <= piece_.last_ns && *last_ns >= piece_.first_ns;
  }

  // Empty if all are known.
  std::optional<KnownSamples> find_known_samples() const {
    const fs::path folder = folder_of("samples");
    KnownSamples known;

    // A copy of a recording without a clock may seem to be of another day.
    if (!recording_.has_exact_times()) {
      for (const std::string& day : names_in(folder.parent_path())) {
        if (file_status(folder.parent_path() / day / ending_)) {
          return std::nullopt;
        }
      }
      return known;
    }

    for (const std::string& name : names_in(folder)) {
      if (name.ends_with(ending_)) {
        return std::nullopt;
      }
      if (may_overlap(name)) {
        known.names.push_back(name);
      }
    }
    if (!known.names.empty()) {
      known.folder = File::open(folder);
    }
    return known;
  }

  // All three are on the disk before any gets its name. The samples come last, since stacks and
  // frames that nothing refers to change no result.
  void publish(const ParquetFiles& files) const {
    const std::pair<std::string_view, const File*> tables[] = {
        {"frames", &files.frames}, {"stacks", &files.stacks}, {"samples", &files.samples}};
    std::deque<Output> outputs;

    for (const auto& [table, content] : tables) {
      make_folder(folder_of(table));
      Output& output = outputs.emplace_back(folder_of(table) / file_name());
      output.write_directly(MappedFile(*content).bytes());
      output.wait_for_disk();
    }

    const Uninterrupted uninterrupted;
    for (Output& output : outputs) {
      output.commit();
    }
  }

  fs::path dataset_;
  const Recording& recording_;
  const Piece& piece_;
  std::string source_;
  std::string ending_;
};

}  // namespace

Added add_to_dataset(const std::string& dataset, const Recording& recording, const DuckDb& duckdb) {
  Added added;

  for (const Piece& piece : recording.pieces()) {
    const uint64_t written = PieceWriter(dataset, recording, piece).write(duckdb);
    added.new_samples += written;
    added.known_samples += piece.sample_count - written;
  }
  return added;
}

}  // namespace hotlens::fleet
