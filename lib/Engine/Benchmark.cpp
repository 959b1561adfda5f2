#include "jitbench/Engine/Benchmark.h"
#include "jitbench/JIT/Cpu.h"
#include "jitbench/Support/Names.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitbench {

Settings Benchmark::settings(Settings Asked) const {
  if (Registered && Registered->Iterations)
    Asked.FixedCalls = Registered->Iterations;
  if (Calls.Renewed.Count && !Asked.FixedCalls) {
    Asked.FixedCalls = Calls.Renewed.Count;
    Asked.Warmups = Asked.Warmups.value_or(0);
  }
  // Threads have to overlap for far longer than it takes to wake them.
  constexpr double ThreadedBatchNs = 5e6;
  if (Registered && Registered->Threads > 1)
    Asked.BatchNs = std::max(Asked.BatchNs, ThreadedBatchNs);
  // Ours start at once, but those that share a CPU take turns of milliseconds.
  constexpr double TeamBatchNs = 1e6, SharedBatchNs = 20e6;
  if (Threads)
    Asked.BatchNs = std::max(
        Asked.BatchNs,
        Threads > usableCpus(0).InOrder.size() ? SharedBatchNs : TeamBatchNs);
  return Asked;
}

Expected<std::vector<size_t>> lookUp(StringRef Name, ArrayRef<Benchmark> All) {
  std::vector<size_t> Exact, Swept;
  std::vector<std::string> Known;
  for (auto [Index, S] : enumerate(All)) {
    auto Means = [&](const std::string &Own) {
      return (Name == Own && !S.isOtherVersion()) ||
             Name == displayName(Own, S.Id.Variant) ||
             Name == Own + "[" + S.Id.Variant + "]";
    };
    if (Means(S.Id.name()))
      Exact.push_back(Index);
    else if (Means(S.Id.family()))
      Swept.push_back(Index);
    Known.push_back(S.Id.title());
  }
  if (Exact.empty() && Swept.empty())
    return createStringError(
        "names '" + Name +
        "', which is not among the benchmarks to be measured: " +
        listNames(Known));
  return Exact.empty() ? Swept : Exact;
}

std::optional<size_t> partnerOf(size_t Own, std::vector<size_t> Left,
                                ArrayRef<Benchmark> All) {
  auto Narrow = [&](auto Key) {
    auto Unlike = [&](size_t Model) {
      return [&, Model](size_t Other) {
        return Key(All[Other].Id) != Key(All[Model].Id);
      };
    };
    if (!Left.empty() && any_of(Left, Unlike(Left.front())))
      erase_if(Left, Unlike(Own));
  };
  Narrow([](const BenchmarkId &Id) { return Id.Variant; });
  Narrow(
      [](const BenchmarkId &Id) { return std::tie(Id.Arguments, Id.Point); });
  if (Left.empty() || Left.front() == Own)
    return std::nullopt;
  return Left.front();
}

std::optional<Assignment> baselineValue(StringRef Baseline) {
  auto [Name, Value] = Baseline.split('=');
  if (Value.empty() || Name.contains('/'))
    return std::nullopt;
  return Assignment{Name.trim().str(), Value.trim().str()};
}

BenchmarkId withValue(BenchmarkId Id, const Assignment &Set) {
  for (Assignment &Own : Id.Point)
    if (Own.Name == Set.Name)
      Own.Value = Set.Value;
  return Id;
}

} // namespace jitbench
