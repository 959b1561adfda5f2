// Google Benchmark's JSON, for compare.py, llvm-test-suite and dashboards.

#include "Tables/Tables.h"
#include "Text.h"
#include "Writers.h"
#include "jitbench/Core/Units.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

static double unitNs(const BenchmarkResult &B) {
  return parseDuration("1" + B.TimeUnit).value_or(1);
}

static std::vector<Figures> repetitionsOf(const BenchmarkResult &B) {
  std::vector<Figures> Each = B.Repetitions;
  if (Each.empty())
    Each = {{"", false, B.TimeNs, B.TimeNs ? B.CpuNs : 0, B.Counters}};
  for (Figures &One : Each)
    One.Counters =
        titledCounters({.Counters = One.Counters, .Counts = B.Counts});
  return Each;
}

static double variation(Samples Values) {
  return mean(Values) ? standardDeviation(Values) / mean(Values) : 0;
}

static Figures aggregate(ArrayRef<Figures> Each, const char *Name,
                         double (*Compute)(Samples)) {
  auto Over = [&](auto Figure) {
    return Compute(to_vector(map_range(Each, Figure)));
  };
  Figures All{Name, Compute == variation,
              Over([](const Figures &F) { return F.TimeNs; }),
              Over([](const Figures &F) { return F.CpuNs; })};
  for (const std::string &Counter : make_first_range(Each.front().Counters))
    All.Counters[Counter] = Over([&](const Figures &F) {
      return F.Counters.contains(Counter) ? F.Counters.at(Counter) : 0;
    });
  return All;
}

/// JSON has no word for what is not finite.
static json::Value finite(double Value) {
  return std::isfinite(Value) ? Value : 0;
}

static json::Object entryFor(const BenchmarkResult &B, const std::string &Name,
                             const std::string &Aggregate, json::Object Entry) {
  Entry["name"] = Aggregate.empty() ? Name : Name + "_" + validText(Aggregate);
  Entry["run_name"] = Name;
  Entry["run_type"] = Aggregate.empty() ? "iteration" : "aggregate";
  Entry["repetitions"] = std::max<size_t>(B.RepetitionsNs.size(), 1);
  Entry["threads"] = B.Threads;
  Entry["time_unit"] =
      parseDuration("1" + B.TimeUnit) ? validText(B.TimeUnit) : "ns";
  if (!Aggregate.empty())
    Entry["aggregate_name"] = validText(Aggregate);
  if (!B.Label.empty())
    Entry["label"] = validText(B.Label);
  if (B.Error) {
    Entry["error_occurred"] = true;
    Entry["error_message"] = validText(*B.Error);
  }
  return Entry;
}

static void addEntries(const BenchmarkResult &B, const std::string &Name,
                       const json::Object &Indices, json::Array &Entries) {
  std::vector<Figures> Each = repetitionsOf(B), Aggregates;
  if (Each.size() > 1)
    Aggregates = {aggregate(Each, "mean", mean),
                  aggregate(Each, "median", median),
                  aggregate(Each, "stddev", standardDeviation),
                  aggregate(Each, "cv", variation)};
  append_range(Aggregates, B.Statistics);
  auto Add = [&](const Figures &F, uint64_t Iterations, const char *Key,
                 json::Value Value) {
    json::Object Entry = entryFor(B, Name, F.Name, Indices);
    Entry[Key] = std::move(Value);
    Entry["iterations"] = Iterations;
    Entry["real_time"] = finite(F.TimeNs / (F.IsShare ? 1 : unitNs(B)));
    Entry["cpu_time"] = finite(F.CpuNs / (F.IsShare ? 1 : unitNs(B)));
    for (const auto &[Counter, Figure] : F.Counters)
      Entry.try_emplace(validText(Counter), finite(Figure));
    if (F.Name.empty() && B.CodeBytes)
      Entry.try_emplace("code_bytes", B.CodeBytes);
    if (F.Name.empty() && B.CompileIntervalNs)
      Entry.try_emplace("compile_ns", B.CompileNs);
    if (F.Name.empty())
      for (const auto &[Title, Ns] : furtherTimes(B))
        Entry.try_emplace(Title, Ns);
    Entries.push_back(std::move(Entry));
  };
  for (auto [Index, One] : enumerate(Each))
    if (!B.AggregatesOnly || Aggregates.empty())
      Add(One, B.Iterations * B.sampleCount() / Each.size(), "repetition_index",
          Index);
  for (const Figures &All : Aggregates)
    Add(All, Each.size(), "aggregate_unit",
        All.IsShare ? "percentage" : "time");
}

static double curveAt(StringRef Curve, const Growth &At) {
  double Power = Curve == "N^3"   ? 3
                 : Curve == "N^2" ? 2
                                  : Curve.starts_with("N");
  return Curve == "f(N)"
             ? At.Value
             : std::pow(At.Size, Power) *
                   (Curve.ends_with("lgN") ? std::log2(At.Size) : 1);
}

