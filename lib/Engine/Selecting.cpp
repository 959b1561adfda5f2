#include "jitbench/Engine/Selecting.h"
#include "jitbench/Engine/Hints.h"
#include "jitbench/Frontend/OneLiner.h"
#include "jitbench/Support/Errors.h"
#include "jitbench/Support/Names.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <set>

using namespace llvm;

namespace jitbench {

static std::vector<Benchmark> harnessed(const BuiltProgram &B,
                                        const Selection &Asked) {
  std::vector<Benchmark> Found;
  StringMap<unsigned> Uses;
  StringSet<> Symbols;
  for (auto [Index, U] : enumerate(B.Units))
    for (const FoundBenchmark &F : U.Benchmarks) {
      // Another source calls it, or has it from the same header.
      bool Repeated = !Symbols.insert(F.Symbol + F.Where.File).second;
      if (Repeated || (Asked.Functions.empty() && B.Imports.contains(F.Symbol)))
        continue;
      Found.push_back({{F.Name},
                       &B.partFor(F),
                       static_cast<unsigned>(Index),
                       B.objectOf(Index, F.Harness + harness::Enter),
                       F});
      ++Uses[F.Name];
    }
  if (Found.size() > 1 && Asked.Functions.empty())
    erase_if(Found,
             [](const Benchmark &S) { return S.Found.Symbol == "main"; });

  StringSet<> Names;
  for (Benchmark &S : Found) {
    for (auto [Index, Text] : enumerate(Asked.Expressions))
      if (S.Found.Name == expressionFunction(Index))
        S.Id.Function = StringRef(Text).trim();
    if (Uses[S.Found.Name] > 1 || !Names.insert(S.Id.Function).second)
      S.Id.Place = S.Found.Where;
  }
  return Found;
}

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

static Error checkOwnLoops(const RegimeOptions &Asked) {
  const std::tuple<bool, StringRef, StringRef> Refused[] = {
      {Asked.Cold, "--cold", "time an ordinary function"},
      {Asked.Percentiles, "--percentiles", "time an ordinary function"},
      {!Asked.Threads.empty(), "--threads", "use Threads()"},
      {!Asked.Bytes.empty(), "--bytes", "use SetBytesProcessed"},
      {!Asked.Items.empty(), "--items", "use SetItemsProcessed"}};
  for (auto [Given, Option, Remedy] : Refused)
    if (Given)
      return createStringError(Option +
                               " does not apply to a Google Benchmark file, "
                               "whose loops are its own; " +
                               Remedy);
  return Error::success();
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
    if (U.DisplacesMain && any_of(harnessed(B, {}), [](const Benchmark &S) {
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
  if (Found.empty())
    return failAs<NoBenchmark>(
        "no benchmark in " + B.Jobs.front().Path + passedOver(B) +
        "\nnote: a benchmark is a function that can be called with no "
        "arguments and that nothing else uses, such as 'int square(int x = 42) "
        "{ return x * x; }'" +
        (frameworkOf(B.Jobs.front().Text).empty()
             ? ""
             : "\nnote: this file is written for " +
                   frameworkOf(B.Jobs.front().Text) +
                   "; give the body of each of its benchmarks a function of "
                   "its own, or name one that they call with --function"));
  return Error::success();
}

std::vector<bool> passFilter(ArrayRef<Benchmark> All, const Selection &Asked) {
  Regex Filter(Asked.Filter);
  // Under --baseline NAME=VALUE, what a benchmark is compared with stays too.
  std::optional<Assignment> Base = baselineValue(Asked.Baseline);
  std::set<std::string> Needed;
  std::vector<bool> Passes;
  for (const Benchmark &S : All) {
    std::string Name = S.Id.name(), Family = S.Id.family();
    bool Matches =
        Filter.match(Name) || (!S.Registered && Filter.match(Family));
    Passes.push_back(Asked.Filter.empty() || Matches != Asked.FilterExcludes ||
                     is_contained({Family, Name}, Asked.Baseline));
    if (Passes.back() && Base)
      Needed.insert(withValue(S.Id, *Base).name());
  }
  for (size_t Index = 0; Base && Index < All.size(); ++Index)
    Passes[Index] = Passes[Index] || Needed.contains(All[Index].Id.name());
  return Passes;
}

Expected<std::vector<Benchmark>>
selectBenchmarks(const Programs &All, const Selection &Asked,
                 RegistrationLister Registered) {
  std::vector<Benchmark> Candidates;
  using ByName =
      MapVector<std::string, std::vector<Benchmark>, StringMap<unsigned>>;
  using Key = std::pair<std::string, unsigned>;
  MapVector<Key, ByName, std::map<Key, unsigned>> Families;
  std::vector<std::string> LeftOut;
  for (const auto &B : All) {
    if (Error E = B->usesGoogleBenchmark() ? checkOwnLoops(Asked.Regime)
                                           : Error::success())
      return E;
    Expected<std::vector<Benchmark>> Found =
        B->usesGoogleBenchmark() ? Registered(*B) : harnessed(*B, Asked);
    if (!Found)
      return Found.takeError();
    if (Error E = checkFound(*B, *Found, Asked))
      return E;
    StringMap<unsigned> Uses;
    for (Benchmark &S : underRegime(*Found, Asked.Regime)) {
      S.Id.Variant = B->From->How.Label;
      S.Id.Occurrence = Uses[S.Id.name()]++;
      Candidates.push_back(std::move(S));
    }
  }
  for (auto [S, Passes] : zip(Candidates, passFilter(Candidates, Asked))) {
    std::string Name = S.Id.name(), Family = S.Id.family();
    if (!Passes) {
      LeftOut.push_back(Name);
      continue;
    }
    // Registered benchmarks keep their order.
    std::vector<Benchmark> &Namesakes =
        Families[{S.Registered ? Name : Family, S.Id.Occurrence}][Name];
    if (none_of(Namesakes, [&](const Benchmark &Other) {
          return Other.From->From == S.From->From;
        }))
      Namesakes.push_back(std::move(S));
  }

  std::vector<Benchmark> Chosen;
  for (ByName &Family : make_second_range(Families))
    for (std::vector<Benchmark> &Namesakes : make_second_range(Family))
      append_range(Chosen, Namesakes);
  if (all_of(Chosen, [](const Benchmark &S) { return S.isOtherVersion(); }))
    return make_error<NothingMatches>("the filter '" + Asked.Filter +
                                          "' leaves none of " +
                                          listNames(LeftOut),
                                      inconvertibleErrorCode());
  if (Asked.Latency && none_of(Chosen, [](const Benchmark &S) {
        return S.Found.Mode == CallMode::Latency;
      }))
    return createStringError("--latency needs a benchmark whose result can be "
                             "its first argument, as in 'int f(int x = 3)'");
  return Chosen;
}

} // namespace jitbench
