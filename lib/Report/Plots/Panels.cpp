// A sweep as it is shown: for each function, one parameter against the others.

#include "Plots.h"
#include "jitbench/Support/Sizes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace jitbench {

using Members = std::vector<const BenchmarkResult *>;
using ValuesByName =
    MapVector<std::string, std::vector<std::string>, StringMap<unsigned>>;

/// Google Benchmark's arguments go by their names, or else by their places.
static SweepPoint parametersOf(const BenchmarkId &Id) {
  SweepPoint All;
  for (StringRef Argument : drop_begin(split(Id.Arguments, '/')))
    if (auto [Name, Value] = Argument.split(':'); !Value.empty())
      All.push_back({Name.str(), Value.str()});
    else
      All.push_back({All.empty() ? "argument"
                                 : "argument " + std::to_string(All.size() + 1),
                     Argument.str()});
  append_range(All, Id.Point);
  return All;
}

static ValuesByName whatVaries(const Members &Family) {
  ValuesByName Found;
  for (const BenchmarkResult *B : Family)
    for (const auto &[Name, Value] : parametersOf(B->Id))
      if (!is_contained(Found[Name], Value))
        Found[Name].push_back(Value);
  Found.remove_if([](const auto &Each) { return Each.second.size() < 2; });
  return Found;
}

static bool areNumbers(ArrayRef<std::string> Values) {
  return all_of(Values, [](const std::string &Value) {
    return sizeOf(Value).has_value();
  });
}

/// The parameter whose values --baseline has compared, if any.
static std::string
comparedParameter(const Members &Family,
                  const std::multimap<StringRef, StringRef> &Baselines) {
  StringMap<const BenchmarkResult *> ByName;
  for (const BenchmarkResult *B : Family)
    ByName[B->Name] = B;
  for (const BenchmarkResult *B : Family)
    for (StringRef Name :
         make_second_range(make_range(Baselines.equal_range(B->Name))))
      if (const BenchmarkResult *Base = ByName.lookup(Name))
        for (auto [Own, Other] : zip(B->Id.Point, Base->Id.Point))
          if (Own != Other)
            return Own.Name;
  return "";
}

static Panel panelOf(const std::string &Function, const Members &Family,
                     const std::string &Compared) {
  ValuesByName Varying = whatVaries(Family);
  Panel P{.Function = Function,
          .Values = {""},
          .HasSeveralParameters =
              Varying.size() > 1 && Family.front()->Id.Arguments.empty()};
  std::tuple<bool, bool, bool, size_t> Best;
  for (const auto &[Name, Values] : Varying)
    if (std::tuple Own(areNumbers(Values), Name != Compared, Name != "threads",
                       Values.size());
        Own >= Best) {
      Best = Own;
      P.Parameter = Name;
      P.Values = Values;
      P.IsNumeric = areNumbers(Values);
    }
  P.AreAlternatives = P.Parameter == "threads" || !Varying.contains("threads");
  // Where nothing else is to be chosen, a second number may be a block size.
  auto IsSize = [&](const std::string &Name) {
    return Name != Compared && areNumbers(Varying[Name]);
  };
  bool HasChoice =
      !Family.front()->Variant.empty() ||
      any_of(make_first_range(Varying), [&](const std::string &Name) {
        return Name != P.Parameter && !IsSize(Name);
      });

  StringMap<size_t> Places;
  for (const BenchmarkResult *B : Family) {
    std::vector<std::string> Parts;
    std::string Sizes;
    size_t Row = 0;
    for (const auto &[Name, Value] : parametersOf(B->Id))
      if (Name == P.Parameter)
        Row = find(P.Values, Value) - P.Values.begin();
      else if (Varying.contains(Name)) {
        Parts.push_back(
            Varying.size() == 2 && !sizeOf(Value) ? Value : Name + "=" + Value);
        Sizes += HasChoice && IsSize(Name) ? Value + " " : "";
      }
    if (B->Id.Occurrence)
      Parts.push_back("#" + std::to_string(B->Id.Occurrence + 1));
    std::string Name =
        Parts.empty() ? B->Variant : displayName(join(Parts, ", "), B->Variant);
    auto [Place, IsNew] = Places.try_emplace(Name, P.All.size());
    if (IsNew)
      P.All.push_back({Name, Members(P.Values.size()), Sizes});
    P.All[Place->second].Results[Row] = B;
  }
  return P;
}

std::vector<Panel> panelsOf(const RunResults &Results, const Context &Run) {
  MapVector<std::string, Members, StringMap<unsigned>> Families;
  for (const BenchmarkResult &B : Results.Benchmarks)
    if (B.RunId == Run.RunId)
      Families[B.Id.family()].push_back(&B);
  std::multimap<StringRef, StringRef> Baselines;
  for (const Comparison &C : Results.Comparisons)
    if (C.RunId == Run.RunId && C.Name != C.BaselineName)
      Baselines.emplace(C.Name, C.BaselineName);
  std::vector<Panel> All;
  for (const auto &[Function, Family] : Families)
    All.push_back(
        panelOf(Function, Family, comparedParameter(Family, Baselines)));
  return All;
}

} // namespace jitbench