/// By plain least squares, as the original does: the coefficient, and the root
/// mean square error over the mean time.
static std::pair<double, double> fit(ArrayRef<const BenchmarkResult *> Family,
                                     StringRef Curve,
                                     double BenchmarkResult::*Time) {
  double Products = 0, Squares = 0, Total = 0, Errors = 0;
  for (const BenchmarkResult *B : Family) {
    Products += B->*Time * curveAt(Curve, *B->Complexity);
    Squares += std::pow(curveAt(Curve, *B->Complexity), 2);
    Total += B->*Time;
  }
  for (const BenchmarkResult *B : Family)
    Errors += std::pow(
        B->*Time - Products / Squares * curveAt(Curve, *B->Complexity), 2);
  return {Products / Squares, std::sqrt(Errors * Family.size()) / Total};
}

static void addComplexity(ArrayRef<const BenchmarkResult *> Family,
                          const std::string &Name, size_t Index,
                          json::Array &Entries) {
  const BenchmarkResult &First = *Family.front();
  std::string Curve = validText(First.Complexity->Curve);
  if (Curve == "auto")
    Curve = std::ranges::min(
        {"(1)", "lgN", "N", "NlgN", "N^2", "N^3"}, {}, [&](const char *Each) {
          return fit(Family, Each, &BenchmarkResult::CpuNs).second;
        });
  auto [Coefficient, Error] = fit(Family, Curve, &BenchmarkResult::CpuNs);
  json::Object Indices{{"family_index", Index},
                       {"per_family_instance_index", 0}};
  json::Object BigO = entryFor(First, Name, "BigO", Indices),
               RMS = entryFor(First, Name, "RMS", Indices);
  BigO["aggregate_unit"] = "time";
  BigO["big_o"] = Curve;
  BigO["cpu_coefficient"] = finite(Coefficient / unitNs(First));
  BigO["real_coefficient"] = finite(
      fit(Family, Curve, &BenchmarkResult::TimeNs).first / unitNs(First));
  RMS["aggregate_unit"] = "percentage";
  RMS["rms"] = finite(Error);
  RMS.erase("time_unit");
  Entries.push_back(std::move(BigO));
  Entries.push_back(std::move(RMS));
}

static json::Object contextOf(const RunResults &Results) {
  const Context &Run = Results.Contexts.front();
  json::Array Caches;
  for (const CacheLevel &C : Run.Caches)
    Caches.push_back(json::Object{{"type", validText(C.Type)},
                                  {"level", C.Level},
                                  {"size", C.Bytes},
                                  {"num_sharing", C.Sharing}});
  std::vector<double> Rates;
  for (const BenchmarkResult &B : Results.Benchmarks)
    if (B.TimeNs)
      Rates.push_back(1e3 * B.Cycles / B.TimeNs);
  json::Object All{
      {"date", formatTimestamp(Run.Timestamp)},
      {"host_name", validText(Run.Host)},
      {"executable", validText(join(Run.Inputs, " "))},
      {"num_cpus", Run.Cpus},
      {"mhz_per_cpu", finite(Rates.empty() ? 0 : std::round(median(Rates)))},
      {"caches", std::move(Caches)},
      {"load_avg", json::Array()},
      {"library_version", "jitbench " + validText(Run.Version)},
      {"library_build_type", "release"},
      {"json_schema_version", 1}};
  for (const auto &[Key, Value] : Run.Custom)
    All.try_emplace(validText(Key), validText(Value));
  return All;
}

void writeGbench(const RunResults &Results, raw_ostream &Out) {
  struct Family {
    size_t Index, Instances = 0;
    /// For each variant.
    MapVector<StringRef, std::vector<const BenchmarkResult *>> Growing;
    const BenchmarkResult *Last = nullptr;
  };
  StringMap<Family> Families;
  auto FamilyOf = [&](const BenchmarkResult &B) -> Family & {
    return Families
        .try_emplace(Results.uniqueName(B.Id.family(), "", B.RunId),
                     Family{Families.size()})
        .first->second;
  };
  for (const BenchmarkResult &B : Results.Benchmarks) {
    FamilyOf(B).Last = &B;
    if (B.Complexity && !B.Error)
      FamilyOf(B).Growing[B.Variant].push_back(&B);
  }

  json::Array Entries;
  for (const BenchmarkResult &B : Results.Benchmarks) {
    Family &Own = FamilyOf(B);
    addEntries(B, validText(Results.uniqueName(B.Name, B.Variant, B.RunId)),
               json::Object{{"family_index", Own.Index},
                            {"per_family_instance_index", Own.Instances++}},
               Entries);
    for (const auto &[Variant, Members] : Own.Growing)
      if (&B == Own.Last && Members.size() > 1)
        addComplexity(Members,
                      validText(Results.uniqueName(B.Id.family(), Variant.str(),
                                                   B.RunId)),
                      Own.Index, Entries);
  }
  json::OStream Json(Out, 1);
  Json.object([&] {
    Json.attribute("context", contextOf(Results));
    Json.attribute("benchmarks", std::move(Entries));
  });
  Out << '\n';
}

} // namespace jitbench
