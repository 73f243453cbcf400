#include "agent/output/events.h"

#include <unistd.h>

#include <algorithm>

namespace hotlens::agent {
namespace {

std::string command_line() {
  std::string text = read_text_file("/proc/self/cmdline");
  std::ranges::replace(text, '\0', ' ');
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string host_name() {
  std::array<char, 256> name = {};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace

void EventBatch::add_mark(std::string_view mark, uint64_t time_ns) {
  if (!mark.empty()) {
    body_.clear();
    put_type(body_, JfrType::rotation);
    body_.put_long(time_ns);
    body_.put_string(mark);
    events_.put_event(body_);
  }
}

void EventBatch::add_recording(const RecordingInfo& info, uint64_t time_ns) {
  body_.clear();
  put_type(body_, JfrType::recording);
  body_.put_long(time_ns);
  body_.put_string(HOTLENS_VERSION);
  body_.put_string(info.jvm_version);
  body_.put_long(getpid());
  body_.put_string(command_line());
  body_.put_string(host_name());
  body_.put_string(info.cpu_event);
  body_.put_string(info.cpu_mechanism);
  body_.put_long(info.cpu_interval);
  body_.put_long(info.wall_interval_ns);

  for (const bool flag : {info.is_user_only, info.is_safepoint_biased, info.is_attached}) {
    body_.put_byte(flag ? 1 : 0);
  }
  body_.put_string(info.events);
  events_.put_event(body_);
}

void EventBatch::add_retirement(const Retirement& retirement, uint64_t time_ns) {
  body_.clear();
  put_type(body_, JfrType::code_retired);
  body_.put_long(time_ns);
  body_.put_long(retirement.start);
  body_.put_long(retirement.compile_id);
  events_.put_event(body_);
}

void EventBatch::begin_sample(JfrType type, const Sample& sample) {
  labels_.announce(sample, events_);

  body_.clear();
  put_type(body_, type);
  body_.put_long(sample.time_ns);
  body_.put_long(sample.thread);
  body_.put_long(sample.stack);
  body_.put_long(static_cast<uint64_t>(sample.state) + 1);
}

void EventBatch::put_wall_sample(const Sleep& sleep) {
  begin_sample(JfrType::wall_clock_sample, sleep.first);
  body_.put_long(sleep.first.weight);
  body_.put_long(sleep.last_time_ns - sleep.first.time_ns);
  events_.put_event(body_);
}

void EventBatch::add_wall_sample(const Sample& sample) {
  const auto [entry, is_new] = sleeps_.try_emplace(sample.thread, Sleep{sample, sample.time_ns});
  if (is_new) {
    return;
  }

  Sleep& sleep = entry->second;
  const bool goes_on = sample.state == ThreadState::sleeping && sleep.first.state == sample.state &&
                       sleep.first.stack == sample.stack && sleep.first.labels == sample.labels &&
                       sample.time_ns >= sleep.last_time_ns;
  if (goes_on) {
    sleep.first.weight += sample.weight;
    sleep.last_time_ns = sample.time_ns;
  } else {
    put_wall_sample(std::exchange(sleep, {sample, sample.time_ns}));
  }
}

void EventBatch::add_sample(const Sample& sample, ConstantPools& pools) {
  const StackFlaws flaws = pools.use_stack(sample.stack);
  const uint32_t weight = is_part_of_list(sample.kind) ? 0 : sample.weight;
  samples_ += weight;
  gaps_ += flaws.has_gap ? weight : 0;
  unloaded_ += flaws.has_unloaded ? weight : 0;
  ends_[static_cast<size_t>(flaws.end)] += weight;

  if (sample.kind == SampleKind::wall) {
    return add_wall_sample(sample);
  }
  if (sample.detail != 0) {
    labels_.announce(sample, events_);
    body_.clear();
    detailed_.encode(sample, pools, body_);
    return events_.put_event(body_);
  }

  const bool is_cpu = sample.kind == SampleKind::cpu;
  begin_sample(is_cpu ? JfrType::execution_sample : JfrType::perf_event_sample, sample);
  for (uint32_t copy = 0; copy < sample.weight; ++copy) {
    events_.put_event(body_);
  }
}

const jfr::Encoder& EventBatch::finish(CounterValues& counters, uint64_t time_ns) {
  for (const auto& [thread, sleep] : sleeps_) {
    put_wall_sample(sleep);
  }
  labels_.finish(time_ns, events_);

  detailed_.add_totals_to(counters);
  counters.insert({{"samples", samples_}, {"native gaps", gaps_}, {"unloaded methods", unloaded_}});
  for (size_t end = 1; end < ends_.size(); ++end) {
    counters["incomplete: " + std::string(describe(static_cast<StackEnd>(end)))] = ends_[end];
  }

  for (const auto& [name, value] : counters) {
    if (value != 0) {
      body_.clear();
      put_type(body_, JfrType::counter);
      body_.put_long(time_ns);
      body_.put_string(name);
      body_.put_long(value);
      events_.put_event(body_);
    }
  }
  return events_;
}

}  // namespace hotlens::agent
