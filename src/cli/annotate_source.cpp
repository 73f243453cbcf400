// The source of a function with the cost of each line, for people.
#include <algorithm>
#include <set>

#include "analysis/annotation/line_costs.h"
#include "cli/annotate_formats.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

// Lines without code, such as a comment, that are shown to keep a function in one piece.
constexpr uint32_t longest_shown_gap = 4;

class FilePrinter {
 public:
  FilePrinter(const AnnotationReport& report, const FileCost& file) : report_(report), file_(file) {
    const Folding& folding = report.folding;
    const bool shows_all = folding.is_off || !has_samples(report.annotation.total);

    for (const LineCost& line : file.lines) {
      if (shows_all || folding.is_hot(line.self, line.total, report.annotation)) {
        show_around(line.line);
      }
    }
  }

  bool is_empty() const { return shown_.empty(); }

  void print(const CostColumns& columns, Page& page) const {
    StyledLine title = page.line();
    columns.add(title, file_.self, {}, Style::heading);

    const std::string& path = report_.annotation.listing.files[file_.file].path;
    const std::string name = printable(path.empty() ? "[no source file]" : path);
    page.print(title.add(shorten_to_width(name, page.room_after(title.width())), Style::heading));

    uint32_t next = 0;
    for (const uint32_t number : file_.file != unknown_file ? shown_ : std::set<uint32_t>()) {
      print_gap(next, number, columns, page);
      print_line(number, columns, page);
      next = number + 1;
    }
    if (file_.file != unknown_file && next <= file_.lines.back().line) {
      print_gap(next, file_.lines.back().line + 1, columns, page);
    }
  }

 private:
  const SourceText& text() const {
    static const SourceText none;
    return file_.file != unknown_file ? report_.sources[file_.file].text : none;
  }

  void show_around(uint32_t number) {
    const uint32_t context = report_.folding.context;
    uint32_t first = number - std::min(number - 1, context);
    const uint32_t last = std::min<uint64_t>(uint64_t{number} + context, text().line_count());

    const uint32_t previous = shown_.empty() ? 0 : *shown_.rbegin();
    if (previous != 0 && first <= previous + 1 + longest_shown_gap) {
      first = previous + 1;
    }
    for (uint32_t line = first; number != 0 && line <= last; ++line) {
      shown_.insert(line);
    }
    shown_.insert(number);
  }

  auto first_from(uint32_t number) const {
    return std::ranges::lower_bound(file_.lines, number, {}, &LineCost::line);
  }

  void print_gap(uint32_t first, uint32_t end, const CostColumns& columns, Page& page) const {
    std::vector<Cost> hidden(file_.self.size());
    for (auto line = first_from(first); line != first_from(end); ++line) {
      add_to(hidden, line->self);
    }

    if (has_samples(hidden) || (first > 1 && first != end && text().line_count() != 0)) {
      StyledLine line = page.line();
      columns.add(line, hidden, {}, Style::faint);
      page.print(line.add_right_aligned("⋯", number_width, Style::faint));
    }
  }

  void print_line(uint32_t number, const CostColumns& columns, Page& page) const {
    const auto found = first_from(number);
    const bool has_code = found != file_.lines.end() && found->line == number;
    StyledLine line = page.line();

    if (has_code) {
      columns.add_group(line, found->self, found->total);
    }
    line.pad_to(columns.width());
    line.add_right_aligned(number != 0 ? std::to_string(number) : "", number_width, Style::faint);
    line.add(is_doubtful(report_.sources[file_.file]) ? " ≠ " : "   ", Style::hot);

    if (number == 0) {
      line.add("(code that belongs to no line)", Style::faint);
    } else {
      line.add(cut_to_width(display_source(text().line(number)), page.room_after(line.width())),
               has_code ? columns.heat_of(found->self) : Style::faint);
    }
    page.print(line);
  }

  static constexpr size_t number_width = 5;

  const AnnotationReport& report_;
  const FileCost& file_;
  std::set<uint32_t> shown_;
};

}  // namespace

void print_annotated_source(const AnnotationReport& report, Page& page) {
  const std::vector<FileCost> files = cost_by_line(report.annotation);
  if (files.size() == 1 && files.front().file == unknown_file) {
    throw Error(
        "no source lines are known for {}. Build it with -g, install its debug package, or "
        "pass --debug-dir DIR.",
        report.annotation.subject.function.name);
  }

  std::vector<FilePrinter> printers;
  std::vector<Cost> hidden(report.annotation.self.size());
  for (const FileCost& file : files) {
    if (printers.emplace_back(report, file).is_empty()) {
      printers.pop_back();
      add_to(hidden, file.self);
    }
  }
  print_annotation_heading(report, page);

  const CostColumns columns(report.selection.measures(), report.wholes(), true);
  page.skip_line();
  page.print(columns.begin_titles(page).add("Source", Style::heading));
  for (const FilePrinter& printer : printers) {
    printer.print(columns, page);
    page.skip_line();
  }

  if (const size_t count = files.size() - printers.size()) {
    StyledLine line = page.line();
    columns.add(line, hidden, {}, Style::faint);
    page.print(line.add("⋯ " + count_of(count, "more file"), Style::faint));
  }
}

}  // namespace hotlens::cli
