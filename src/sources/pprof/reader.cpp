#include "sources/pprof/reader.h"

#include <algorithm>

#include "model/stack_interner.h"
#include "sources/limits.h"
#include "sources/pprof/columns.h"
#include "sources/pprof/locations.h"
#include "sources/pprof/metadata_comments.h"
#include "sources/pprof/sample_labels.h"
#include "support/text.h"

namespace hotlens::pprof {
namespace {

// One location may stand for a thousand frames, in each stack that holds it.
constexpr uint64_t most_tree_frames = 100'000'000;

bool has_fitting_type(const protozero::pbf_reader& reader) {
  const auto field = static_cast<ProfileField>(reader.tag());
  const bool is_number = reader.wire_type() == protozero::pbf_wire_type::varint;

  if (field == ProfileField::comment) {
    return is_number || is_nested(reader);
  }
  const bool is_table = field <= ProfileField::string_table || field == ProfileField::period_type;
  return field <= ProfileField::doc_url && (is_table ? is_nested(reader) : is_number);
}

class Reader {
 public:
  Reader(const Document& document, const LoadContext& context, LoadedProfile& loaded)
      : document_(document),
        progress_(context.progress),
        profile_(loaded.profile),
        events_(find_events(document)),
        totals_(events_.size()),
        locations_(document, context.search, loaded),
        labels_(document, profile_),
        interner_(profile_.stacks) {}

  void run() {
    for (const EventColumns& columns : events_) {
      profile_.events.push_back(columns.event);
    }
    read_facts();

    progress_.begin_phase("Reading samples", document_.samples.size());
    for (const Message sample : document_.samples) {
      split(sample);
      add_samples();
      progress_.advance(1);
    }
    locations_.finish();
  }

 private:
  void read_facts() {
    const auto fact = [this](ProfileField field) {
      return document_.numbers[field] <= INT64_MAX ? document_.numbers[field] : 0;
    };
    profile_.metadata.start_wall_ns = fact(ProfileField::time_nanos);
    profile_.metadata.duration_ns = fact(ProfileField::duration_nanos);

    for (const uint64_t comment : document_.comments) {
      if (std::string_view text = document_.text(comment); text.starts_with(comment_opening)) {
        text.remove_prefix(comment_opening.size());
        const std::string_view key = take_until(text, '=');
        read_comment(key, text);
      }
    }

    if (!document_.text(document_.numbers[ProfileField::drop_frames]).empty()) {
      profile_.diagnostics.notes.emplace_back(
          "The file asks pprof to hide some frames, such as the allocator's. Here all are shown; "
          "--fold NAME hides one.");
    }
  }

  void read_comment(std::string_view key, std::string_view value) {
    for (const auto& [name, field] : metadata_comments) {
      if (key == name) {
        profile_.metadata.*field = value;
      }
    }

    if (key == source_comment && !value.empty()) {
      profile_.metadata.exported_from.emplace_back(value);
    }

    const auto number = parse_integer<uint32_t>(value);
    if (key == lost_comment) {
      profile_.diagnostics.lost += number.value_or(0);
    }
    for (size_t id = 0; key == by_weight_comment && id < events_.size(); ++id) {
      profile_.events[id].is_measured_by_weight |= number == events_[id].weight;
    }
  }

  void split(Message sample) {
    location_ids_.clear();
    values_.clear();
    label_messages_.clear();

    for (protozero::pbf_reader reader(sample.data(), sample.size()); reader.next();) {
      const auto field = static_cast<SampleField>(reader.tag());
      if (field == SampleField::location_id || field == SampleField::value) {
        take_numbers(reader, field == SampleField::value ? values_ : location_ids_);
      } else if (field == SampleField::label && is_nested(reader)) {
        label_messages_.push_back(take_message(reader));
      } else {
        reader.skip();
      }
    }

    if (location_ids_.size() > deepest_stack) {
      throw document_.error(describe_too_deep());
    }
    if (values_.size() != document_.sample_types.size()) {
      throw document_.error(fmt::format("damaged: a sample has {} for {} kinds of value",
                                        count_of(values_.size(), "number"),
                                        document_.sample_types.size()));
    }
    if (std::ranges::any_of(values_, [](uint64_t value) { return value > INT64_MAX; })) {
      throw document_.error(
          "it has negative values, so it is a difference. Give the two profiles to `hotlens "
          "diff`.");
    }
  }

