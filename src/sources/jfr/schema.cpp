#include "sources/jfr/schema.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.h"

namespace hotlens::jfr {
namespace {

// Real metadata and real values nest four or five deep.
constexpr unsigned deepest_nesting = 16;

// The metadata is a tree of elements, like XML. These are the attributes that matter.
struct Element {
  std::string_view tag;
  std::string_view name;
  uint64_t id = 0;  // Of a class, or of a field's class.
  bool is_key = false;
  bool is_array = false;
};

class ElementReader {
 public:
  ElementReader(Cursor& cursor, const std::vector<std::string>& strings)
      : cursor_(cursor), strings_(strings) {}

  // Appends the classes, each followed by its fields.
  void read_tree(std::vector<Element>& elements, unsigned depth = 0) {
    if (depth > deepest_nesting) {
      throw Damage("its metadata nests too deeply");
    }

    const Element element = read_element();
    if (element.tag == "class" || (element.tag == "field" && !elements.empty())) {
      elements.push_back(element);
    }
    for (uint64_t left = cursor_.read_count(); left > 0; --left) {
      read_tree(elements, depth + 1);
    }
  }

 private:
  std::string_view read_word() {
    const uint64_t index = cursor_.read_integer();
    if (index >= strings_.size()) {
      throw Damage("its metadata refers to a string that it lacks");
    }
    return strings_[index];
  }

  Element read_element() {
    Element element = {read_word()};

    for (uint64_t left = cursor_.read_count(); left > 0; --left) {
      const std::string_view key = read_word();
      const std::string_view value = read_word();

      if (key == "name") {
        element.name = value;
      } else if (key == "id" || key == "class") {
        element.id = parse_integer<int64_t>(value).value_or(-1);
      } else if (key == "constantPool") {
        element.is_key = value == "true";
      } else if (key == "dimension") {
        element.is_array = value != "0";
      }
    }
    return element;
  }

  Cursor& cursor_;
  const std::vector<std::string>& strings_;
};

Encoding encoding_of(std::string_view type_name) {
  static constexpr std::pair<std::string_view, Encoding> primitives[] = {
      {"long", Encoding::integer},
      {"int", Encoding::integer},
      {"short", Encoding::integer},
      {"char", Encoding::integer},
      {"byte", Encoding::byte},
      {"boolean", Encoding::byte},
      {"float", Encoding::float32},
      {"double", Encoding::float64},
      {"java.lang.String", Encoding::string}};

  for (const auto& [name, encoding] : primitives) {
    if (name == type_name) {
      return encoding;
    }
  }
  return Encoding::structure;
}

void add_field(Type& owner, const Element& element, const Type* type) {
  if (type == nullptr) {
    throw Damage(fmt::format("the type of {}.{} is not declared", owner.name, element.name));
  }

  const Encoding encoding = element.is_key ? Encoding::integer : type->encoding;
  const bool is_integer = encoding == Encoding::integer && !element.is_array;
  owner.has_only_integers = is_integer && (owner.has_only_integers || owner.fields.empty());
  owner.fields.push_back({element.name, type, encoding, element.is_key, element.is_array});
}

void skip_field(Cursor& cursor, const Field& field, unsigned depth) {
  const uint64_t count = field.is_array ? cursor.read_count() : 1;

  if (field.encoding == Encoding::integer) {
    cursor.skip_integers(count);
  } else if (field.encoding == Encoding::structure && field.type->has_only_integers) {
    cursor.skip_integers(count * field.type->fields.size());
  } else {
    for (uint64_t index = 0; index < count; ++index) {
      skip_value(cursor, *field.type, depth + 1);
    }
  }
}

void skip_structure(Cursor& cursor, const Type& type, unsigned depth) {
  // Values that take no bytes could keep a reader busy for ever.
  if (depth > deepest_nesting || (depth > 0 && type.fields.empty())) {
    throw Damage(fmt::format("the type {} is empty or contains itself", type.name));
  }

  for (const Field& field : type.fields) {
    skip_field(cursor, field, depth);
  }
}

uint64_t read_field(Cursor& cursor, const Field& field) {
  switch (field.is_array ? Encoding::structure : field.encoding) {
    case Encoding::integer:
      return cursor.read_integer();
    case Encoding::byte:
      return cursor.read_byte();
    case Encoding::float32:
      return cursor.read_big_endian<uint32_t>();
    case Encoding::float64:
      return cursor.read_big_endian<uint64_t>();
    default:
      const uint64_t position = cursor.position();
      skip_field(cursor, field, 0);
      return position;
  }
}

}  // namespace

Slot Type::slot(std::string_view field_name) const {
  const auto found = std::ranges::find(fields, field_name, &Field::name);
  return found != fields.end() ? found - fields.begin() + 1 : 0;
}

Schema::Schema(Cursor cursor) {
  cursor.skip_integers(3);  // Its time, duration and id.
  for (uint64_t left = cursor.read_count(); left > 0; --left) {
    strings_.push_back(cursor.read_string().text);
  }

  std::vector<Element> elements;
  ElementReader(cursor, strings_).read_tree(elements);

  for (const Element& element : elements) {
    if (element.tag == "class") {
      types_.push_back({element.id, element.name, encoding_of(element.name)});
    }
  }
  for (const Type& type : types_) {
    by_id_[type.id] = &type;
  }

  size_t classes = 0;
  for (const Element& element : elements) {
    if (element.tag == "class") {
      ++classes;
    } else {
      add_field(types_[classes - 1], element, find(element.id));
    }
  }
}

const Type* Schema::find(uint64_t id) const {
  const auto found = by_id_.find(id);
  return found != by_id_.end() ? found->second : nullptr;
}

const Type& Schema::named(std::string_view name) const {
  static const Type absent;

  const auto found = std::ranges::find(types_, name, &Type::name);
  return found != types_.end() ? *found : absent;
}

void skip_value(Cursor& cursor, const Type& type, unsigned depth) {
  if (type.encoding == Encoding::structure) {
    skip_structure(cursor, type, depth);
  } else if (type.encoding == Encoding::string) {
    cursor.skip_string();
  } else {
    read_field(cursor, {.encoding = type.encoding});
  }
}

void Record::read_fields(Cursor& cursor, size_t count) {
  for (size_t index = 0; index < count; ++index) {
    values_[index + 1] = read_field(cursor, type_->fields[index]);
  }
}

double Record::number(Slot slot) const {
  const Encoding encoding = slot != 0 ? type_->field(slot)->encoding : Encoding::integer;

  if (encoding == Encoding::float32) {
    return std::bit_cast<float>(static_cast<uint32_t>(values_[slot]));
  }
  return encoding == Encoding::float64 ? std::bit_cast<double>(values_[slot])
                                       : static_cast<double>(static_cast<int64_t>(values_[slot]));
}

}  // namespace hotlens::jfr
