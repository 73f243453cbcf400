#include "cli/listing/listing_text.h"

#include <fmt/format.h>

#include "cli/listing/listing_rows.h"
#include "cli/listing/source_lines.h"
#include "support/text.h"
#include "symbols/short_name.h"

namespace hotlens::cli {
namespace {

using Kind = ListingRow::Kind;

constexpr size_t mnemonic_width = 7;
constexpr size_t operands_width = 36;
constexpr size_t narrow_terminal = 100;

bool has_calls(const Listing& listing, SiteRange sites) {
  for (Site site = sites.first; site < sites.end; ++site) {
    if (has_samples(listing.costs.called(site))) {
      return true;
    }
  }
  return false;
}

}  // namespace

class ListingPrinter::ExcerptPrinter {
 public:
  ExcerptPrinter(const ListingPrinter& owner, const Excerpt& excerpt, Page& page)
      : owner_(owner),
        listing_(owner.listing_),
        excerpt_(excerpt),
        function_(listing_.functions[listing_.remarks[excerpt.sites.first].function]),
        page_(page),
        layout_(lay_out(listing_, excerpt, owner.loop_costs_.total,
                        [&](Site site) { return owner.has_source(site); })),
        arrows_(layout_.rows.size(), layout_.jumps, page.room_after(0) < narrow_terminal ? 3 : 6),
        columns_(owner.measures_, owner.wholes_, has_calls(listing_, function_.sites)),
        source_lines_(listing_, owner.sources_, page) {
    for (const ListingRow& row : layout_.rows) {
      if (row.kind == Kind::loop) {
        loop_numbers_.emplace(row.index, loop_numbers_.size() + 1);
      } else if (row.kind == Kind::instruction) {
        const Instruction& instruction = listing_.instructions[row.sites.first];
        address_width_ = fmt::formatted_size("{:x}", instruction.address);
        bytes_width_ = std::max<size_t>(bytes_width_, 2 * instruction.size + 2);
      }
    }
  }

  void print() {
    print_titles();

    for (uint32_t index = 0; index < layout_.rows.size(); ++index) {
      const ListingRow& row = layout_.rows[index];
      switch (row.kind) {
        case Kind::part:
          print_part(index, function_.parts[row.index]);
          break;
        case Kind::fold:
          print_fold(index, row.sites);
          break;
        case Kind::loop:
          print_loop(index, row.index);
          break;
        case Kind::source:
          print_source(index, listing_.remarks[row.sites.first].chain);
          break;
        case Kind::instruction:
          print_instruction(index, row.sites.first);
          break;
      }
    }
  }

 private:
  size_t loop_width() const { return loop_numbers_.empty() ? 0 : 5; }

  void print_titles() {
    StyledLine titles = columns_.begin_titles(page_);
    titles.add(loop_numbers_.empty() ? "" : "Loop", Style::heading);
    titles.pad_to(code_column()).add("Code", Style::heading);
    page_.print(titles);
  }

  size_t code_column() const {
    return columns_.width() + loop_width() + arrows_.width() + (arrows_.width() != 0 ? 1 : 0);
  }

  // Completes the columns before the code.
  StyledLine margin(uint32_t row, StyledLine line) const {
    line.pad_to(columns_.width() + loop_width());

    for (const JumpArrows::Cell& cell : arrows_.cells_of(row)) {
      const Style style = cell.is_loop ? Style::good : Style::faint;
      line.add(cell.text, *cell.text == ' ' ? Style::plain : style);
    }
    return line.pad_to(code_column());
  }

  void add_loop_number(StyledLine& line, LoopId loop, Style style) const {
    while (loop != no_loop && !loop_numbers_.contains(loop)) {
      loop = listing_.loops[loop].parent;
    }
    if (loop != no_loop) {
      line.pad_to(columns_.width())
          .add_right_aligned(std::to_string(loop_numbers_.at(loop)), 4, style);
    }
  }

  void print_part(uint32_t row, const Symbol& part) {
    const std::string_view suffix = part.name.substr(source_name(part.name).name.size());
    const std::string range = " " + format_range(part.range);
    StyledLine line = margin(row, page_.line());

    const size_t room = page_.room_after(line.width() + range.size());
    line.add(shorten_to_width(printable(function_.name + std::string(suffix)), room),
             Style::heading);
    page_.print(line.add(range, Style::faint));
  }

  void print_fold(uint32_t row, SiteRange sites) {
    CostMatrix hidden(2, owner_.measures_.size());
    uint32_t own_count = 0;

    for (Site site = sites.first; site < sites.end; ++site) {
      if (owner_.counts_[site]) {
        hidden.add(0, listing_.costs.self(site));
        hidden.add(1, listing_.costs.called(site));
        ++own_count;
      }
    }

    StyledLine costs = page_.line();
    columns_.add(costs, hidden[0], hidden[1], Style::faint);
    const char* noun = own_count != 0 ? "instruction" : "other instruction";
    page_.print(margin(row, costs).add("⋯ " + count_of(sites.size(), noun), Style::faint));
  }

  void print_loop(uint32_t row, LoopId id) {
    const Loop& loop = listing_.loops[id];
    const CostRow self = owner_.loop_costs_.self[id];
    const CostRow total = owner_.loop_costs_.total[id];

    StyledLine line = page_.line();
    columns_.add_group(line, self, total, Style::loop);
    line = margin(row, line);
    line.add(fmt::format("loop {}: {} in total", loop_numbers_.at(id),
                         format_share(total.front().share_of(owner_.wholes_.calls.front()))),
             Style::loop);

    std::string details = ", " + count_of(loop.size, "instruction");
    if (loop_numbers_.contains(loop.parent)) {
      details += fmt::format(", in loop {}", loop_numbers_.at(loop.parent));
    }
    page_.print(line.add(cut_to_width(details, page_.room_after(line.width())), Style::good));
  }

