#include "agent/output/label_events.h"

#include "agent/labels/label_keys.h"
#include "agent/labels/label_set.h"
#include "agent/output/metadata.h"
#include "agent/storage/entries.h"

namespace hotlens::agent {

void LabelEvents::announce(const Sample& sample, jfr::Encoder& events) {
  if (std::exchange(announced_, sample.labels) == sample.labels) {
    return;
  }

  const auto labels = array_in<EntryId>(sample.labels != 0 ? (*entries_)[sample.labels] : Bytes());
  body_.clear();
  put_type(body_, JfrType::labels);
  body_.put_long(sample.time_ns);
  body_.put_long(sample.thread);
  body_.put_long(labels.size());

  for (const EntryId label : labels) {
    body_.put_long(label);
  }
  events.put_event(body_);
}

void put_label(jfr::Encoder& out, Bytes entry) {
  const StoredLabel label = StoredLabel::decode(entry);
  out.put_string(name_of_label_key(label.key));

  out.put_byte(static_cast<uint8_t>(jfr::StringEncoding::char_array));
  out.put_long(label.value.size());
  for (const char16_t unit : label.value) {
    out.put_long(unit);
  }
}

}  // namespace hotlens::agent
