#include "sources/text/folded.h"

#include "model/stack_interner.h"
#include "sources/code_builder.h"
#include "sources/task_table.h"
#include "sources/text/folded_period.h"
#include "support/text.h"

namespace hotlens::text {
namespace {

struct FoldedLine {
  std::string_view stack;
  std::string_view count;
};

// Also `1.5`, `1,000`, `1e6` and `-3`, which get a message of their own.
bool looks_like_number(std::string_view word) {
  const std::string_view size = word.substr(word.starts_with('-') ? 1 : 0);
  return is_digits(size.substr(0, 1)) &&
         size.find_first_not_of("0123456789.,eE+") == std::string_view::npos;
}

std::optional<FoldedLine> split(std::string_view line) {
  const size_t space = line.find_last_of(" \t");
  if (space == std::string_view::npos) {
    return std::nullopt;
  }

  // `Samples: 100` is a title.
  const FoldedLine parts = {trim_start(trim_end(line.substr(0, space))), line.substr(space + 1)};
  const bool is_title = (parts.stack.ends_with(':') || parts.stack.ends_with('=')) &&
                        parts.stack.find(';') == std::string_view::npos;
  const bool is_one_line = !has_stray_byte(parts.stack);

  return looks_like_number(parts.count) && !parts.stack.empty() && !is_title && is_one_line
             ? std::optional(parts)
             : std::nullopt;
}

class FoldedReader {
 public:
  FoldedReader(Lines lines, LoadedProfile& loaded)
      : lines_(std::move(lines)),
        profile_(loaded.profile),
        codes_(loaded),
        code_(codes_.named_code(unknown_name)),
        interner_(profile_.stacks) {}

  void run() {
    for (std::string_view line; lines_.next(line);) {
      if (line.empty() || is_comment(line)) {
        continue;
      }

      if (const auto parts = split(line); parts && !is_sum_line(*parts)) {
        add_line(*parts);
      } else {
        lines_.reject();
      }
    }

    refuse_two_columns();
    add_samples();
    codes_.finish();
    lines_.report("`frame;frame COUNT`", profile_.diagnostics);
  }

 private:
  bool is_sum_line(const FoldedLine& line) const {
    return (line.stack == "Total" || line.stack == "TOTAL") &&
           parse_integer<uint64_t>(line.count) == total_;
  }

  uint64_t parse_count(std::string_view word) const {
    // Scripts that add in floating point write `12.0`. But `12.000` may be thousands.
    std::string_view fraction = word;
    const auto count = parse_integer<uint64_t>(take_until(fraction, '.'));

    if (!count || fraction.find_first_not_of('0') != std::string_view::npos ||
        fraction.size() == 3) {
      throw lines_.error(fmt::format(
          "the count {} is not a plain whole number. Scale or round the counts, and write them "
          "without separators.",
          word.substr(0, 40)));
    }
    return *count;
  }

  void add_line(const FoldedLine& line) {
    const uint64_t count = parse_count(line.count);
    if (__builtin_add_overflow(total_, count, &total_) || total_ > INT64_MAX) {
      throw lines_.error(fmt::format("the counts add up to more than {}", format_count(INT64_MAX)));
    }

    ++line_count_;
    const auto earlier =
        lines_with_two_numbers_ + 1 == line_count_ ? split(line.stack) : std::nullopt;
    lines_with_two_numbers_ += earlier && is_digits(earlier->count) ? 1 : 0;

    if (count != 0) {
      stacks_.push_back(intern(line.stack));
      counts_.push_back(count);
    }
  }

  StackId intern(std::string_view stack) {
    std::string_view rest = stack;
    const auto end = parse_incomplete_mark(trim_end(take_until(rest, ';')));
    rest = end ? rest : stack;

    frames_.clear();
    while (!rest.empty()) {
      if (const std::string_view name = trim_start(trim_end(take_until(rest, ';')));
          !name.empty()) {
        frames_.push_back(location_of(name));
      }
      if (frames_.size() > deepest_stack) {
        throw lines_.error(describe_too_deep());
      }
    }
    if (frames_.empty()) {
      frames_.push_back(codes_.locate_unknown());
    }
    return interner_.intern(end.value_or(StackEnd::complete), frames_, 0);
  }

  LocationId location_of(std::string_view name) {
    auto [found, is_new] = locations_.try_emplace(name);
    if (is_new) {
      const RecordedFrame frame = {codes_.function(code_, function_called(name))};
      found.value() = codes_.locate(code_, {&frame, 1});
    }
    return found->second;
  }

  // Whoever folded the stacks has chosen their names, so only mangled ones are changed.
  RecordedFunction function_called(std::string_view name) const {
    if (name.size() > longest_name) {
      throw lines_.error(fmt::format("a name is longer than {}", count_of(longest_name, "byte")));
    }

    const bool is_mangled = name.starts_with("_Z") || name.starts_with("_R");
    return {.name = std::string(is_mangled ? "" : name),
            .full_name = std::string(is_placeholder_name(name) ? "" : name)};
  }

  void refuse_two_columns() const {
    if (line_count_ > 1 && lines_with_two_numbers_ == line_count_) {
      throw lines_.error(
          "this line and all before it end in two numbers, so either may be the count. For the "
          "output of difffolded.pl, give its two inputs to `hotlens diff`.");
    }
  }

  void add_samples() {
    const FoldedPeriod period = find_period(counts_);

    profile_.events.push_back({.name = "samples",
                               .source = "folded",
                               .is_measured_by_weight = period.size != 1,
                               .record_count = total_});
    profile_.diagnostics.sample_records = total_;
    if (period.is_guess) {
      profile_.diagnostics.notes.push_back(fmt::format(
          "The counts are too large to be samples. Every {} are taken for one sample, a guess.",
          format_count(period.size)));
    }

    const ThreadId thread = TaskTable(profile_).thread_of({});
    for (size_t line = 0; line < counts_.size(); ++line) {
      profile_.add_sample({.weight = counts_[line],
                           .stack = stacks_[line],
                           .thread = thread,
                           .count = period.samples_in(counts_[line])});
    }
  }

  Lines lines_;
  Profile& profile_;
  CodeBuilder codes_;
  CodeId code_;
  StackInterner interner_;

  HashMap<std::string_view, LocationId> locations_;
  std::vector<LocationId> frames_;
  std::vector<StackId> stacks_;
  std::vector<uint64_t> counts_;
  uint64_t total_ = 0;
  uint64_t line_count_ = 0;
  uint64_t lines_with_two_numbers_ = 0;  // Counted only while all have them.
};

}  // namespace

bool is_folded_line(std::string_view line) {
  return split(line).has_value();
}

LoadedProfile read_folded(Lines lines) {
  LoadedProfile loaded;
  FoldedReader(std::move(lines), loaded).run();
  return loaded;
}

}  // namespace hotlens::text