  void print_source(uint32_t row, std::span<const SourceFrame> chain) {
    pending_position_ = source_lines_.bare_position(chain);
    if (pending_position_.empty()) {
      source_lines_.print(chain, margin(row, page_.line()));
    }
  }

  void print_instruction(uint32_t row, Site site) {
    const Instruction& instruction = listing_.instructions[site];
    const Remarks& remarks = listing_.remarks[site];
    StyledLine line = page_.line();

    if (owner_.counts_[site]) {
      columns_.add(line, listing_.costs.self(site), listing_.costs.called(site));
    }
    add_loop_number(line, remarks.loop, Style::faint);
    line = margin(row, line);

    line.add_right_aligned(fmt::format("{:x}", instruction.address), address_width_ + 2,
                           Style::faint);
    line.add(direction_mark(row, site), Style::faint);
    if (owner_.look_.shows_bytes) {
      const size_t end = line.width() + bytes_width_;
      line.add(fmt::format("{:02x}", fmt::join(remarks.bytes, "")), Style::faint).pad_to(end);
    }

    const bool is_own = excerpt_.is_own(site);
    const size_t remark_column = line.width() + mnemonic_width + 1 + operands_width;
    add_text(line, site, is_own ? columns_.heat_of(listing_.costs.self(site)) : Style::faint);
    add_remark(line, remark_column, take_position(site), Style::faint);
    page_.print(line);
  }

  // What no line above has said: a bare `file:line`, and the index of a bytecode where it changes.
  std::string take_position(Site site) {
    std::string position = std::exchange(pending_position_, "");
    const std::vector<SourceFrame>& chain = listing_.remarks[site].chain;
    const int32_t index = chain.back().bytecode_index;

    const bool is_new =
        last_site_ + 1 != site || site == 0 || listing_.remarks[site - 1].chain != chain;
    last_site_ = site;
    if (index >= 0 && is_new && owner_.has_source(site)) {
      position += fmt::format("{}@{}", position.empty() ? "" : " ", index);
    }
    return position;
  }

  // For a jump inside the function that has no arrow.
  const char* direction_mark(uint32_t row, Site site) const {
    const auto target = arrows_.is_drawn_from(row) ? std::nullopt : listing_.jump_target(site);
    if (!target) {
      return "   ";
    }

    // The differences wrap around for the sites that come last.
    return *target - excerpt_.start > site - excerpt_.start ? " ↓ " : " ↑ ";
  }

  void add_text(StyledLine& line, Site site, Style style) const {
    const Instruction& instruction = listing_.instructions[site];
    const std::string name = printable(listing_.remarks[site].target_name);
    const size_t start = line.width();
    line.add(instruction.mnemonic, style).add(" ").pad_to(start + mnemonic_width + 1);

    // A name takes the place of the address of a target, which is the last operand.
    std::string_view operands = instruction.operands;
    const bool is_replaced = instruction.target && !name.empty() && !listing_.jump_target(site);
    operands = is_replaced ? operands.substr(0, operands.rfind(' ') + 1) : operands;
    line.add(operands, style);

    const size_t remark_column = start + mnemonic_width + 1 + operands_width;
    if (is_replaced) {
      line.add(shorten_to_width(name, page_.room_after(line.width())), Style::name);
    } else if (!name.empty()) {
      add_remark(line, remark_column, "# " + name, Style::name);
    } else if (instruction.reference && instruction.reference->is_certain) {
      add_remark(line, remark_column, fmt::format("# {:#x}", instruction.reference->address),
                 Style::faint);
    }
  }

  // In its column, or as near to it as the terminal allows.
  void add_remark(StyledLine& line, size_t column, const std::string& text, Style style) const {
    if (text.empty()) {
      return;
    }

    const size_t width = page_.room_after(0);
    line.add("  ").pad_to(std::min(column, width - std::min(width, display_width(text))));
    line.add(shorten_to_width(text, page_.room_after(line.width())), style);
  }

  const ListingPrinter& owner_;
  const Listing& listing_;
  const Excerpt& excerpt_;
  const ListedFunction& function_;
  Page& page_;

  ListingRows layout_;
  JumpArrows arrows_;
  CostColumns columns_;
  SourceLines source_lines_;
  std::map<LoopId, size_t> loop_numbers_;  // Of the loops that have a heading.
  std::string pending_position_;           // For the next instruction to show.
  Site last_site_ = no_site;
  size_t address_width_ = 0;
  size_t bytes_width_ = 0;
};

ListingPrinter::ListingPrinter(const Listing& listing, ListedSources& sources,
                               std::span<const Measure> measures, Wholes wholes,
                               const std::function<bool(Site)>& counts, ListingLook look)
    : listing_(listing),
      sources_(sources),
      measures_(measures),
      wholes_(std::move(wholes)),
      look_(look),
      loop_costs_(listing.loop_costs(counts)) {
  for (Site site = 0; site < listing.instructions.size(); ++site) {
    counts_.push_back(counts(site));
  }
}

void ListingPrinter::prepare(const Excerpt& excerpt) {
  for (Site site = excerpt.sites.first; site < excerpt.sites.end; ++site) {
    const SourceFrame& frame = listing_.remarks[site].chain.back();
    if (has_source(site) && excerpt.is_shown(site) && has_line(frame)) {
      sources_[frame.file];
    }
  }
}

void ListingPrinter::print(const Excerpt& excerpt, Page& page) {
  ExcerptPrinter(*this, excerpt, page).print();
}

}  // namespace hotlens::cli
