// The labels of a chunk's samples: our agent's, and the span ids and attributes of other profilers.
#pragma once

#include "model/labels.h"
#include "sources/jfr/chunk.h"

namespace hotlens::jfr {

// DataDog names the endpoint of a request once, when its root span has ended. That may be in
// another chunk than its samples. Both texts are label values.
using Endpoints = HashMap<std::string, std::string>;

struct ChunkLabels {
  LabelTable table;
  Endpoints endpoints;
};

// The fields of a sample type that hold labels.
struct LabelFields {
  explicit LabelFields(const Type& type);

  std::vector<Slot> attributes;
  Slot span = 0;
  Slot root_span = 0;
  bool has_decimal_ids = false;
};

class LabelReader {
 public:
  LabelReader(const Chunk& chunk, ChunkLabels& labels);

  // Call for each event that is no sample, in the order of the file.
  void visit(uint64_t type_id, Cursor& cursor);

  LabelSetId labels_of(const Record& sample, const LabelFields& fields);

 private:
  void read_announcement(Cursor& cursor);
  void read_endpoint(Cursor& cursor);
  LabelSetId own_set(uint64_t key, unsigned depth);
  LabelId attribute(const Record& sample, Slot slot);

  const Chunk& chunk_;
  ChunkLabels& labels_;
  const Type& set_type_;
  Record announcement_;
  Record endpoint_;

  LabelSetId announced_ = no_labels;
  HashMap<uint64_t, LabelSetId> own_sets_;
  HashMap<const void*, HashMap<uint64_t, LabelId>> attributes_by_field_;
};

// Adds the chunk's sets to `target`, on top of `base`. The result goes by the chunk's LabelSetId.
std::vector<LabelSetId> merge_labels(const LabelTable& chunk, const Endpoints& endpoints,
                                     LabelSetId base, LabelTable& target);

}  // namespace hotlens::jfr
