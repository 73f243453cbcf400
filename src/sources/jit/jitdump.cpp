#include "sources/jit/jitdump.h"

#include <elf.h>

#include <algorithm>

#include "sources/jit/jitdump_lines.h"
#include "sources/limits.h"
#include "support/error.h"
#include "support/text.h"
#include "symbols/short_name.h"

namespace hotlens::jit {
namespace {

constexpr std::string_view magic = "DTiJ";
constexpr std::string_view big_endian_magic = "JiTD";
constexpr uint64_t cpu_timestamps_flag = 1;

struct FileHeader {
  uint32_t magic;
  uint32_t version;
  uint32_t size;
  uint32_t machine;
  uint32_t padding;
  uint32_t pid;
  uint64_t timestamp;
  uint64_t flags;
};

enum class RecordType : uint32_t { load, move, debug_info, close, unwinding_info };

struct RecordHeader {
  RecordType type;
  uint32_t size;
  uint64_t timestamp;
};

struct LoadRecord {
  uint32_t pid;
  uint32_t tid;
  uint64_t virtual_address;
  uint64_t address;
  uint64_t size;
  uint64_t index;
};

struct MoveRecord {
  uint32_t pid;
  uint32_t tid;
  uint64_t virtual_address;
  uint64_t old_address;
  uint64_t new_address;
  uint64_t size;
  uint64_t index;
};

// A load with the records that belong to it, or a move.
struct Arrival {
  uint64_t time = 0;
  uint64_t index = 0;
  uint64_t address = 0;
  bool is_move = false;

  std::string_view name;
  Bytes code;
  LineTable lines;
  Bytes unwind_table;
};

Architecture architecture_of(uint32_t machine) {
  if (machine == EM_X86_64) {
    return Architecture::x86_64;
  }
  return machine == EM_AARCH64 ? Architecture::aarch64 : Architecture::other;
}

class RecordReader {
 public:
  explicit RecordReader(Jitdump& dump) : dump_(dump) {}

  // Threads may write their records out of turn.
  std::vector<Arrival> read_all(ByteCursor cursor) {
    while (cursor.remaining() >= sizeof(RecordHeader)) {
      const auto header = load<RecordHeader>(cursor.rest().data());
      if (header.size < sizeof header || header.size > cursor.remaining()) {
        break;
      }

      ByteCursor body(cursor.take(header.size), sizeof header);
      read_record(header, body);
      dump_.damaged_records += body.ok() ? 0 : 1;
    }

    dump_.unread_bytes = cursor.remaining();
    std::ranges::stable_sort(arrivals_, {}, &Arrival::time);
    return std::move(arrivals_);
  }

 private:
  void read_record(const RecordHeader& header, ByteCursor& body) {
    switch (header.type) {
      case RecordType::load:
        return read_load(header.timestamp, body);
      case RecordType::move:
        return read_move(header.timestamp, body);
      case RecordType::debug_info:
        return read_debug_info(body);
      case RecordType::unwinding_info:
        return read_unwinding_info(body);
      default:
        return;
    }
  }

  void read_load(uint64_t time, ByteCursor& body) {
    const auto record = body.read<LoadRecord>();
    Arrival arrival = {time, record.index, record.address};
    arrival.name = body.read_c_string();
    arrival.code = body.take(record.size);
    arrival.unwind_table = std::exchange(unwind_table_, {});

    if (const auto lines = line_tables_.extract(record.address)) {
      arrival.lines = lines.mapped();
    }
    if (body.ok()) {
      ++dump_.loads;
      arrivals_.push_back(arrival);
    }
  }

  void read_move(uint64_t time, ByteCursor& body) {
    const auto record = body.read<MoveRecord>();

    if (body.ok()) {
      ++dump_.moves;
      arrivals_.push_back({time, record.index, record.new_address, true});
    }
  }

  void read_debug_info(ByteCursor& body) {
    const LineTable table = {body.read<uint64_t>(), body.read<uint64_t>(), body.rest()};

    if (body.ok()) {
      ++dump_.line_tables;
      line_tables_[table.code_address] = table;
    }
  }

  // Against the specification, perf and the JITs put the table first and its header last.
  void read_unwinding_info(ByteCursor& body) {
    const auto size = body.read<uint64_t>();
    const auto header_size = body.read<uint64_t>();
    body.skip(sizeof(uint64_t));

    unwind_table_ = slice(body.take(size), 0, size - header_size);
    dump_.unwind_tables += unwind_table_.empty() ? 0 : 1;
  }

