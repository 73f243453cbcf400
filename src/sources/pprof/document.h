// A pprof file split into its tables. Their messages are decoded when they are needed.
#pragma once

#include <array>
#include <optional>
#include <protozero/pbf_reader.hpp>
#include <string>
#include <vector>

#include "sources/limits.h"
#include "sources/pprof/schema.h"
#include "support/hash_map.h"

namespace hotlens::pprof {

// An encoded message.
using Message = std::string_view;

inline bool is_nested(const protozero::pbf_reader& reader) {
  return reader.wire_type() == protozero::pbf_wire_type::length_delimited;
}

inline Message take_message(protozero::pbf_reader& reader) {
  const protozero::data_view view = reader.get_view();
  return {view.data(), view.size()};
}

// Appends the numbers of a repeated field, which may be packed or not. It stops at one more than
// the deepest stack has.
void take_numbers(protozero::pbf_reader& reader, std::vector<uint64_t>& numbers);

// The fields of a message that are plain numbers, as most are.
template <typename Field>
class Numbers {
 public:
  explicit Numbers(Message message) {
    for (protozero::pbf_reader reader(message.data(), message.size()); reader.next();) {
      if (reader.wire_type() == protozero::pbf_wire_type::varint && reader.tag() < values_.size()) {
        const uint32_t field = reader.tag();
        values_[field] = reader.get_uint64();
      } else {
        reader.skip();
      }
    }
  }

  uint64_t operator[](Field field) const { return values_[static_cast<uint32_t>(field)]; }

 private:
  std::array<uint64_t, 16> values_ = {};
};

// Messages that others refer to by the id in their first field.
class Table {
 public:
  bool add(Message message);  // False if its id is taken.
  size_t size() const { return messages_.size(); }
  Message operator[](size_t index) const { return messages_[index]; }

  // Empty if there is no such id.
  std::optional<uint32_t> index_of(uint64_t id) const {
    if (id - 1 < numbered_in_order_) {
      return id - 1;
    }
    const auto found = other_ids_.find(id);
    return found != other_ids_.end() ? std::optional(found->second) : std::nullopt;
  }

 private:
  std::vector<Message> messages_;
  size_t numbered_in_order_ = 0;  // Most writers count from one.
  HashMap<uint64_t, uint32_t> other_ids_;
};

class Document {
 public:
  // `content` must outlive this object. Throws protozero's exceptions.
  Document(std::string name, std::string_view content);

  // Throws if there is none. Its size is spent.
  std::string_view text(uint64_t index) const;

  // Counts text that is copied. Throws if that is more than a profile of this size can mean.
  void spend(uint64_t bytes) const;

  // Throws if the table has no such id.
  uint32_t find(const Table& table, uint64_t id, std::string_view noun) const {
    const auto index = table.index_of(id);
    if (!index) {
      throw error(fmt::format("damaged: it refers to {} {}, which it lacks", noun, id));
    }
    return *index;
  }

  Error error(std::string_view cause) const { return Error("{}: pprof: {}", name_, cause); }

  Numbers<ProfileField> numbers;
  std::vector<Message> sample_types;
  std::vector<Message> samples;
  Table mappings;
  Table locations;
  Table functions;
  std::vector<uint64_t> comments;

 private:
  void add_nested(ProfileField field, Message message);

  std::string name_;
  std::vector<std::string_view> strings_;
  TextBudget text_budget_;
};

}  // namespace hotlens::pprof
