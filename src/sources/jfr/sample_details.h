// Turns what a sample says about its object, lock or socket into labels.
#pragma once

#include "sources/jfr/chunk_facts.h"

namespace hotlens::jfr {

class DetailLabels {
 public:
  DetailLabels(const Chunk& chunk, const Type& type);

  // `list` is the one that the sample is an item of, if the chunk describes it.
  LabelSetId add_to(LabelSetId set, const Record& sample, const HeldList* list, LabelTable& table);

 private:
  LabelId class_label(const Record& sample, LabelTable& table);
  std::string peer_of(const Record& sample) const;
  LabelSetId add_age(LabelSetId set, const Record& sample, const HeldList* list,
                     LabelTable& table) const;

  const Chunk* chunk_;
  Slot class_;
  Slot old_object_;
  Slot function_;
  Slot peer_;
  Slot collections_;
  Slot allocation_time_;
  HashMap<uint64_t, LabelId> classes_;
};

}  // namespace hotlens::jfr