  StackId intern_stack() {
    std::span<const uint64_t> ids = location_ids_;
    const StackEnd end = ids.size() > 1 ? locations_[ids.back()].marked_end : StackEnd::complete;
    ids = ids.first(ids.size() - (end != StackEnd::complete ? 1 : 0));

    frames_.resize(ids.size());
    for (size_t depth = 0; depth < ids.size(); ++depth) {
      const Locations::Entry& entry = locations_[ids[depth]];
      frames_[ids.size() - 1 - depth] = depth == 0 ? entry.as_leaf : entry.as_caller;
    }
    if (frames_.empty()) {
      frames_.push_back(locations_.unknown());
    }

    const size_t known_nodes = profile_.stacks.size();
    const StackId stack = interner_.intern(end, frames_, frames_[frames_.size() / 4]);
    count_inlined(ids.first(std::min(ids.size(), profile_.stacks.size() - known_nodes)));
    return stack;
  }

  void count_inlined(std::span<const uint64_t> new_ids) {
    for (const uint64_t id : new_ids) {
      inlined_frames_ += locations_[id].frame_count - 1;
    }
    if (inlined_frames_ > most_tree_frames) {
      throw document_.error(fmt::format("its call tree has more than {} inlined frames",
                                        format_count(most_tree_frames)));
    }
  }

  void add_samples() {
    Sample sample = {.stack = intern_stack()};
    labels_.apply(label_messages_, sample);
    bool has_counts = false;

    for (size_t id = 0; id < events_.size(); ++id) {
      const EventColumns& columns = events_[id];
      const uint64_t count = columns.count ? values_[*columns.count] : 0;
      has_counts |= columns.count.has_value();
      profile_.diagnostics.sample_records += count;

      if (count != 0 || values_[columns.weight] != 0) {
        sample.event = id;
        add_sample(sample, count);
      }
    }
    profile_.diagnostics.sample_records += has_counts ? 0 : 1;
  }

  void add_sample(Sample sample, uint64_t count) {
    const EventColumns& columns = events_[sample.event];
    uint64_t& total = totals_[sample.event];
    if (__builtin_mul_overflow(values_[columns.weight], columns.scale, &sample.weight) ||
        __builtin_add_overflow(total, sample.weight, &total)) {
      throw document_.error(
          fmt::format("the values of {} add up to more than 64 bits hold", columns.event.name));
    }

    // Nobody takes billions of samples of one stack: those are amounts.
    profile_.events[sample.event].is_measured_by_weight |= count > UINT32_MAX;
    sample.count = count != 0 && count <= UINT32_MAX ? count : 1;
    profile_.add_sample(sample);
  }

  const Document& document_;
  Progress& progress_;
  Profile& profile_;
  std::vector<EventColumns> events_;
  std::vector<uint64_t> totals_;
  Locations locations_;
  SampleLabels labels_;
  StackInterner interner_;
  uint64_t inlined_frames_ = 0;

  // Of the sample at hand.
  std::vector<uint64_t> location_ids_;
  std::vector<uint64_t> values_;
  std::vector<Message> label_messages_;
  std::vector<LocationId> frames_;
};

}  // namespace

bool recognises(const Input& input) {
  const std::string_view head = input.head();
  size_t fields = 0;

  try {
    for (protozero::pbf_reader reader(head.data(), head.size()); reader.next(); reader.skip()) {
      if (!has_fitting_type(reader)) {
        return false;
      }
      ++fields;
    }
  } catch (const protozero::end_of_buffer_exception&) {
    // The head ends within a field.
  } catch (const protozero::exception&) {
    return false;
  }

  // Text passes for a field or two by chance, but does not have this tag of a nested first field.
  return fields > 2 && head.find('\x08') != std::string_view::npos;
}

LoadedProfile read(const Input& input, const LoadContext& context) {
  const MappedFile file = input.map();
  LoadedProfile loaded;

  try {
    const Document document(input.name(), as_text(file.bytes()));
    Reader(document, context, loaded).run();
  } catch (const protozero::exception& cause) {
    file.verify();
    throw Error("{}: pprof: cut short or damaged: {}", input.name(), cause.what());
  }

  file.verify();
  return loaded;
}

}  // namespace hotlens::pprof
