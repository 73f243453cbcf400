#include "agent/options.h"

#include <gmock/gmock.h>
#include <unistd.h>

namespace hotlens::agent {
namespace {

using testing::HasSubstr;

Options parsed(std::string_view text) {
  Result<Options> options = parse_options(text);
  EXPECT_TRUE(options) << options.error().message;
  return options ? *options : Options();
}

std::string refusal(std::string_view text) {
  const Result<Options> options = parse_options(text);
  return options ? "accepted" : options.error().message;
}

TEST(OptionsTest, ReadsUnits) {
  EXPECT_EQ(parsed("start,interval=250us").cpu_interval, 250'000);
  EXPECT_EQ(parsed("start,event=cycles,interval=2M").cpu_interval, 2'000'000);
  EXPECT_EQ(parsed("start,timeout=2m").timeout_ns, 120'000'000'000);
  EXPECT_EQ(parsed("start,memlimit=2m").memory_limit_bytes, 2 << 20);
}

TEST(OptionsTest, GivesTheIntervalToTheWallClockOnlyWhenItIsAlone) {
  EXPECT_EQ(parsed("start,interval=5ms,event=wall").wall_interval_ns, 5'000'000);
  EXPECT_EQ(parsed("start,wall=5ms").cpu_event, "");

  const Options both = parsed("start,event=cpu,interval=1ms,wall");
  EXPECT_EQ(both.cpu_event, "cpu");
  EXPECT_EQ(both.wall_interval_ns, 50'000'000);
}

TEST(OptionsTest, TakesEventsWithTheirThresholds) {
  const Options all = parsed("start,alloc=1M,live,lock=10ms,event=nativemem,socket=0,nofree");
  EXPECT_EQ(all.events.words(),
            "alloc=1048576,live=1048576,lock=10000000,nativemem=524288,socket=0");
  EXPECT_EQ(all.cpu_event, "");
  EXPECT_FALSE(all.events.matches_frees);

  EXPECT_EQ(parsed("start,lock=1ms,event=lock").events.words(), "lock=1000000");
  EXPECT_EQ(parsed("start,interval=2k,event=alloc").events.words(), "alloc=2048");
  EXPECT_EQ(parsed("start,event=cpu,interval=1ms,alloc=0").events.words(), "alloc=524288");
}

TEST(OptionsTest, RefusesThresholdsThatItCannotPlace) {
  EXPECT_THAT(refusal("start,alloc=10ms"), HasSubstr("'alloc=10ms': give a size"));
  EXPECT_THAT(refusal("start,alloc=2g"), HasSubstr("at most 1g"));
  EXPECT_THAT(refusal("start,lock=1m"), HasSubstr("'lock=1m': give a time"));
  EXPECT_THAT(refusal("start,lock=ms"), HasSubstr("'lock=ms'"));
  EXPECT_THAT(refusal("start,alloc,lock,interval=1000"), HasSubstr("give each its own"));
}

TEST(OptionsTest, ExpandsFileNames) {
  EXPECT_EQ(parsed("start,file=a%,b=%p%%p,jfr").file, "a,b=" + std::to_string(getpid()) + "%p");
  EXPECT_THAT(parsed("start,file=%t").file, testing::MatchesRegex("[0-9]{8}-[0-9]{6}"));
}

TEST(OptionsTest, NamesWhatIsWrong) {
  EXPECT_THAT(refusal("start,intervall=1"), HasSubstr("unknown option 'intervall'"));
  EXPECT_THAT(refusal("start,interval=1.5ms"), HasSubstr("'interval=1.5ms'"));
  EXPECT_THAT(refusal("start,interval=99999999999999999999"), HasSubstr("bad option"));
  EXPECT_THAT(refusal("start,jstackdepth=0"), HasSubstr("from 1 to 65536"));
  EXPECT_THAT(refusal("start,signal=11"), HasSubstr("'signal=11'"));
  EXPECT_THAT(refusal("start,stop"), HasSubstr("only one"));
  EXPECT_THAT(refusal("event=cpu"), HasSubstr("say what to do"));
}

TEST(OptionsTest, PointsToExportForOtherFormats) {
  EXPECT_THAT(refusal("start,collapsed"), HasSubstr("hotlens export out.jfr --format folded"));
  EXPECT_THAT(refusal("start,file=a.html"), HasSubstr("hotlens export out.jfr --format html"));
}

TEST(OptionsTest, FindsTheReplyAmongBadOptions) {
  EXPECT_EQ(find_reply_path("nonsense,reply=/tmp/a%,b"), "/tmp/a,b");
}

}  // namespace
}  // namespace hotlens::agent
