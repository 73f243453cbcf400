#include "sources/pprof/sample_labels.h"

namespace hotlens::pprof {

void SampleLabels::apply(std::span<const Message> labels, Sample& sample) {
  PrefixTree::Node list = 0;
  for (const Message message : labels) {
    const auto [found, is_new] = indexes_.try_emplace(message, known_.size());
    if (is_new) {
      known_.push_back(read(message));
    }
    list = lists_.child(list, found->second);
  }

  meanings_.resize(lists_.size());
  std::optional<Meaning>& meaning = meanings_[list];
  if (!meaning) {
    meaning = interpret(labels);
  }

  sample.thread = meaning->thread;
  sample.cpu = meaning->cpu;
  sample.labels = meaning->labels;
}

SampleLabels::Label SampleLabels::read(Message message) {
  const Numbers<LabelField> fields(message);
  const std::string_view key = document_.text(fields[LabelField::key]);

  // An empty text cannot be told from the number zero. pprof drops both unless they have a unit.
  const bool is_number = fields[LabelField::text] == 0 &&
                         (fields[LabelField::number] != 0 || fields[LabelField::unit] != 0);
  if (!is_number) {
    const std::string_view text = document_.text(fields[LabelField::text]);
    const Role role = key == process_label  ? Role::process
                      : key == thread_label ? Role::thread
                                            : Role::other;
    return {.role = role, .key = key, .text = text};
  }

  const auto number = static_cast<int64_t>(fields[LabelField::number]);
  for (const auto& [name, role] : {std::pair(pid_label, Role::pid), std::pair(tid_label, Role::tid),
                                   std::pair(cpu_label, Role::cpu)}) {
    if (key == name && std::in_range<int32_t>(number)) {
      return {role, static_cast<int32_t>(number)};
    }
  }

  const std::string_view unit = document_.text(fields[LabelField::unit]);
  const bool shows_unit = !unit.empty() && unit != key;
  return {.id = labels_.intern(
              key, shows_unit ? fmt::format("{} {}", number, unit) : std::to_string(number))};
}

SampleLabels::Meaning SampleLabels::interpret(std::span<const Message> labels) {
  Meaning meaning;
  TaskNames task;

  for (const Message message : labels) {
    Label& label = known_[indexes_.at(message)];

    if (label.role == Role::pid || label.role == Role::tid) {
      (label.role == Role::pid ? task.pid : task.tid) = label.number;
    } else if (label.role == Role::cpu) {
      meaning.cpu = label.number;
    } else if (label.role == Role::process && task.process.empty()) {
      task.process = label.text;
    } else if (label.role == Role::thread && task.thread.empty()) {
      task.thread = label.text;
    } else {
      label.id = label.id ? label.id : labels_.intern(label.key, label.text);
      meaning.labels = labels_.with(meaning.labels, *label.id);
    }
  }

  // Each new thread copies its names.
  document_.spend(task.process.size() + task.thread.size());
  meaning.thread = tasks_.thread_of(task);
  return meaning;
}

}  // namespace hotlens::pprof
