#include <gtest/gtest.h>

#include "diff/made_up_runs.h"

namespace hotlens::diff {
namespace {

// 20,000 samples in 100 functions. f0 has 10% of them, and the last one 20%.
Program usual_program() {
  Program program = {{2000}};
  for (int rank = 1; rank <= 98; ++rank) {
    program.costs.push_back(14'000 / 3.0 / (rank + 4.6));
  }
  program.costs.push_back(4000);
  return program;
}

Comparison compare_pair(const Program& before, const Program& after, uint64_t seed = 1,
                        const ComparisonOptions& options = {}) {
  return MadeUpRuns(seed).add(Side::before, before).add(Side::after, after).compare(options);
}

Comparison compare_groups(const std::vector<Program>& before, const std::vector<Program>& after) {
  MadeUpRuns runs(1);
  for (const Program& program : before) {
    runs.add(Side::before, program);
  }
  for (const Program& program : after) {
    runs.add(Side::after, program);
  }
  return runs.compare();
}

const Change& self_of(const Comparison& comparison, std::string_view name) {
  const auto name_of = [](const Comparison::Row& row) { return row.subject.name; };
  return comparison.rows
      .at(std::ranges::find(comparison.rows, name, name_of) - comparison.rows.begin())
      .self;
}

bool has_change(const Comparison& comparison) {
  return comparison.whole.is_significant() ||
         std::ranges::any_of(comparison.rows, [](const Comparison::Row& row) {
           return row.self.is_significant() || row.total.is_significant();
         });
}

int count_false_alarms(const Program& before, const Program& after, int pairs,
                       const ComparisonOptions& options = {}) {
  int alarms = 0;
  for (int seed = 0; seed < pairs; ++seed) {
    alarms += has_change(compare_pair(before, after, seed, options)) ? 1 : 0;
  }
  return alarms;
}

// The floor would hide a wrong variance.
const ComparisonOptions without_floor = {.least_share = 0};

TEST(Comparison, RarelySeesAChangeInAnUnchangedProgram) {
  EXPECT_LE(count_false_alarms(usual_program(), usual_program(), 100, without_floor), 5);
}

TEST(Comparison, FindsTenPercentBecomingTwelve) {
  const Program before = usual_program();
  const Program after = before.times(0.88 / 0.9).with(0, 1.2 * 0.9 / 0.88);

  int found = 0;
  for (int seed = 0; seed < 40; ++seed) {
    found += self_of(compare_pair(before, after, seed), "f0").is_significant() ? 1 : 0;
  }
  EXPECT_GE(found, 37);
}

TEST(Comparison, IsNotFooledByBurstsOfSamples) {
  Program program = usual_program();
  program.burst = 20;
  EXPECT_LE(count_false_alarms(program, program, 30), 1);
}

TEST(Comparison, IsNotFooledByUnevenWeights) {
  Program program = usual_program().times(0.25);
  program.unit = Unit::bytes;
  program.weight_spread = 2;
  EXPECT_LE(count_false_alarms(program, program, 40), 1);
}

TEST(Comparison, IsNotFooledByAMuchShorterRun) {
  EXPECT_LE(count_false_alarms(usual_program(), usual_program().times(0.02), 30, without_floor), 1);
}

TEST(Comparison, SeesAChangeBesideAFunctionThatWanders) {
  Program program = usual_program();
  program.last_wander = 0.3;
  EXPECT_LE(count_false_alarms(program, program, 30), 1);

  const Comparison comparison = compare_pair(program, program.with(0, 1.25));
  EXPECT_EQ(self_of(comparison, "f0").verdict, Verdict::grew);
}

TEST(Comparison, SeesAChangeInAProgramOfPhases) {
  Program program = {{2000, 9000, 5000, 4000}};
  program.runs_in_turn = true;

  EXPECT_EQ(self_of(compare_pair(program, program.with(0, 1.3)), "f0").verdict, Verdict::grew);
  EXPECT_EQ(self_of(compare_pair(program.with(2, 0), program), "f2").verdict, Verdict::grew);
  EXPECT_FALSE(has_change(compare_pair(program, program)));
}

TEST(Comparison, GivesTheSameCostsAtAnotherRate) {
  Program faster = usual_program().times(4);
  faster.period /= 4;

  const Comparison comparison = compare_pair(usual_program(), faster);
  const Change& change = self_of(comparison, "f0");

  EXPECT_FALSE(has_change(comparison));
  EXPECT_NEAR(change.cost.after / change.cost.before, 1, 0.1);
  EXPECT_GT(change.samples_after, 3 * change.samples_before);
}

TEST(Comparison, TakesCostsPerSecondForRunsOfUnequalLength) {
  const Program longer = usual_program().times(3);
  EXPECT_FALSE(has_change(compare_pair(usual_program(), longer)));

  const Comparison comparison =
      compare_pair(longer, usual_program().with(0, 2), 1, {.is_per_second = true});
  EXPECT_NEAR(comparison.whole.cost.after, 1e9, 1e6);
  EXPECT_EQ(self_of(comparison, "f0").verdict, Verdict::grew);
}

TEST(Regression, IsMeasuredAgainstTheWhole) {
  const Comparison comparison = compare_pair(usual_program(), usual_program().with(0, 1.5));

  ASSERT_EQ(find_regressions(comparison, 0.04).size(), 1);
  EXPECT_EQ(find_regressions(comparison, 0.04).front().subject->name, "f0");
  EXPECT_TRUE(find_regressions(comparison, 0.06).empty());
}

TEST(Regression, IsNotAShareThatRoseBecauseAnotherFell) {
  const Program program = {{12'000, 5000, 3000}};
  const Comparison comparison = compare_pair(program, program.with(0, 0.2).times(1.08));

  EXPECT_EQ(self_of(comparison, "f0").verdict, Verdict::shrank);
  EXPECT_EQ(self_of(comparison, "f1").verdict, Verdict::shifted);
  EXPECT_TRUE(find_regressions(comparison, 0).empty());
}

TEST(Regression, IsFoundWhenMostFunctionsGrowTogether) {
  const Program doubled = usual_program().times(2).with(0, 0.5).with(99, 0.5);
  const Comparison comparison = compare_pair(usual_program(), doubled);

  EXPECT_EQ(self_of(comparison, "f1").verdict, Verdict::grew);
  EXPECT_EQ(self_of(comparison, "f0").verdict, Verdict::shifted);
  EXPECT_FALSE(find_regressions(comparison, 0.5).empty());
}

TEST(Regression, OfEverythingAlikeTakesSeveralRuns) {
  const Program program = usual_program();
  const Comparison single = compare_pair(program, program.times(1.3));
  EXPECT_EQ(single.whole.verdict, Verdict::unsure);
  EXPECT_TRUE(find_regressions(single, 0).empty());

  const Comparison steady =
      compare_groups({program, program.times(1.02), program.times(0.98)},
                     {program.times(1.3), program.times(1.28), program.times(1.32)});
  ASSERT_FALSE(find_regressions(steady, 0.2).empty());
  EXPECT_EQ(find_regressions(steady, 0.2).front().subject, nullptr);
  EXPECT_EQ(self_of(steady, "f99").verdict, Verdict::grew);

  EXPECT_FALSE(
      has_change(compare_groups({program, program.times(1.3), program.times(0.8)},
                                {program.times(1.3), program.times(1.1), program.times(1.5)})));
}

TEST(Comparison, CountsTheVariationBetweenRuns) {
  const auto run = [](double factor) { return usual_program().with(0, factor); };

  const Comparison steady =
      compare_groups({run(1), run(1), run(1)}, {run(1.3), run(1.3), run(1.3)});
  const Comparison varied =
      compare_groups({run(0.6), run(1), run(1.4)}, {run(0.9), run(1.3), run(1.7)});

  EXPECT_EQ(self_of(steady, "f0").verdict, Verdict::grew);
  EXPECT_FALSE(has_change(varied));
  EXPECT_FALSE(has_change(compare_groups({run(0.6), run(1), run(1.4)}, {run(1.5)})));
}

}  // namespace
}  // namespace hotlens::diff
