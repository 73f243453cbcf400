#include <gmock/gmock.h>

#include <random>

#include "agent/fake_vm.h"

namespace hotlens::agent {
namespace {

using fake::address_of;
using testing::ElementsAre;

// An interpreted `inner` is called by the nmethod, whose own return address is zero.
class WalkerTest : public testing::Test {
 protected:
  static constexpr size_t fp = 64;
  static constexpr size_t nmethod_sp = fp + 4;

  WalkerTest() {
    the.stack[fp + 1] = address_of(the.nmethod.blob.code[fake::call_site]);
    the.stack[fp - 1] = address_of(the.stack[nmethod_sp]);
    the.stack[fp - 3] = address_of(the.inner);
    the.stack[fp - 8] = address_of(the.inner.bytecodes[5]);

    registers.program_counter.address = {address_of(the.interpreter.blob.code)};
    registers.set(host_roles.stack_pointer, address_of(the.stack[fp - 10]));
    registers.set(host_roles.frame_pointer, address_of(the.stack[fp]));
  }

  std::vector<std::string> walk() {
    std::vector<EntryId> frames;
    end = vm.walk(registers, frames);

    std::vector<std::string> names;
    for (const EntryId frame : frames) {
      for (const Scope& scope : scopes_of(vm.entries()[frame])) {
        const auto method = MethodDescription::decode(vm.entries()[scope.method]);
        names.push_back(std::string(method.name) + "@" + std::to_string(scope.bytecode_index));
      }
    }
    return names;
  }

  fake::Vm vm;
  fake::Memory& the = vm.memory();
  Registers registers;
  StackEnd end = StackEnd::complete;
};

TEST_F(WalkerTest, EndsAtAZeroedReturnAddressAndSaysSo) {
  EXPECT_THAT(walk(), ElementsAre("inner@5", "inner@7", "outer@3"));
  EXPECT_EQ(end, StackEnd::bad_java_frame);
}

TEST_F(WalkerTest, PrefersTheBytecodePointerInItsRegister) {
  registers.set(bytecode_pointer_register, address_of(the.inner.bytecodes[9]));
  EXPECT_EQ(walk().front(), "inner@9");
}

TEST_F(WalkerTest, RenamesAnAddressThatIsReusedAfterACollection) {
  walk();
  the.inner.define("Other", "successor");
  ++vm.collections;
  EXPECT_EQ(walk().front(), "successor@5");
}

TEST_F(WalkerTest, ReadsCodeAgainWhenItsAddressIsReused) {
  walk();
  the.nmethod.blob.pcs[0][1] = 1;
  ++the.nmethod.blob.compile_id;
  EXPECT_THAT(walk(), ElementsAre("inner@5", "outer@3"));
}

TEST_F(WalkerTest, CopiesEachLifeOfAnAddressOnce) {
  the.nmethod.blob.code[0] = 1;
  walk();
  walk();
  the.nmethod.blob.code[0] = 2;
  ++the.nmethod.blob.compile_id;
  walk();

  std::vector<std::pair<uint32_t, uint8_t>> lives;
  vm.code().drain([&](Bytes record) {
    const BlobContent content = BlobContent::decode(record);
    lives.emplace_back(vm.entries().get<Blob>(content.blob).version, content.code.front());
  });
  EXPECT_THAT(lives, testing::UnorderedElementsAre(testing::Pair(0, 1), testing::Pair(1, 2)));
}

TEST_F(WalkerTest, CopiesCodeLaterThatHasFoundNoRoom) {
  while (vm.code().has_room_for(256)) {
    vm.code().publish(vm.code().reserve(256));
  }
  EXPECT_THAT(walk(), ElementsAre("inner@5", "inner@7", "outer@3"));
  EXPECT_NE(vm.code().take_refusals(), 0);

  vm.code().drain([](Bytes /*record*/) {});
  walk();
  EXPECT_GT(vm.code().unread_bytes(), sizeof the.nmethod.blob.code);
}

TEST_F(WalkerTest, RefusesAReturnAddressThatFollowsNoCall) {
  the.stack[fp + 1] += 1;
  EXPECT_THAT(walk(), ElementsAre("inner@5"));
  EXPECT_EQ(end, StackEnd::bad_java_frame);
}

TEST_F(WalkerTest, LosesOneStackToAWildPointer) {
  the.stack[fp - 3] = 0x10000;
  EXPECT_THAT(walk(), ElementsAre());
  EXPECT_EQ(end, StackEnd::memory_fault);
}

TEST_F(WalkerTest, NeverCompletesAStackOfGarbage) {
  std::mt19937_64 random(1);
  const auto word = [&] {
    return random() % 4 == 0 ? random() % 3 : address_of(the) + random() % sizeof the / 8 * 8;
  };

  for (int round = 0; round < 2000; ++round) {
    std::ranges::generate(the.stack, word);
    registers.program_counter.address = {word()};
    registers.set(host_roles.frame_pointer, word());

    std::vector<EntryId> frames;
    ASSERT_NE(vm.walk(registers, frames), StackEnd::complete);
  }
}

TEST(LayoutTest, NamesTheFieldThatAJvmLacks) {
  const Result<Layout> layout = Layout::from({});
  ASSERT_FALSE(layout);
  EXPECT_EQ(layout.error().message, "this JVM does not describe JVMFlag::flags");
}

}  // namespace
}  // namespace hotlens::agent
