#include "exchange/speedscope.h"

#include "exchange/frame_stacks.h"
#include "exchange/json_text.h"
#include "exchange/thread_samples.h"

namespace hotlens {
namespace {

// A stack of functions, as a node of the writer's tree.
struct Slice {
  PrefixTree::Node stack = 0;
  uint64_t weight = 0;
};

class SpeedscopeWriter {
 public:
  SpeedscopeWriter(const Selection& selection, Output& output)
      : selection_(selection),
        profile_(selection.profile()),
        output_(output),
        frames_(selection),
        stack_of_node_(frames_.size()),
        numbers_(frames_.rows().size()) {
    for (FrameStacks::Node node = 0; node < frames_.size(); ++node) {
      stack_of_node_[node] = frames_.is_root(node)
                                 ? node
                                 : stacks_.child(stack_of_node_[frames_.parent(node)],
                                                 frames_.sites()[frames_.site_of(node)].row);
    }
  }

  void run(bool has_full_names) {
    output_.print(
        R"({{"$schema":"https://www.speedscope.app/file-format-schema.json","exporter":"hotlens",)"
        R"("name":{},"activeProfileIndex":0,"profiles":[)",
        json_string(profile_.metadata.file_name));

    for (size_t measure = 0; measure < selection_.measures().size(); ++measure) {
      write_measure(measure);
    }

    output_.write(R"(],"shared":{)");
    const auto describe = [&](size_t frame) {
      return describe_frame(used_rows_[frame], has_full_names);
    };
    write_json_array("frames", used_rows_.size(), describe, output_);
    output_.write("}}\n");
  }

 private:
  PrefixTree::Node stack_of(StackId stack) const { return stack_of_node_[frames_.node_of(stack)]; }

  void write_measure(size_t index) {
    const Measure& measure = selection_.measures()[index];
    const std::vector<ThreadSamples> threads = samples_by_thread(selection_, index);

    if (threads.size() > 1) {
      write_profile(measure, "all threads", sum_by_stack(index));
    }
    for (const ThreadSamples& samples : threads) {
      const Thread& thread = profile_.threads[samples.thread];
      const std::string name = thread.name.empty() && thread.tid < 0 ? "all threads" : thread.name;
      write_profile(measure, thread.tid < 0 ? name : fmt::format("{} ({})", name, thread.tid),
                    in_time_order(samples));
    }
  }

  std::vector<Slice> sum_by_stack(size_t measure) const {
    std::vector<uint64_t> weights(stacks_.size());
    selection_.for_each_stack([&](StackId stack, size_t own_measure, Cost cost) {
      weights[stack_of(stack)] += own_measure == measure ? cost.weight : 0;
    });

    std::vector<Slice> slices;
    for (PrefixTree::Node stack = 0; stack < weights.size(); ++stack) {
      if (weights[stack] != 0) {
        slices.push_back({stack, weights[stack]});
      }
    }
    return slices;
  }

  std::vector<Slice> in_time_order(const ThreadSamples& samples) const {
    std::vector<Slice> slices;

    for (const uint32_t row : samples.rows) {
      const PrefixTree::Node stack = stack_of(profile_.samples.stack[row]);
      if (slices.empty() || slices.back().stack != stack) {
        slices.push_back({stack});
      }
      slices.back().weight += profile_.samples.weight[row];
    }
    return slices;
  }

  void write_profile(const Measure& measure, std::string_view threads,
                     const std::vector<Slice>& slices) {
    uint64_t total = 0;
    for (const Slice& slice : slices) {
      total += slice.weight;
    }

    output_.print(R"({}{{"type":"sampled","name":{},"unit":"{}","startValue":0,"endValue":{},)",
                  std::exchange(separator_, ",\n"),
                  json_string(fmt::format("{}: {}", measure.name, threads)),
                  measure.unit == Unit::count ? "none" : unit_name(measure.unit), total);
    write_json_array(
        "samples", slices.size(), [&](size_t index) { return list_frames(slices[index].stack); },
        output_);
    output_.write(",");
    write_json_array(
        "weights", slices.size(), [&](size_t index) { return slices[index].weight; }, output_);
    output_.write("}");
  }

  // From the root on. Valid until the next call.
  std::string_view list_frames(PrefixTree::Node leaf) {
    rows_.clear();
    PrefixTree::Node node = leaf;
    for (; !stacks_.is_root(node); node = stacks_.parent(node)) {
      rows_.push_back(stacks_.key(node));
    }
    if (FrameStacks::shows_root(node, leaf)) {
      rows_.push_back(node);
    }

    list_ = "[";
    for (size_t depth = rows_.size(); depth-- > 0;) {
      std::string& number = numbers_[rows_[depth]];
      if (number.empty()) {
        number = std::to_string(used_rows_.size()) + ',';
        used_rows_.push_back(rows_[depth]);
      }
      list_ += number;
    }
    list_.back() = ']';
    return list_;
  }

  // speedscope gives neighbouring colours to the frames of one file. Modules serve that better.
  std::string describe_frame(Key row, bool has_full_names) const {
    const Label& label = frames_.rows()[row];
    const std::string name = json_string(exported_name(selection_, label, has_full_names));

    return label.code ? fmt::format(R"({{"name":{},"file":{}}})", name,
                                    json_string(profile_.codes[*label.code].name()))
                      : fmt::format(R"({{"name":{}}})", name);
  }

  const Selection& selection_;
  const Profile& profile_;
  Output& output_;
  std::string_view separator_;

  FrameStacks frames_;
  PrefixTree stacks_{stack_end_count};  // Its keys are rows.
  std::vector<PrefixTree::Node> stack_of_node_;

  std::vector<std::string> numbers_;  // By row: its index among the frames, and a comma.
  std::vector<Key> used_rows_;
  std::vector<Key> rows_;
  std::string list_;
};

}  // namespace

void write_speedscope(const Selection& selection, bool has_full_names, Output& output) {
  SpeedscopeWriter(selection, output).run(has_full_names);
}

}  // namespace hotlens
