#include "sources/jit/assembly_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "sources/jit/log_content.h"
#include "sources/jit/log_headers.h"
#include "support/text.h"

namespace hotlens::jit {
namespace {

using Shape = LogHeader::Shape;

// A thread that prints a stub can be interrupted by any number of others.
constexpr size_t most_open_blobs = 64;

// The first lines of a blob may be cut short, or hold only comments.
constexpr unsigned telling_lines = 6;

constexpr uint64_t longest_instruction = 15;
constexpr uint64_t most_bytes_in_line = 32;
constexpr uint64_t largest_blob_header = 16 << 20;  // With its relocations and constants.

// A blob whose lines may still come.
struct OpenBlob {
  LoggedBlob logged;
  uint64_t metadata = 0;
  bool is_open_ended = false;  // Its header has no range, so it grows with its instructions.
  unsigned line_count = 0;
};

class LogScanner {
 public:
  explicit LogScanner(std::string_view text) : rest_(text), log_{LogDialect::of(text)} {}

  AssemblyLog run() {
    while (!rest_.empty()) {
      read_line(take_until(rest_, log_.dialect.line_end));
    }

    log_.blobs.reserve(blobs_.size());
    for (; !blobs_.empty(); blobs_.pop_front()) {
      OpenBlob& open = blobs_.front();
      if (open.logged.blob.range.size() != 0 && !open.logged.blob.name.empty()) {
        log_.blobs.push_back(std::move(open.logged));
      } else if (open.is_open_ended) {
        ++log_.blobs_without_range;
      }
    }
    return std::move(log_);
  }

 private:
  void read_line(std::string_view line) {
    const size_t indent = line.find_first_not_of(' ');
    if (indent == std::string_view::npos) {
      return;
    }

    const auto code = line[indent] != ';' ? parse_code_line(line) : std::nullopt;
    if (code) {
      add_code(*code, line);
    } else if (line[indent] == ';' && current_) {
      extend_text(blobs_[*current_].logged, line);
      return;
    }

    // Only the headers of newer JDKs cut into another thread's line of code.
    if (!code || trim(line).ends_with("bytes)")) {
      read_header(line);
    }
  }

  void read_header(std::string_view line) {
    auto header = parse_header(line);
    if (!header) {
      return;
    }

    if (log_.dialect.is_xml) {
      header->blob.name = log_.dialect.unescaped(header->blob.name);
    }
    add_header(std::move(*header));
  }

  static void extend_text(LoggedBlob& logged, std::string_view line) {
    logged.text = {logged.text.empty() ? line.data() : logged.text.data(),
                   line.data() + line.size()};
  }

  void add_code(const CodeLine& code, std::string_view line) {
    current_ = find_holder(code.address);
    if (!current_) {
      return;
    }

    OpenBlob& open = blobs_[*current_];
    if (open.is_open_ended) {
      RuntimeRange& range = open.logged.blob.range;
      range = {range.size() != 0 ? range.start : RuntimeAddress{code.address}, {code.address + 1}};
    }
    if (!open.logged.has_bytes && ++open.line_count <= telling_lines) {
      open.logged.has_bytes = starts_with_hex_words(code.rest);
    }
    extend_text(open.logged, line);
  }

  // The newest, since addresses are used again.
  std::optional<size_t> find_holder(uint64_t address) const {
    const size_t oldest = blobs_.size() - std::min(blobs_.size(), most_open_blobs);
    std::optional<size_t> waiting;

    for (size_t index = blobs_.size(); index-- > oldest && address != UINT64_MAX;) {
      const OpenBlob& open = blobs_[index];
      if (holds(open, address) || (index + 1 == blobs_.size() && may_begin_at(open, address))) {
        return index;
      }
      waiting = !waiting && may_begin_at(open, address) ? index : waiting;
    }
    return waiting;
  }

