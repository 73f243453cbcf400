#include "sources/pprof/document.h"

namespace hotlens::pprof {

void take_numbers(protozero::pbf_reader& reader, std::vector<uint64_t>& numbers) {
  if (reader.wire_type() == protozero::pbf_wire_type::varint && numbers.size() <= deepest_stack) {
    numbers.push_back(reader.get_uint64());
  } else if (is_nested(reader)) {
    const Message packed = take_message(reader);
    const char* const end = packed.data() + packed.size();
    for (const char* next = packed.data(); next != end && numbers.size() <= deepest_stack;) {
      numbers.push_back(protozero::decode_varint(&next, end));
    }
  } else {
    reader.skip();
  }
}

bool Table::add(Message message) {
  const uint64_t id = Numbers<LocationField>(message)[LocationField::id];
  if (index_of(id)) {
    return false;
  }

  if (id == messages_.size() + 1 && numbered_in_order_ == messages_.size()) {
    ++numbered_in_order_;
  } else {
    other_ids_.emplace(id, messages_.size());
  }
  messages_.push_back(message);
  return true;
}

Document::Document(std::string name, std::string_view content)
    : numbers(content), name_(std::move(name)), text_budget_(content.size()) {
  for (protozero::pbf_reader reader(content.data(), content.size()); reader.next();) {
    const auto field = static_cast<ProfileField>(reader.tag());

    if (field == ProfileField::comment) {
      take_numbers(reader, comments);
    } else if (is_nested(reader)) {
      add_nested(field, take_message(reader));
    } else {
      reader.skip();
    }
  }
}

void Document::add_nested(ProfileField field, Message message) {
  const auto add_to = [&](Table& table) {
    if (!table.add(message)) {
      throw error("an id comes twice. If these are profiles joined by `cat`, give each by itself.");
    }
  };

  switch (field) {
    case ProfileField::sample_type:
      return sample_types.push_back(message);
    case ProfileField::sample:
      return samples.push_back(message);
    case ProfileField::mapping:
      return add_to(mappings);
    case ProfileField::location:
      return add_to(locations);
    case ProfileField::function:
      return add_to(functions);
    case ProfileField::string_table:
      if (strings_.empty() && !message.empty()) {
        throw error("damaged: its first string is not empty");
      }
      return strings_.push_back(message);
    default:
      return;
  }
}

std::string_view Document::text(uint64_t index) const {
  if (index >= strings_.size()) {
    throw error(fmt::format("cut short or damaged: it refers to string {}, but has only {}", index,
                            strings_.size()));
  }
  spend(strings_[index].size());
  return strings_[index];
}

void Document::spend(uint64_t bytes) const {
  if (!text_budget_.spend(bytes)) {
    throw error(TextBudget::describe_excess());
  }
}

}  // namespace hotlens::pprof
