#include "jitbench/Report/Report.h"
#include <gtest/gtest.h>
#include <random>

using namespace jitbench;

static RunResults runOf(size_t Benchmarks) {
  std::mt19937 Random(1);
  RunResults Results{.Contexts = {Context()}};
  for (size_t Index = 0; Index < Benchmarks; ++Index) {
    BenchmarkResult &B = Results.Benchmarks.emplace_back();
    B.Name = "f" + std::to_string(Index);
    for (int64_t I = 0; I < 600; ++I)
      B.Activity.push_back({I % 3 ? Objective::Warmup : Objective::Sample,
                            std::lognormal_distribution(9.0, 0.1)(Random),
                            std::lognormal_distribution(10.0, 0.1)(Random), I});
    std::string Code;
    while (Code.size() < 90'000)
      Code += "    addq    $" + std::to_string(Index % 10) + ", %rax\n";
    B.Listings = {{"assembly", Code, /*PageOnly=*/true},
                  {"asked for", "text\n"}};
  }
  return Results;
}

static std::string jsonOf(const RunResults &Results) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  writeReport(Format::Json, Results, {}, Out);
  return Text;
}

TEST(Thinning, LeavesASmallRunWhole) {
  EXPECT_EQ(jsonOf(thinned(runOf(2))), jsonOf(runOf(2)));
}

TEST(Thinning, KeepsTheFiguresOfALargeRun) {
  RunResults Whole = runOf(131);
  std::string Saved = jsonOf(thinned(Whole));
  EXPECT_LT(Saved.size(), 2'000'000U);
  RunResults Read = llvm::cantFail(readResults(Saved));
  for (auto [Before, After] :
       llvm::zip_equal(Whole.Benchmarks, Read.Benchmarks)) {
    EXPECT_EQ(After.sampleCount(), Before.sampleCount());
    EXPECT_EQ(std::ranges::min(After.samples()),
              std::ranges::min(Before.samples()));
    EXPECT_EQ(std::ranges::max(After.samples()),
              std::ranges::max(Before.samples()));
    EXPECT_TRUE(
        std::ranges::is_sorted(After.Activity, {}, &Measurement::Timestamp));
    EXPECT_EQ(After.Listings[1].Text, "text\n");
  }
  EXPECT_TRUE(Read.Benchmarks[3].Listings[0].Text.ends_with("more lines\n"));
  EXPECT_EQ(Read.Benchmarks[13].Listings[0].Text, "as for f3\n");
}
