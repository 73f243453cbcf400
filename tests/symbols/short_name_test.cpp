#include "symbols/short_name.h"

#include <gtest/gtest.h>

#include "core/demangle.h"

namespace hotlens {
namespace {

TEST(ShortName, DropsParametersAndDefaultArguments) {
  EXPECT_EQ(short_name("_ZNSt6vectorINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESaIS5_"
                       "EE9push_backERKS5_"),
            "std::vector<std::string>::push_back");
  EXPECT_EQ(short_name("_ZN12_GLOBAL__N_14workB5cxx11Ei"), "(anonymous namespace)::work");
}

TEST(ShortName, ElidesOnlyLongArguments) {
  EXPECT_EQ(short_name("a::sort<some::very::long_iterator<int>, and_its_comparison>"),
            "a::sort<...>");
  EXPECT_EQ(short_name("a::sort<b::pair<int, char> >"), "a::sort<b::pair<int, char>>");
}

TEST(ShortName, OperatorsAreNotBrackets) {
  EXPECT_EQ(short_name("a::B<int>::operator<<"), "a::B<int>::operator<<");
  EXPECT_EQ(short_name("a::B<int>::operator->"), "a::B<int>::operator->");
  EXPECT_EQ(short_name("a::operator< <int>"), "a::operator< <int>");
  EXPECT_EQ(short_name("a::B::operator()"), "a::B::operator()");
}

TEST(ShortName, ReadsBothSchemesOfRust) {
  EXPECT_EQ(short_name("_ZN66_$LT$alloc..vec..Vec$LT$T$GT$$u20$as$u20$core..ops..drop..Drop$GT$"
                       "4drop17h0123456789abcdefE"),
            "<alloc::vec::Vec<T> as core::ops::drop::Drop>::drop");
  EXPECT_EQ(short_name("_RNvNtCs1234_7mycrate6engine3hot"), "mycrate::engine::hot");
}

TEST(Demangle, ACppNameIsNotTakenForRust) {
  EXPECT_EQ(demangle("_ZN3foo3barE", NameDetail::full), "foo::bar");
  EXPECT_EQ(demangle("_ZN3foo3barEi@plt", NameDetail::full), "foo::bar(int)@plt");
}

TEST(Demangle, KeepsWhatItCannotRead) {
  EXPECT_EQ(demangle("_Znot mangled", NameDetail::full), "_Znot mangled");
  EXPECT_EQ(demangle("main", NameDetail::full), "main");
}

TEST(Demangle, ReadsVeryLongNames) {
  std::string scopes;
  for (int count = 0; count < 500; ++count) {
    scopes += "10abcdefghij";
  }

  EXPECT_TRUE(
      demangle("_ZN" + scopes + "3endEv", NameDetail::full).ends_with("::abcdefghij::end()"));
  EXPECT_TRUE(
      short_name("_ZN" + scopes + "3end17h0123456789abcdefE").ends_with("::abcdefghij::end"));
}

TEST(Demangle, GivesUpOnANameThatExplodes) {
  // Each argument is a pair of two of the one before.
  std::string name = "_Z1f1PIiiE";
  for (const char previous : std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXY")) {
    name += std::string("S_IS") + previous + "_S" + previous + "_E";
  }

  EXPECT_EQ(demangle(name, NameDetail::full), name);
}

TEST(SourceName, StripsWhatCompilersAppend) {
  EXPECT_EQ(source_name("parse.constprop.0.isra.0.cold").name, "parse");
  EXPECT_TRUE(source_name("parse.part.12").is_part);
  EXPECT_EQ(source_name("parse.lto_priv.1").name, "parse");
  EXPECT_FALSE(source_name("parse.lto_priv.1").is_part);
  EXPECT_EQ(source_name("main.func1.2").name, "main.func1.2");
}

TEST(SourceName, LeavesTheNamesOfGoWhole) {
  EXPECT_EQ(source_name("maps.clone").name, "maps.clone");
  EXPECT_EQ(source_name("mime.(*Reader).part").name, "mime.(*Reader).part");
  EXPECT_EQ(source_name("runtime.clone.abi0").name, "runtime.clone");
}

TEST(ShortName, LeavesOutTheShapesOfGo) {
  EXPECT_EQ(short_name("slices.Sort[go.shape.[]int,go.shape.int]"), "slices.Sort[...]");
  EXPECT_EQ(short_name("list.(*List[go.shape.int]).Push.func1"), "list.(*List[...]).Push.func1");
  EXPECT_EQ(short_name("type:.eq.[2]string"), "type:.eq.[2]string");
}

}  // namespace
}  // namespace hotlens
