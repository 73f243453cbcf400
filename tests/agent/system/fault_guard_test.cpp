#include "agent/system/fault_guard.h"

#include <gtest/gtest.h>

#include <csignal>

namespace hotlens::agent {
namespace {

volatile uint64_t unmapped = 0x10000;

TEST(FaultGuardTest, SurvivesOneFaultAfterAnother) {
  install_fault_guard();
  EXPECT_FALSE(run_guarded([] { peek(unmapped); }));
  EXPECT_FALSE(run_guarded([] { peek(unmapped); }));
  EXPECT_TRUE(run_guarded([] {}));
}

TEST(FaultGuardTest, KeepsTheOuterGuardAfterAnInnerOne) {
  install_fault_guard();
  bool has_gone_on = false;

  EXPECT_FALSE(run_guarded([&] {
    has_gone_on = !run_guarded([] { peek(unmapped); });
    peek(unmapped);
  }));
  EXPECT_TRUE(has_gone_on);
}

TEST(FaultGuardDeathTest, LeavesOtherFaultsFatal) {
  install_fault_guard();
  EXPECT_DEATH(peek(unmapped), "");
}

}  // namespace
}  // namespace hotlens::agent
