#include "Surveyed.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

double distance(const Path &A, const Path &B) {
  // A process numbers its blocks as it meets them.
  auto CountIn = [](const Path &P, size_t Index) {
    return Index < P.Ran.Blocks.size() ? P.Ran.Blocks[Index].Count : 0;
  };
  double Sum = 0;
  for (auto [Index, Each] : enumerate(
           (A.Ran.Blocks.size() > B.Ran.Blocks.size() ? A : B).Ran.Blocks))
    if (Each.InProgram)
      Sum +=
          std::abs(static_cast<double>(CountIn(A, Index)) - CountIn(B, Index)) *
          Each.Instructions;
  return Sum;
}

bool takeOnePath(const Path &A, const Path &B) {
  constexpr double Most = 0.9;
  if (!distance(A, B))
    return true;
  auto OwnBlocks = [](const Path &P) {
    std::vector<uint32_t> Own;
    copy_if(P.Ran.Trace, std::back_inserter(Own),
            [&](uint32_t Index) { return P.Ran.Blocks[Index].InProgram; });
    return Own;
  };
  std::vector<uint32_t> One = OwnBlocks(A), Other = OwnBlocks(B);
  auto Shared = [](const auto &X, const auto &Y) {
    return llvm::mismatch(X, Y).first - X.begin();
  };
  return Shared(One, Other) + Shared(reverse(One), reverse(Other)) >
         Most * std::max(One.size(), Other.size());
}

Surveyed::Surveyed(const Benchmark &S, Host &Where, double TimeoutShare)
    : Watch(S, Where, protocol::Observation::Survey, {}, TimeoutShare) {}

std::vector<Chunk> Surveyed::call(ArrayRef<uint64_t> Sizes) {
  std::vector<Batch> Batches;
  for (uint64_t Size : Sizes)
    Batches.push_back({Loop::Single, Size, true, Watch.CodeCopies});
  std::vector<Chunk> Made;
  for (auto [Index, T] : enumerate(Watch.run(Batches))) {
    const Chunk &New =
        Made.emplace_back(Chunk{Sizes[Index], T.Sections, Watch.steps(Index)});
    Calls += New.Calls;
    Slept |= T.Slept;
    CallsSystem |= New.Taken.AllSystemCalls > 0;
    LostTrack |= New.Taken.LostTrack > 0;
    Overran |= T.Overrun != 1;
  }
  Unreported = true;
  return Made;
}

Path Surveyed::follow(uint64_t Count, uint32_t CodeCopies) {
  if (Unreported)
    ask(Loop::Report);
  Watch.CodeCopies = CodeCopies;
  std::vector<Chunk> Made = call(Count);
  Unreported = false;
  return Made.empty() ? Path() : Path{Made.front(), Watch.listBlocks()};
}

Steps Surveyed::ask(Loop Kind) {
  Unreported |= Kind == Loop::Empty;
  return Watch.run(Batch{Kind, 1}).empty() ? Steps() : Watch.steps(0);
}

Changes Surveyed::look() {
  ask(Loop::Changes);
  return failed() ? Changes() : Watch.Running->reported().Changed;
}

} // namespace jitbench
