#include <gtest/gtest.h>

#include "agent/hotspot/stub_names.h"
#include "agent/output/kernel_symbols.h"
#include "agent/output/modified_utf8.h"
#include "agent/system/handles.h"

namespace hotlens::agent {
namespace {

TEST(ModifiedUtf8Test, JoinsSurrogatesAndRestoresNul) {
  EXPECT_EQ(to_utf8("a\xed\xa0\xbd\xed\xb8\x80z"), "a\U0001F600z");
  EXPECT_EQ(to_utf8("\xc0\x80"), std::string(1, '\0'));
  EXPECT_EQ(to_utf8("\ud55c\u00e9"), "\ud55c\u00e9");
}

TEST(KernelSymbolsTest, NamesOnlyAddressesInCode) {
  const std::string path = testing::TempDir() + "/kallsyms-" + std::to_string(getpid());
  write_text_file(path,
                  "ffffffffc0001000 t in_module\t[module]\n"
                  "ffffffff81000000 T first\n"
                  "ffffffff81000100 D data\n"
                  "0000000000000000 T hidden\n");
  KernelSymbols symbols(path);
  std::remove(path.c_str());

  EXPECT_EQ(symbols.find(0xffffffff810000ff), "first");
  EXPECT_EQ(symbols.find(0xffffffff81000100), "");
  EXPECT_EQ(symbols.find(0xffffffffc0001010), "in_module");
  EXPECT_EQ(symbols.find(0xffffffffd0000000), "");
  EXPECT_EQ(symbols.find(0x10), "");
}

TEST(KernelSymbolsTest, ReadsOnForAModuleBelowTheKernel) {
  const std::string path = testing::TempDir() + "/long-kallsyms-" + std::to_string(getpid());
  std::string list;
  for (int number = 1000; number < 9000; ++number) {
    list += "ffff80008" + std::to_string(number) + "000 T f" + std::to_string(number) + "\n";
  }

  write_text_file(path, list + "ffff800070000000 t in_module\t[module]\n");
  KernelSymbols symbols(path);
  std::remove(path.c_str());

  EXPECT_EQ(symbols.find(0xffff800081001008), "f1001");
  EXPECT_EQ(symbols.find(0xffff800085000008), "f5000");
  EXPECT_EQ(symbols.find(0xffff800070000008), "in_module");
}

TEST(StubNamesTest, RefinesOnlyBlobsThatAreNeverFreed) {
  StubNames names;
  names.add("itable stub", {{0x110}, {0x120}});
  names.add("vtable chunks", {{0x100}, {0x200}});

  EXPECT_EQ(names.find("vtable chunks", {0x118}), "itable stub");
  EXPECT_EQ(names.find("vtable chunks", {0x120}), "vtable chunks");
  EXPECT_EQ(names.find("_new_instance_Java", {0x118}), "_new_instance_Java");
}

TEST(StubNamesTest, IgnoresAStubThatIsStillBeingGenerated) {
  for (const uint64_t start : {0x7f00'1000'0000, 0x7f00'9000'0000}) {
    StubNames names;
    names.add("before", {{start - 0x10}, {start}});
    names.add("after", {{start + 0x10}, {start + 0x20}});
    names.add("unfinished", {{start}, {start + static_cast<int32_t>(-start)}});

    EXPECT_EQ(names.at({start - 1}).name, "before");
    EXPECT_EQ(names.at({start}).name, "");
    EXPECT_EQ(names.at({start + 0x10}).name, "after");
  }
}

}  // namespace
}  // namespace hotlens::agent
