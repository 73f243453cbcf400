#include "agent/output/label_events.h"

#include "agent/labels/label_keys.h"
#include "agent/labels/label_set.h"
#include "agent/output/metadata.h"

namespace hotlens::agent {

void LabelEvents::announce(const Sample& sample, jfr::Encoder& events) {
  if (std::exchange(announced_, sample.labels) == sample.labels) {
    return;
  }

  body_.clear();
  put_type(body_, JfrType::labels);
  body_.put_long(sample.time_ns);
  body_.put_long(sample.thread);
  body_.put_long(sample.labels);
  events.put_event(body_);
}

void put_label(jfr::Encoder& out, Bytes entry) {
  const StoredLabel label = StoredLabel::decode(entry);
  const std::u16string text = name_of_label_key(label.key) + u'=' + label.value;

  out.put_byte(static_cast<uint8_t>(jfr::StringEncoding::char_array));
  out.put_long(text.size());
  for (const char16_t unit : text) {
    out.put_long(unit);
  }
}

}  // namespace hotlens::agent
