// Finds the benchmarks of built programs.

#include "jitbench/Engine/Stages.h"
#include "jitbench/Judge/Judge.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Support/Errors.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace jitbench {

/// A default argument of one benchmark means nothing to the others.
static SweepPoint pointOf(const Benchmark &S, ArrayRef<Benchmark> Neighbours) {
  SweepPoint Point = S.From->Point;
  erase_if(Point, [&](const Assignment &Set) {
    return none_of(S.From->Settables, [&](const Settable &Place) {
      return Place.Name == Set.Name &&
             (Place.Owner.empty() || Place.Owner == S.Found.Name ||
              none_of(Neighbours, [&](const Benchmark &Other) {
                return Other.Found.Name == Place.Owner;
              }));
    });
  });
  return Point;
}

/// One for each count of threads.
static std::vector<Benchmark> underRegime(ArrayRef<Benchmark> Found,
                                          const RegimeOptions &Asked) {
  std::vector<Benchmark> All;
  for (Benchmark S : Found) {
    S.Id.Point = pointOf(S, Found);
    S.Cold = Asked.Cold;
    if (Asked.Threads.empty())
      All.push_back(S);
    for (unsigned Count : Asked.Threads) {
      All.emplace_back(S).Threads = Count;
      All.back().Id.Point.push_back({"threads", std::to_string(Count)});
    }
  }
  return All;
}

std::vector<std::string> explainOthers(const BuiltProgram &B) {
  std::vector<std::string> Lines;
  auto Add = [&](const std::string &Name, const Location &Where,
                 const std::string &Reason) {
    Lines.push_back(Where.File +
                    (Where.Line ? ":" + std::to_string(Where.Line) + ":" +
                                      std::to_string(Where.Column)
                                : "") +
                    ": note: '" + Name + "' " + Reason);
  };
  for (auto [U, Job] : zip(B.Units, B.Jobs)) {
    for (const PassedOver &F : U.Others)
      Add(F.Name, F.Where, F.Reason);
    for (const FoundBenchmark &F : U.Benchmarks)
      if (B.Imports.contains(F.Symbol))
        Add(F.Name, F.Where,
            "is used in another source; time it all the same with --function=" +
                F.Name);
    if (U.DisplacesMain && any_of(listHarnessed(B, {}), [](const Benchmark &S) {
          return S.Found.Symbol != "main";
        }))
      Add("main", {Job.Path},
          "gives way to the other benchmarks; time it with --function=main");
  }
  return Lines;
}

static std::string passedOver(const BuiltProgram &B) {
  constexpr size_t MaxListed = 20;
  std::vector<std::string> Lines = explainOthers(B);
  Lines.resize(std::min(Lines.size(), MaxListed));
  return Lines.empty() ? "" : "\n" + join(Lines, "\n");
}

static Error checkFound(const BuiltProgram &B, ArrayRef<Benchmark> Found,
                        const Selection &Asked) {
  if (B.From->VersionOf)
    return Error::success();
  for (const std::string &Name : Asked.Functions)
    if (none_of(Found,
                [&](const Benchmark &S) { return S.Found.Name == Name; }))
      return failAs<NoBenchmark>("--function: there is no function '" + Name +
                                 "' that can be timed" + passedOver(B));
  if (Found.empty() && B.hasAdaptedLoops())
    return failAs<NoBenchmark>(B.Jobs.front().Path +
                               " ran to its end, and came to no benchmark");
  if (Found.empty())
    return failAs<NoBenchmark>(
        "no benchmark in " + B.Jobs.front().Path + passedOver(B) +
        "\nnote: a benchmark is a function that can be called with no "
        "arguments and that nothing else uses, such as 'int square(int x = 42) "
        "{ return x * x; }'");
  return Error::success();
}

Case caseFor(Benchmark S) {
  Case Own{.Result = {.Name = S.Id.name(),
                      .Variant = S.Id.Variant,
                      .Mode = S.Found.Mode,
                      .Id = S.Id},
           .VersionOf = S.From->From->VersionOf,
           .Supplements = S.From->From->HasTodaysSnippet,
           .NamedWhole = S.ownLoop() != nullptr,
           .HasOwnAllocator = S.From->Linked.HasOwnAllocator};
  Own.Of = std::make_shared<Benchmark>(std::move(S));
  return Own;
}

static std::vector<Case> inOrder(std::vector<Case> All) {
  using ByName = MapVector<std::string, std::vector<Case>, StringMap<unsigned>>;
  using Key = std::pair<std::string, unsigned>;
  MapVector<Key, ByName, std::map<Key, unsigned>> Families;
  for (Case &C : All) {
    const std::string &Name = C.Result.Name;
    // Registered benchmarks keep their order.
    std::vector<Case> &Namesakes =
        Families[{C.NamedWhole ? Name : C.id().family(), C.id().Occurrence}]
                [Name];
    if (none_of(Namesakes, [&](const Case &Other) {
          return Other.Of->From->From == C.Of->From->From;
        }))
      Namesakes.push_back(std::move(C));
  }
  All.clear();
  for (ByName &Family : make_second_range(Families))
    for (std::vector<Case> &Namesakes : make_second_range(Family))
      append_range(All, Namesakes);
  return All;
}

Expected<std::vector<Case>> selectCases(const Programs &All,
                                        const Selection &Asked, Host &Where,
                                        const Lister &List,
                                        std::vector<std::string> *LeftOut) {
  std::vector<Case> Chosen;
  for (const auto &B : All) {
    Expected<std::vector<Benchmark>> Found = List(*B, Asked, Where);
    if (!Found)
      return Found.takeError();
    if (Error E = checkFound(*B, *Found, Asked))
      return E;
    StringMap<unsigned> Uses;
    for (Benchmark &S : underRegime(*Found, Asked.Regime)) {
      S.Id.Variant = B->From->How.Label;
      S.Id.Occurrence = Uses[S.Id.name()]++;
      Chosen.push_back(caseFor(std::move(S)));
    }
  }
  std::vector<std::string> Filtered = applyFilter(Chosen, Asked);
  if (LeftOut) {
    std::set<std::string> Names(Filtered.begin(), Filtered.end());
    for (const auto &B : All)
      for (const Unit &U : B->Units)
        for (const std::string &Name : U.Usual)
          if (!Asked.Functions.empty() && !is_contained(Asked.Functions, Name))
            Names.insert(Name);
    LeftOut->assign(Names.begin(), Names.end());
  }
  if (all_of(Chosen, [](const Case &C) { return C.VersionOf.has_value(); }))
    return failAs<NothingMatches>("the filter '" + Asked.Filter +
                                  "' leaves none of " + listNames(Filtered));
  if (Asked.Latency && none_of(Chosen, [](const Case &C) {
        return C.Result.Mode == CallMode::Latency;
      }))
    return createStringError("--latency needs a benchmark whose result can be "
                             "its first argument, as in 'int f(int x = 3)'");
  return inOrder(std::move(Chosen));
}

} // namespace jitbench
