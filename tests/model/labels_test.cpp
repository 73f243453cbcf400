#include "model/labels.h"

#include <gmock/gmock.h>

namespace hotlens {
namespace {

using testing::ElementsAre;

std::vector<std::string> spell(const LabelTable& table, LabelSetId set) {
  std::vector<std::string> pairs;
  for (const LabelId label : table.labels_of(set)) {
    pairs.push_back(table[label].key + "=" + table[label].value);
  }
  return pairs;
}

TEST(Labels, ALaterValueHidesAnEarlierOne) {
  LabelTable table;
  const LabelSetId outer = table.with(table.with(no_labels, "user", "ann"), "endpoint", "/a");
  const LabelSetId inner = table.with(outer, "user", "bob");

  EXPECT_THAT(spell(table, outer), ElementsAre("endpoint=/a", "user=ann"));
  EXPECT_THAT(spell(table, inner), ElementsAre("endpoint=/a", "user=bob"));
  EXPECT_EQ(table[table.find_in_each_set("user")[inner]].value, "bob");
  EXPECT_EQ(table.find_in_each_set("user")[no_labels], absent_label);
}

TEST(Labels, AdoptedSetsStandOnTheirBase) {
  LabelTable other;
  const LabelSetId set = other.with(no_labels, "endpoint", "/a");

  LabelTable table;
  const std::vector<LabelSetId> adopted = table.adopt(other, table.with(no_labels, "host", "h"));

  EXPECT_THAT(spell(table, adopted[no_labels]), ElementsAre("host=h"));
  EXPECT_THAT(spell(table, adopted[set]), ElementsAre("endpoint=/a", "host=h"));
}

}  // namespace
}  // namespace hotlens
