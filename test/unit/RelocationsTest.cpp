#include "jitbench/Target/Target.h"
#include "llvm/Support/MemoryBuffer.h"
#include <gtest/gtest.h>

using namespace jitbench;
using namespace llvm;

/// The variables lie above the thread pointer on AArch64, and else below it.
#ifdef __aarch64__
constexpr int64_t SampleOffset = 64;
#else
constexpr int64_t SampleOffset = -64;
#endif

static std::string relaxWithAddend(int64_t Addend) {
  auto File = cantFail(errorOrToExpected(MemoryBuffer::getFile(SAMPLE_OBJECT)));
  ElfObject Object = cantFail(ElfObject::copyOf(*File));
  for (ElfObject::Section &S : Object.Sections)
    for (ELF::Elf64_Rela &R : S.Relocations)
      R.r_addend = Addend;
  return toString(
      targetFamily().relaxThreadLocals(Object, [](const ElfObject::Symbol &) {
        return std::optional<int64_t>(SampleOffset);
      }));
}

TEST(Relocations, RefuseAThreadLocalAddendThatWouldOverflow) {
  EXPECT_EQ(relaxWithAddend(-4), "");
  for (int64_t Addend : {INT64_MIN, INT64_MAX})
    EXPECT_TRUE(StringRef(relaxWithAddend(Addend)).contains("cannot link"));
}
