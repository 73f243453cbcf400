#include "support/mapped_file.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include "support/error.h"

namespace hotlens {
namespace {

TEST(MappedFile, AFileThatShrinksReadsAsZerosAndFailsVerification) {
  const File file = File::temporary();
  file.write_all(as_bytes(std::string(1 << 20, 'x')));
  const MappedFile mapped(file);
  mapped.verify();

  ASSERT_EQ(ftruncate(file.descriptor(), 10), 0);

  EXPECT_EQ(mapped.bytes().front(), 'x');
  EXPECT_EQ(mapped.bytes().back(), 0);
  EXPECT_THROW(mapped.verify(), Error);
}

}  // namespace
}  // namespace hotlens
