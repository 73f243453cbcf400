#include "sources/jfr/chunk_labels.h"

#include <fmt/core.h>

#include "support/text.h"

namespace hotlens::jfr {
namespace {

constexpr std::string_view root_span_key = "local_root_span_id";
constexpr unsigned most_labels = 1000;

bool is_event_of(const Record& record, uint64_t type_id) {
  return record.type().id == type_id && !record.type().fields.empty();
}

}  // namespace

LabelFields::LabelFields(const Type& type)
    : span(type.slot("spanId")),
      root_span(type.slot("localRootSpanId")),
      has_decimal_ids(type.name.starts_with("datadog.")) {
  for (const Field& field : type.fields) {
    if (field.is_key && field.type->name == "profiler.types.AttributeValue") {
      attributes.push_back(type.slot(field.name));
    }
  }
}

LabelReader::LabelReader(const Chunk& chunk, ChunkLabels& labels)
    : chunk_(chunk),
      labels_(labels),
      set_type_(chunk.schema().named("hotlens.types.LabelSet")),
      announcement_(chunk.schema().named("hotlens.Labels")),
      endpoint_(chunk.schema().named("datadog.Endpoint")) {}

void LabelReader::visit(uint64_t type_id, Cursor& cursor) {
  if (is_event_of(announcement_, type_id)) {
    read_announcement(cursor);
  } else if (is_event_of(endpoint_, type_id)) {
    read_endpoint(cursor);
  }
}

void LabelReader::read_announcement(Cursor& cursor) {
  announcement_.read(cursor);
  announced_ = own_set(announcement_.get("labels"), 0);
}

void LabelReader::read_endpoint(Cursor& cursor) {
  endpoint_.read(cursor);

  if (std::string name = chunk_.text(endpoint_, "endpoint"); !name.empty()) {
    labels_.endpoints[std::to_string(endpoint_.get("localRootSpanId"))] = std::move(name);
  }
}

// A set is a list: one label, and the key of the rest.
LabelSetId LabelReader::own_set(uint64_t key, unsigned depth) {
  if (const auto known = own_sets_.find(key); known != own_sets_.end()) {
    return known->second;
  }
  if (depth > most_labels) {
    throw Damage("a list of labels has no end");
  }

  const std::optional<Record> set = chunk_.constant(set_type_, key);
  if (!set) {
    return no_labels;
  }

  const LabelSetId rest = own_set(set->get("rest"), depth + 1);
  const std::string text = chunk_.text(*set, "label");
  std::string_view value = text;
  const std::string_view name = take_until(value, '=');
  return own_sets_[key] = labels_.table.with(rest, name, value);
}

LabelId LabelReader::attribute(const Record& sample, Slot slot) {
  const Field* field = sample.type().field(slot);
  const auto [found, is_new] = attributes_by_field_[field].try_emplace(sample[slot], absent_label);
  if (!is_new) {
    return found->second;
  }

  if (const std::string value = chunk_.text(sample, field->name); !value.empty()) {
    found.value() = labels_.table.intern(field->name, value);
  }
  return found->second;
}

LabelSetId LabelReader::labels_of(const Record& sample, const LabelFields& fields) {
  LabelTable& table = labels_.table;
  LabelSetId set = announced_;

  for (const Slot slot : fields.attributes) {
    if (const LabelId label = attribute(sample, slot); label != absent_label) {
      set = table.with(set, label);
    }
  }

  // Ids are spelt as the tracer's own pages show them.
  if (const uint64_t id = sample[fields.root_span]; id != 0) {
    set = table.with(set, root_span_key, std::to_string(id));
  }
  if (const uint64_t id = sample[fields.span]; id != 0) {
    set = table.with(set, "span_id",
                     fields.has_decimal_ids ? std::to_string(id) : fmt::format("{:016x}", id));
  }
  return set;
}

std::vector<LabelSetId> merge_labels(const LabelTable& chunk, const Endpoints& endpoints,
                                     LabelSetId base, LabelTable& target) {
  std::vector<LabelSetId> sets = target.adopt(chunk, base);
  if (endpoints.empty()) {
    return sets;
  }

  const std::vector<LabelId> root_spans = chunk.find_in_each_set(root_span_key);
  const std::vector<LabelId> stated = chunk.find_in_each_set("endpoint");

  for (LabelSetId set = 0; set < sets.size(); ++set) {
    if (root_spans[set] == absent_label || stated[set] != absent_label) {
      continue;
    }
    if (const auto found = endpoints.find(chunk[root_spans[set]].value); found != endpoints.end()) {
      sets[set] = target.with(sets[set], "endpoint", found->second);
    }
  }
  return sets;
}

}  // namespace hotlens::jfr