  static bool holds(const OpenBlob& open, uint64_t address) {
    const RuntimeRange range = open.logged.blob.range;
    const uint64_t step = open.logged.has_bytes ? most_bytes_in_line : longest_instruction;

    return open.is_open_ended ? range.size() != 0 && address - range.end.value < step
                              : range.contains({address});
  }

  static bool may_begin_at(const OpenBlob& open, uint64_t address) {
    return open.is_open_ended && open.logged.blob.range.size() == 0 &&
           (open.metadata == 0 || address - open.metadata < largest_blob_header);
  }

  void add_header(LogHeader header) {
    OpenBlob* method = last_method_ ? &blobs_[*last_method_] : nullptr;

    switch (header.shape) {
      case Shape::blob:
      case Shape::compilation:
        return begin_blob(std::move(header));
      case Shape::method_address:
      case Shape::method_range:
        if (method == nullptr || !repeats(header, *method)) {
          log_.has_times = log_.has_times && header.shape == Shape::method_range;
          begin_blob(std::move(header));
        }
        return;
      default:
        if (method != nullptr) {
          describe_method(header, *method);
        }
    }
  }

  static bool repeats(const LogHeader& header, const OpenBlob& method) {
    const bool is_same = header.shape == Shape::method_address
                             ? header.metadata == method.metadata
                             : header.blob.range.contains(method.logged.blob.range.start);
    return is_same && method.logged.text.empty();
  }

  void begin_blob(LogHeader header) {
    uptime_ns_ = std::max(uptime_ns_, header.blob.created_ns.value_or(0));
    header.blob.created_ns = uptime_ns_;

    const bool has_range = header.blob.range.start.value != 0;
    last_method_ = header.shape != Shape::blob ? blobs_.size() : last_method_;
    blobs_.push_back({{std::move(header.blob)},
                      header.metadata,
                      !has_range && header.shape != Shape::compilation});
    current_.reset();
  }

  static void describe_method(const LogHeader& header, OpenBlob& method) {
    CodeBlob& blob = method.logged.blob;

    if (header.shape == Shape::whole_section) {
      method.metadata = header.blob.range.start.value;
    } else if (header.shape == Shape::main_section && blob.range.size() == 0) {
      blob.range = header.blob.range;
    } else if (header.shape == Shape::stub_section && header.blob.range.start == blob.range.end &&
               blob.range.size() != 0) {
      blob.range.end = header.blob.range.end;
    } else if (header.shape == Shape::method_name && blob.name.empty()) {
      blob.name = header.blob.name;
    }
  }

  std::string_view rest_;
  AssemblyLog log_;
  std::deque<OpenBlob> blobs_;
  std::optional<size_t> current_;  // The blob of the last line of code.
  std::optional<size_t> last_method_;
  uint64_t uptime_ns_ = 0;
};

}  // namespace

std::string AssemblyLog::describe() const {
  const auto with_code =
      std::ranges::count_if(blobs, [](const LoggedBlob& logged) { return !logged.text.empty(); });
  std::string text =
      fmt::format("{}, {} with code", count_of(blobs.size(), "blob"), format_count(with_code));

  if (blobs_without_range != 0) {
    text += fmt::format("; {} more without a range, which this JDK prints only with hsdis",
                        format_count(blobs_without_range));
  }
  return text;
}

AssemblyLog scan_assembly_log(std::string_view text) {
  return LogScanner(text).run();
}

BlobSource blobs_of_process(const AssemblyLog& log, Architecture architecture,
                            std::optional<uint64_t> start_ns) {
  BlobSource source = {.timing = start_ns && log.has_times ? Timing::approximate : Timing::unknown};

  for (const LoggedBlob& logged : log.blobs) {
    CodeBlob& blob = *source.blobs.emplace_back(std::make_shared<CodeBlob>(logged.blob));
    blob.architecture = architecture;
    blob.created_ns = start_ns.value_or(0) + *blob.created_ns;
  }

  source.read_content = [&log](size_t index) {
    return read_logged_content(log.blobs[index], log.dialect);
  };
  return source;
}

}  // namespace hotlens::jit
