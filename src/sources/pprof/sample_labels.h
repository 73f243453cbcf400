// Sorts the labels of pprof's samples into thread, CPU and the user's own.
#pragma once

#include <span>

#include "sources/pprof/document.h"
#include "sources/task_table.h"

namespace hotlens::pprof {

class SampleLabels {
 public:
  SampleLabels(const Document& document, Profile& profile)
      : document_(document), labels_(profile.labels), tasks_(profile) {}

  // Sets the sample's thread, CPU and labels.
  void apply(std::span<const Message> labels, Sample& sample);

 private:
  enum class Role : uint8_t { pid, tid, cpu, process, thread, other };

  struct Label {
    Role role = Role::other;
    int32_t number = 0;
    std::string_view key;
    std::string_view text;
    std::optional<LabelId> id;
  };

  struct Meaning {
    ThreadId thread = 0;
    int32_t cpu = -1;
    LabelSetId labels = no_labels;
  };

  Label read(Message message);
  Meaning interpret(std::span<const Message> labels);

  const Document& document_;
  LabelTable& labels_;
  TaskTable tasks_;

  // Each distinct label, and each distinct list of them, is decoded once.
  HashMap<Message, uint32_t> indexes_;
  std::vector<Label> known_;
  PrefixTree lists_{1};
  std::vector<std::optional<Meaning>> meanings_;
};

}  // namespace hotlens::pprof
