// Google Benchmark's JSON, for compare.py and llvm-test-suite.

#include "Counters.h"
#include "Text.h"
#include "Writers.h"
#include "jitbench/Core/Units.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace jitbench {

static void addEntries(const BenchmarkResult &B, const std::string &Name,
                       json::Object Common, json::Array &Entries) {
  std::vector<double> Times =
      B.RepetitionsNs.empty() ? std::vector{B.TimeNs} : B.RepetitionsNs;
  std::optional<double> UnitNs = parseDuration("1" + B.TimeUnit);
  Common.try_emplace("run_name", Name);
  Common.try_emplace("repetitions", Times.size());
  Common.try_emplace("threads", B.Threads);
  Common.try_emplace("time_unit", UnitNs ? validText(B.TimeUnit) : "ns");
  if (!B.Label.empty())
    Common["label"] = validText(B.Label);
  if (B.Error) {
    Common["error_occurred"] = true;
    Common["error_message"] = validText(*B.Error);
  }

  auto Add = [&](const std::string &Title, const char *Type, double Ns,
                 uint64_t Iterations) -> json::Object & {
    json::Object Entry = Common;
    Entry["name"] = Title;
    Entry["run_type"] = Type;
    Entry["iterations"] = Iterations;
    Entry["real_time"] = Ns / UnitNs.value_or(1);
    Entry["cpu_time"] =
        Ns / UnitNs.value_or(1) * (B.TimeNs ? B.CpuNs / B.TimeNs : 1);
    Entries.push_back(std::move(Entry));
    return *Entries.back().getAsObject();
  };
  for (auto [Index, Ns] : enumerate(Times)) {
    json::Object &Entry = Add(Name, "iteration", Ns,
                              B.Iterations * B.samples().size() / Times.size());
    Entry["repetition_index"] = Index;
    for (const auto &[Counter, Value] : titledCounters(B))
      Entry.try_emplace(validText(Counter), Value);
  }
  if (Times.size() < 2)
    return;
  for (auto [Aggregate, Ns] :
       {std::pair("mean", mean(Times)), std::pair("median", median(Times)),
        std::pair("stddev", standardDeviation(Times))}) {
    json::Object &Entry =
        Add(Name + "_" + Aggregate, "aggregate", Ns, Times.size());
    Entry["aggregate_name"] = Aggregate;
    Entry["aggregate_unit"] = "time";
  }
}

void writeGbench(const RunResults &Results, raw_ostream &Out) {
  json::Array Entries;
  // For each family, its number and the instances so far.
  StringMap<std::pair<size_t, size_t>> Families;
  for (const BenchmarkResult &B : Results.Benchmarks) {
    std::string Name =
        validText(Results.uniqueName(B.Name, B.Variant, B.RunId));
    auto &[Family, Instances] =
        Families
            .try_emplace(Results.uniqueName(B.Id.family(), "", B.RunId),
                         Families.size(), 0)
            .first->second;
    addEntries(B, Name,
               json::Object{{"family_index", Family},
                            {"per_family_instance_index", Instances++}},
               Entries);
  }
  const Context &Run = Results.Contexts.front();
  json::OStream Json(Out, 1);
  Json.object([&] {
    Json.attribute(
        "context",
        json::Object{{"date", formatTimestamp(Run.Timestamp)},
                     {"host_name", validText(Run.Host)},
                     {"executable", validText(join(Run.Inputs, " "))},
                     {"library_version", "jitbench " + validText(Run.Version)},
                     {"library_build_type", "release"},
                     {"json_schema_version", 1}});
    Json.attribute("benchmarks", std::move(Entries));
  });
  Out << '\n';
}

} // namespace jitbench
