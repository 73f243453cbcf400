#include "analysis/diff/stable_name.h"

#include <gtest/gtest.h>

namespace hotlens::diff {
namespace {

TEST(StableName, DropsWhatChangesFromBuildToBuild) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"parse.isra.0", "parse"},
      {"parse.part.3.constprop.12", "parse"},
      {"parse.cold", "parse"},
      {"parse.llvm.8827361230987", "parse"},
      {"ns::parse(int) [clone .isra.0] [clone .cold]", "ns::parse(int)"},
      {"main::$_12::operator()", "main::$_::operator()"},
      {"core::ptr::drop_in_place::h0123456789abcdef", "core::ptr::drop_in_place"},
      {"app[3c1c0e8f0a7b2d19]::run::<std[f1e2d3c4b5a69788]::fs::File>",
       "app::run::<std::fs::File>"},
      {"a.Shop$$Lambda$14.0x0000000800c0b448.run", "a.Shop$$Lambda.run"},
      {"a.Shop$$Lambda/0x00007f3a4c001200.run()", "a.Shop$$Lambda.run()"},
      {"a.Shop$$Lambda$14+0x0000000800c0b448.1207769059.run", "a.Shop$$Lambda.run"},
      {"a/Shop$$Lambda$3/1207769059.run", "a/Shop$$Lambda.run"},
      {"java.lang.invoke.LambdaForm$DMH.0x0000000800c01000.invokeStatic",
       "java.lang.invoke.LambdaForm$DMH.invokeStatic"},
      {"java.lang.invoke.LambdaForm$MH.363771819.invoke", "java.lang.invoke.LambdaForm$MH.invoke"},
      {"a.Shop.lambda$main$7(int)", "a.Shop.lambda$main(int)"},
      {"a.Shop.lambda$load$5e0a1c2f$1", "a.Shop.lambda$load"},
      {"a.Shop.$anonfun$run$3", "a.Shop.$anonfun$run"},
      {"a.ShopKt.main$lambda$2$lambda$1", "a.ShopKt.main$lambda$lambda"},
      {"jdk.proxy2.$Proxy17.get", "jdk.proxy.$Proxy.get"},
      {"jdk.internal.reflect.GeneratedMethodAccessor42.invoke",
       "jdk.internal.reflect.GeneratedMethodAccessor.invoke"},
      {"a.Shop$$EnhancerBySpringCGLIB$$1a2b3c4d.buy", "a.Shop$$EnhancerBySpringCGLIB.buy"},
  };

  for (const auto& [name, expected] : cases) {
    EXPECT_EQ(stable_name(name), expected);
    EXPECT_EQ(stable_name(expected), expected);
  }
}

TEST(StableName, KeepsWhatTellsFunctionsApart) {
  for (const std::string_view name :
       {"", "sha256", "java.lang.Object.clone", "Message.part", "a.Weather.cold", "a.Shop$1.run",
        "a.Shop$2.run", "main.func1.2", "libc.so.6+0x2a1f0", "[jit]+0x7f3a4c001200",
        "std::array<int, 3>::operator[]", "f(int (&)[12345678])", "hash::h1",
        "Matrix<0x10>::add"}) {
    EXPECT_EQ(stable_name(name), name);
  }
}

TEST(StableName, CopesWithAVeryLongName) {
  const std::string name = "a.lambda$" + std::string(200'000, 'x') + "$1";
  EXPECT_EQ(stable_name(name), name);
}

}  // namespace
}  // namespace hotlens::diff
