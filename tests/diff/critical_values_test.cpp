#include "analysis/diff/critical_values.h"

#include <gtest/gtest.h>

namespace hotlens::diff {
namespace {

TEST(CriticalValues, AgreeWithTheTables) {
  EXPECT_NEAR(critical_normal(0.05), 1.960, 0.001);
  EXPECT_NEAR(critical_normal(0.0001), 3.891, 0.001);

  EXPECT_NEAR(critical_student(0.01, 1), 63.66, 0.01);
  EXPECT_NEAR(critical_student(0.01, 2), 9.925, 0.001);
  EXPECT_NEAR(critical_student(0.01, 3), 5.841, 0.2);
  EXPECT_NEAR(critical_student(0.01, 4), 4.604, 0.1);
  EXPECT_NEAR(critical_student(0.001, 10), 4.587, 0.03);
  EXPECT_NEAR(critical_student(0.01, 1000), 2.581, 0.002);
}

}  // namespace
}  // namespace hotlens::diff