  Jitdump& dump_;
  std::vector<Arrival> arrivals_;

  // For loads that are yet to come.
  std::map<uint64_t, LineTable> line_tables_;
  Bytes unwind_table_;
};

// Makes a blob of each arrival that has code, and returns the load of each.
std::vector<Arrival> add_blobs(std::span<const Arrival> arrivals, Architecture architecture,
                               const std::function<void(uint64_t)>& count_copy, Jitdump& dump) {
  std::vector<std::shared_ptr<CodeBlob>>& blobs = dump.source.blobs;
  std::vector<Arrival> loads;
  HashMap<uint64_t, size_t> latest_by_index;

  for (const Arrival& arrival : arrivals) {
    const auto moved =
        arrival.is_move ? latest_by_index.find(arrival.index) : latest_by_index.end();
    const Arrival load = moved != latest_by_index.end() ? loads[moved->second] : arrival;
    if (load.code.empty() || load.code.size() > UINT64_MAX - arrival.address) {
      continue;
    }
    if (arrival.is_move) {
      blobs[moved->second]->retired_ns = arrival.time;
    }

    count_copy(load.name.size() + load.unwind_table.size());
    latest_by_index[arrival.index] = blobs.size();
    loads.push_back(load);
    blobs.push_back(std::make_shared<CodeBlob>(
        CodeBlob{.name = load.name.empty() ? "[unnamed]" : short_name(load.name),
                 .range = {{arrival.address}, {arrival.address + load.code.size()}},
                 .architecture = architecture,
                 .created_ns = arrival.time,
                 .is_moved = arrival.is_move,
                 .unwind_table = std::string(as_text(load.unwind_table))}));
  }
  return loads;
}

FileHeader read_header(ByteCursor& cursor, const std::string& name) {
  if (as_text(cursor.rest()).starts_with(big_endian_magic)) {
    throw Error("{}: a jitdump from a big-endian machine, which hotlens does not read", name);
  }
  if (!as_text(cursor.rest()).starts_with(magic)) {
    throw Error("{}: not a jitdump", name);
  }

  const auto header = cursor.read<FileHeader>();
  cursor.seek(header.size);
  if (!cursor.ok() || header.size < sizeof header) {
    throw Error("{}: the header of this jitdump is damaged or cut short", name);
  }
  return header;
}

}  // namespace

std::string Jitdump::describe() const {
  std::string text =
      fmt::format("{}, {}, {}, {}", count_of(loads, "code load"), count_of(moves, "move"),
                  count_of(line_tables, "line table"), count_of(unwind_tables, "unwind table"));

  if (damaged_records != 0) {
    text += fmt::format("; {} skipped", count_of(damaged_records, "damaged record"));
  }
  if (unread_bytes != 0) {
    text += fmt::format("; {} at the end in no whole record", count_of(unread_bytes, "byte"));
  }
  return text;
}

bool is_jitdump(std::string_view head) {
  return head.starts_with(magic) || head.starts_with(big_endian_magic);
}

Jitdump read_jitdump(Bytes bytes, const std::string& name) {
  ByteCursor cursor(bytes);
  const FileHeader header = read_header(cursor, name);

  // Each move of a few bytes copies what its load has.
  const TextBudget budget(bytes.size());
  const auto count_copy = [&](uint64_t size) {
    if (!budget.spend(size)) {
      throw Error("{}: {}", name, TextBudget::describe_excess());
    }
  };

  Jitdump dump = {.has_cpu_timestamps = (header.flags & cpu_timestamps_flag) != 0};
  std::vector<Arrival> loads = add_blobs(RecordReader(dump).read_all(cursor),
                                         architecture_of(header.machine), count_copy, dump);

  const bool is_shifted =
      std::ranges::all_of(loads, [](const Arrival& load) { return may_be_shifted(load.lines); });

  dump.source.read_content = [loads = std::move(loads), is_shifted](size_t index) {
    const Arrival& load = loads[index];
    BlobContent content = {.bytes = std::string(as_text(load.code))};
    add_lines(load.lines, load.name.empty() ? "[unnamed]" : load.name, is_shifted, content);
    return content;
  };
  return dump;
}

}  // namespace hotlens::jit
