// Virtual machines have no hardware counters, so these tests stand a model in for the kernel. It
// refuses as perf_event_open(2) says.
#include "record/events/event_plan.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "core/perf/event_names.h"
#include "record/events/event_opening.h"

namespace hotlens::record {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct Kernel {
  bool has_counters = true;
  unsigned best_precision = 2;
  bool allows_kernel = true;
  bool is_old = false;

  int operator()(const perf_event_attr& attribute) const {
    if (is_old && (attribute.build_id || (attribute.read_format & PERF_FORMAT_LOST) != 0)) {
      return EINVAL;
    }
    if (!allows_kernel && (!attribute.exclude_kernel || !attribute.exclude_callchain_kernel)) {
      return EACCES;
    }
    if (attribute.type != PERF_TYPE_SOFTWARE && !has_counters) {
      return ENOENT;
    }
    return attribute.precise_ip > best_precision ? EOPNOTSUPP : 0;
  }
};

EventSpec default_on(const Kernel& kernel) {
  return plan_events({}, kernel).events.front();
}

TEST(EventPlan, TheDefaultIsCyclesAtTheBestPrecision) {
  const EventSpec event = default_on({});

  EXPECT_EQ(event.name, "cycles:pp");
  EXPECT_EQ(event.attribute.type, PERF_TYPE_HARDWARE);
  EXPECT_EQ(event.attribute.precise_ip, 2U);
  EXPECT_EQ(default_on({.best_precision = 0}).name, "cycles");
}

TEST(EventPlan, TheDefaultFollowsWhatIsThereAndAllowed) {
  EXPECT_EQ(default_on({.has_counters = false}).name, "cpu-clock");
  EXPECT_EQ(default_on({.allows_kernel = false}).name, "cycles:ppu");
  EXPECT_EQ(default_on({.has_counters = false, .allows_kernel = false}).name, "cpu-clock:u");
}

TEST(EventPlan, AnOldKernelIsAskedForLess) {
  const EventPlan plan = plan_events({}, Kernel{.allows_kernel = false, .is_old = true});

  EXPECT_EQ(plan.events.front().name, "cycles:ppu");
  EXPECT_EQ(plan.events.front().attribute.read_format, 0U);
  EXPECT_EQ(plan.tracking.build_id, 0U);
}

TEST(EventPlan, WhatTheUserSpeltOutIsNotGivenUp) {
  EXPECT_THAT([] { plan_events({{"cycles:ppp"}}, Kernel{}); },
              ThrowsMessage<Error>(HasSubstr("precision")));
  EXPECT_THAT([] { plan_events({{"cycles"}}, Kernel{.has_counters = false}); },
              ThrowsMessage<Error>(HasSubstr("no counter")));
  EXPECT_THROW(plan_events({{"cycles:k"}}, Kernel{.allows_kernel = false}), Error);
}

TEST(EventPlan, OffCpuTakesAClockAndSamplesSwitchesWhereItMay) {
  const EventPlan plan = plan_events({.wants_off_cpu = true}, Kernel{});
  ASSERT_EQ(plan.events.size(), 2U);
  EXPECT_EQ(plan.events[0].name, "cpu-clock");
  EXPECT_EQ(plan.events[0].attribute.context_switch, 1U);
  EXPECT_EQ(plan.events[1].attribute.sample_period, 1U);

  EXPECT_FALSE(
      plan_events({.wants_off_cpu = true}, Kernel{.allows_kernel = false}).has_switch_stacks);
}

TEST(EventSpec, NamesGiveTheNumbersOfTheManual) {
  const auto specs =
      parse_events("cpu-cycles,branch-misses,LLC-load-misses,dTLB-stores,r1a8:u", {});
  std::vector<std::pair<uint32_t, uint64_t>> numbers;
  numbers.reserve(specs.size());
  for (const EventSpec& spec : specs) {
    numbers.emplace_back(spec.attribute.type, spec.attribute.config);
  }

  const decltype(numbers) expected = {{0, 0}, {0, 5}, {3, 0x10002}, {3, 0x103}, {4, 0x1a8}};
  EXPECT_EQ(numbers, expected);
  EXPECT_EQ(specs.back().attribute.exclude_kernel, 1U);
}

TEST(EventSpec, EveryNameLeadsBackToItself) {
  for (const EventSpec& spec : named_events()) {
    EXPECT_EQ(perf::event_name(parse_events(spec.name, {}).front().attribute), spec.name);
  }
}

TEST(EventSpec, AClockTakesTheFrequencyBesideAPeriod) {
  const auto specs = parse_events("cpu-clock,faults,cycles/freq=7,name=slow/", {500, 20});

  EXPECT_EQ(specs[0].attribute.sample_freq, 500U);
  EXPECT_EQ(specs[1].attribute.freq, 0U);
  EXPECT_EQ(specs[1].attribute.sample_period, 20U);
  EXPECT_EQ(specs[2].attribute.sample_freq, 7U);
  EXPECT_EQ(specs[2].name, "slow");
}

TEST(EventOpening, AHybridCpuGetsTheUnitOfItsCore) {
  const std::string devices = testing::TempDir() + "devices-" + std::to_string(getpid());
  std::filesystem::create_directories(devices + "/cpu_atom");
  std::ofstream(devices + "/cpu_atom/cpus") << "4-7,12\n";
  std::ofstream(devices + "/cpu_atom/type") << "10\n";

  const auto on_cpu = [&](uint32_t type, int cpu) {
    perf_event_attr attribute = {.type = type, .config = 1};
    choose_counter_unit(attribute, cpu, devices);
    return std::pair<uint32_t, uint64_t>(attribute.type, attribute.config);
  };
  EXPECT_EQ(on_cpu(PERF_TYPE_HARDWARE, 12).second, 0xa00000001U);
  EXPECT_EQ(on_cpu(PERF_TYPE_HARDWARE, 8).second, 1U);
  EXPECT_EQ(on_cpu(PERF_TYPE_RAW, 5).first, 10U);
  std::filesystem::remove_all(devices);
}

}  // namespace
}  // namespace hotlens::record
