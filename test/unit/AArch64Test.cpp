// Makes, reads and links AArch64 code, on a machine of any kind. Nothing runs.

#include "OrcLink.h"
#include "jitbench/ABI/Harness.h"
#include "jitbench/Analysis/MachineCode.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/Target/Target.h"
#include "llvm/Support/Endian.h"
#include <gtest/gtest.h>

using namespace jitbench;
using namespace llvm;

namespace {
class AArch64 : public testing::Test {
protected:
  static constexpr uint64_t Base = 0x5500000000, ThreadOffset = 0x12340;

  void SetUp() override { setTargetProcessor({"aarch64-linux-gnu"}); }
  void TearDown() override { setTargetProcessor(ownProcessor()); }

  static Unit compile(const std::string &Text, bool IsLibrary) {
    CompileJob Job{
        .Path = "arm.cpp",
        .Text = Text,
        .Flags = {"-O2", "-std=gnu++20", "-fPIC", "-falign-loops=64"},
        .IsLibrary = IsLibrary};
    Job.MayMakeUp = !IsLibrary;
    Unit Made = compileAll(Job, Cache(), [] { return false; }).front();
    EXPECT_FALSE(Made.Failed) << Made.Diagnostics;
    return Made;
  }

  /// Links \p Text at Base, with its one external function at \p Callee.
  void link(const std::string &Text, uint64_t Callee = 0) {
    Unit Made = compile(Text, /*IsLibrary=*/true);
    std::vector<ElfObject> Objects =
        cantFail(copyObjects(MemoryBufferRef(Made.Object, "arm.o")));
    Layout L = cantFail(layOut(Objects, /*CodeShift=*/0, /*Scatter=*/0));
    L.moveTo(Base, Objects);
    Start = addressOf(Objects[0], *Definitions(Objects).find("f")->Symbol);
    cantFail(targetFamily().relaxThreadLocals(
        Objects[0], [](const ElfObject::Symbol &) { return ThreadOffset; }));
    Image = cantFail(jitbench::link(Objects, L, {{"callee", Callee}})).Bytes;
  }

  uint32_t wordAt(uint64_t Address) const {
    return support::endian::read32le(&Image.at(Address - Base));
  }
  std::vector<uint32_t> wordsAt(uint64_t Address, size_t Count) const {
    std::vector<uint32_t> Words(Count);
    for (auto [Index, Word] : enumerate(Words))
      Word = wordAt(Address + 4 * Index);
    return Words;
  }
  uint64_t targetOfJump() const {
    EXPECT_EQ(wordAt(Start) >> 26, 5U);
    return Start + 4 * SignExtend64<26>(wordAt(Start));
  }

  uint64_t Start = 0;
  std::vector<char> Image;
};
} // namespace

TEST_F(AArch64, HarnessKeepsWorkOfEveryKindAndShowsNone) {
  Unit Made = compile(R"(
    typedef float Four __attribute__((neon_vector_type(4)));
    int whole(int x = 3) { return x * x; }
    double real(double x = 3) { return x * x; }
    Four lanes(Four x = Four{1, 2, 3, 4}) { return x * x; }
    void idles() { asm volatile("nop"); }
    void yields() { asm volatile("yield"); }
    int constant() { return 6 * 7; }
    void unused(int x = 3) { x *= x; })",
                      /*IsLibrary=*/false);
  MachineCode Code =
      cantFail(MachineCode::read(MemoryBufferRef(Made.Object, "arm.o")));
  std::vector<std::string> Working;
  for (const FoundBenchmark &F : Made.Benchmarks)
    if (Code.copiesDoWork({0, F.Harness + harness::Loops[1]},
                          {0, F.Harness + harness::Loops[2]}))
      Working.push_back(F.Name);
  EXPECT_EQ(Made.Benchmarks.size(), 7U);
  EXPECT_EQ(Working, (std::vector<std::string>{"whole", "real", "lanes",
                                               "idles", "yields"}));
}

TEST_F(AArch64, DataIsFollowedThroughAClassInRegisters) {
  Unit Made = compile(R"(
    struct Text { const char *at; unsigned long size; };
    unsigned long digits(Text text) {
      unsigned long i = 0;
      while (i < text.size && text.at[i] <= '9') ++i;
      return i;
    })",
                      /*IsLibrary=*/false);
  ASSERT_EQ(Made.Benchmarks.size(), 1U);
  const Shape &Text = Made.Benchmarks[0].Parameters.at(0);
  EXPECT_TRUE(Text.Parts.at(0).Steers);
  EXPECT_EQ(Text.Parts.at(1).Role, Shape::Length);
}

TEST_F(AArch64, AProjectsGccBecomesTheCrossCompiler) {
  if (!isCrossCompiling())
    GTEST_SKIP();
  EXPECT_EQ(compilerForTarget("/absent/c++"), "aarch64-linux-gnu-g++");
  EXPECT_EQ(compilerForTarget("/absent/cc"), "aarch64-linux-gnu-gcc");
  EXPECT_EQ(compilerForTarget("/absent/g++-12"), "aarch64-linux-gnu-g++-12");
}

TEST_F(AArch64, ThreadLocalAccessLosesItsCall) {
  link(
      R"(extern thread_local constinit int n; extern "C" int f() { return n; })");
  // movz x0, #1, lsl #16; movk x0, #0x2340; nop; nop
  const std::vector<uint32_t> LocalExec{0xd2a00020, 0xf2846800, 0xd503201f,
                                        0xd503201f};
  std::vector<uint32_t> Words = wordsAt(Start, 8);
  EXPECT_FALSE(std::ranges::search(Words, LocalExec).empty());
}

static constexpr char Jumps[] =
    R"(extern "C" void callee(); extern "C" void f() { callee(); })";

TEST_F(AArch64, NearCallIsDirect) {
  link(Jumps, Base + (100 << 20));
  EXPECT_EQ(targetOfJump(), Base + (100 << 20));
}

TEST_F(AArch64, FarCallGoesThroughAStub) {
  constexpr uint64_t Callee = Base + (200 << 20);
  link(Jumps, Callee);
  // adrp x16, slot; ldr x16, [x16, slot]; br x16
  uint64_t Stub = targetOfJump();
  std::vector<uint32_t> Words = wordsAt(Stub, 3);
  ASSERT_EQ(Words[2], 0xd61f0200);
  uint64_t Pages = (Words[0] >> 5 & 0x7ffff) << 2 | (Words[0] >> 29 & 3);
  uint64_t Slot =
      (Stub & -4096) + 4096 * Pages + 8ULL * (Words[1] >> 10 & 0xfff);
  EXPECT_EQ(wordAt(Slot) | uint64_t(wordAt(Slot + 4)) << 32, Callee);
}
