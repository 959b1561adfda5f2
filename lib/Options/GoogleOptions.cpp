// Google Benchmark's options, where jitbench has no twin of them.

#include "Parsing.h"
#include "jitbench/ABI/PerfEvent.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace jitbench {

using namespace option;

constexpr StringLiteral WithoutEffect[] = {
    "color", "counters_tabular", "display_aggregates_only",
    "enable_random_interleaving", "min_warmup_time"};
constexpr StringLiteral Honoured[] = {"context",
                                      "dry_run",
                                      "filter",
                                      "format",
                                      "list_tests",
                                      "min_time",
                                      "out",
                                      "out_format",
                                      "perf_counters",
                                      "repetitions",
                                      "report_aggregates_only",
                                      "time_unit"};

std::vector<ArgumentList> googleVariables() {
  std::vector<ArgumentList> Lists;
  for (StringRef Name : concat<const StringLiteral>(Honoured, WithoutEffect)) {
    std::string Variable = "BENCHMARK_" + Name.upper(),
                Value = sys::Process::GetEnv(Variable).value_or("");
    if (!Value.empty())
      Lists.push_back(
          {{"--benchmark_" + Name.str() + "=" + Value}, "", Variable});
  }
  return Lists;
}

bool meansTrue(StringRef Value) {
  return !is_contained({"false", "f", "no", "n", "off", "0"}, Value.lower());
}

Expected<std::vector<GivenOption>>
translateGoogleOption(const GivenOption &Option, GoogleOptions &Google) {
  auto [Name, Value] = StringRef(Option.Value).split('=');
  std::vector<GivenOption> Own;
  auto Add = [&](ID Id, const std::string &Text) {
    Own.push_back({Id, Text, Option.Spelling, Option.List});
  };
  if (Option.Id == OPT_benchmark_verbosity) {
    Google.Ignored.emplace_back("--v");
  } else if (is_contained(WithoutEffect, Name)) {
    Google.Ignored.push_back("--benchmark_" + Name.str());
  } else if (Name == "report_aggregates_only") {
    Google.AggregatesOnly = meansTrue(Value);
  } else if (Name == "dry_run") {
    if (meansTrue(Value))
      for (auto [Id, Text] : {std::pair(OPT_samples, "1"),
                              {OPT_warmups, "0"},
                              {OPT_benchmark_min_time, "1x"}})
        Add(Id, Text);
  } else if (Name == "time_unit") {
    if (!is_contained({"ns", "us", "ms", "s"}, Value))
      return createStringError("must be one of ns, us, ms, s");
    Google.TimeUnit = Value;
  } else if (Name == "context") {
    for (StringRef Pair : split(Value, ',')) {
      if (!Pair.contains('='))
        return createStringError(
            "needs KEY=VALUE, with commas between several");
      Google.Context.push_back(
          {Pair.split('=').first.str(), Pair.split('=').second.str()});
    }
  } else if (Name == "perf_counters") {
    for (StringRef Event : split(Value, ','))
      if (any_of(PerfEvents, [&](const PerfEvent &E) {
            return Event.equals_insensitive(E.Name);
          }))
        Add(OPT_counters, Event.lower());
      else if (!Event.empty())
        Google.Ignored.push_back("the counter " + Event.str());
  } else {
    return createStringError(
        "is none of Google Benchmark's options; see --help");
  }
  return Own;
}

} // namespace jitbench
