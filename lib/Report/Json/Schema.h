// The members of each record in a results file, for writing and reading alike.
// docs/reference/results.md describes them. A member added within a version is
// either optional, and empty where a file lacks it, or is supplied by
// migrate().

#ifndef JITBENCH_LIB_REPORT_JSON_SCHEMA_H
#define JITBENCH_LIB_REPORT_JSON_SCHEMA_H

#include "Tables/Tables.h"
#include "jitbench/Core/Run.h"
#include "llvm/Support/JSON.h"

namespace jitbench::schema {

/// Brings what an earlier release has saved up to date.
void migrate(llvm::json::Object &Results);

/// Microseconds in memory, and ISO 8601 in the file.
struct Time {
  int64_t &Microseconds;
};
/// A figure that the user's code has made, and so may be below zero.
struct Signed {
  double &Value;
};
/// A bool that appears as one of two words.
struct Choice {
  bool &Value;
  const char *IfTrue, *IfFalse;
};

template <typename IO> void members(IO &Io, Settings &S) {
  Io("preset", S.Preset);
  Io("warmups", S.Warmups);
  Io("min_samples", S.MinSamples);
  Io("trusted_samples", S.TrustedSamples);
  Io("max_samples", S.MaxSamples);
  Io("margin", S.Margin);
  Io("margin_floor_ns", S.MarginFloorNs);
  Io("confidence", S.Confidence);
  Io("statistic", S.Reported);
  Io("compensation", S.Method);
  Io("batch_time_ns", S.BatchNs);
  Io("adapt_batch", S.AdaptBatch);
  Io("time_limit_ns", S.TimeLimitNs);
  Io("min_time_ns", S.MinTimeNs);
  Io("fixed_calls", S.FixedCalls);
  Io("noise_threshold", S.NoiseThreshold);
  Io.optional("loosest_margin", S.LoosestMargin);
  Io.optional("seed", S.Seed);
  Io("predictor", S.Branches);
  Io.optional("metric", S.Compared);
}

template <typename IO> void members(IO &Io, Assignment &A) {
  Io("name", A.Name);
  Io("value", A.Value);
}

template <typename IO> void members(IO &Io, CacheLevel &C) {
  Io("type", C.Type);
  Io("level", C.Level);
  Io("size", C.Bytes);
  Io("num_sharing", C.Sharing);
}

struct Timer {
  Context &Of;
};
template <typename IO> void members(IO &Io, Timer &T) {
  Io("name", T.Of.TimerName);
  Io("cost_ns", T.Of.TimerCostNs);
  Io("resolution_ns", T.Of.TimerResolutionNs);
}

template <typename IO> void members(IO &Io, RegimeOptions &R) {
  Io("cold", R.Cold);
  Io("percentiles", R.Percentiles);
  Io("threads", R.Threads);
  Io("bytes", R.Bytes);
  Io("items", R.Items);
}

template <typename IO> void members(IO &Io, Context &C) {
  Io("run_id", C.RunId);
  Io("timestamp", Time{C.Timestamp});
  Io("host", C.Host);
  Io("platform", C.Platform);
  Io("cpu", C.CPU);
  Io("jitbench_version", C.Version);
  Io("compiler", C.Compiler);
  Io("inputs", C.Inputs);
  Io("flags", C.Flags);
  Io("experiment", C.Experiment);
  Io("timer", Timer{C});
  Io("cycles", Choice{C.CyclesCounted, "counted", "estimated"});
  Io.optional("cpus", C.Cpus);
  Io.optional("caches", C.Caches);
  Io.optional("custom", C.Custom);
  Io.optional("revision", C.Revision);
  Io.optional("regime", C.Regime);
  Io.optional("variants", C.Variants);
  Io.optional("standard_library", C.StandardLibrary);
  Io.optional("core_kind", C.CoreKind);
}

template <typename IO> void members(IO &Io, Location &L) {
  Io("file", L.File);
  Io("line", L.Line);
  Io("column", L.Column);
}

template <typename IO> void members(IO &Io, Overheads &O) {
  Io("timer_ns", O.TimerNs);
  Io("empty_ns", O.EmptyNs);
  Io("subtracted_ns", O.SubtractedNs);
}

template <typename IO> void members(IO &Io, Warning &W) {
  Io("kind", W.Kind);
  Io("message", W.Message);
  Io("remedy", W.Remedy);
  Io.derived("location", *Io.Where);
}

template <typename IO> void members(IO &Io, Measurement &M) {
  Io("objective", M.Purpose);
  Io("time_ns", M.TimeNs);
  Io("cycles", M.Cycles);
  Io("timestamp", Time{M.Timestamp});
  Io.optional("process", M.Process);
}

template <typename IO> void members(IO &Io, TimeMode &M) {
  Io("time_ns", M.TimeNs);
  Io("share", M.Share);
}

template <typename IO> void members(IO &Io, Listing &L) {
  Io("title", L.Title);
  Io("text", L.Text);
  Io("page_only", L.PageOnly);
  Io.optional("shares", L.Shares);
}

template <typename IO> void members(IO &Io, BenchmarkId &Id) {
  Io("function", Id.Function);
  Io("place", Id.Place);
  Io("arguments", Id.Arguments);
  Io("parameters", Id.Point);
  Io("occurrence", Id.Occurrence);
}

template <typename IO> void members(IO &Io, Figures &F) {
  Io("name", F.Name);
  Io("is_share", F.IsShare);
  Io("time_ns", Signed{F.TimeNs});
  Io("cpu_ns", Signed{F.CpuNs});
  Io("counters", F.Counters);
}

template <typename IO> void members(IO &Io, Growth &G) {
  Io("curve", G.Curve);
  Io("size", Signed{G.Size});
  Io("value", Signed{G.Value});
}

template <typename IO> void members(IO &Io, MadeUpInput &In) {
  Io("name", In.Name);
  Io("declaration", In.Declaration);
  Io("value", In.Value);
  Io("remark", In.Remark);
  Io.optional("kind", In.Kind);
}

template <typename IO> void members(IO &Io, ProfileLine &L) {
  Io("file", L.File);
  Io("line", L.Line);
  Io("function", L.Function);
  Io("callee", L.Callee);
  Io("text", L.Text);
  Io("share", L.Share);
}

template <typename IO> void members(IO &Io, ProfileStack &S) {
  Io("frames", S.Frames);
  Io("share", S.Share);
}

template <typename IO> void members(IO &Io, Percentile &P) {
  Io("rank", P.Rank);
  Io("time_ns", P.TimeNs);
  Io("interval_ns", P.IntervalNs);
  Io("resolved", P.Resolved);
}

template <typename IO> void members(IO &Io, CallTimes &T) {
  Io("percentiles", T.Percentiles);
  Io("calls", T.Calls);
  Io("separated", T.Separated);
  Io("delayed", T.Delayed);
  Io("longest_delayed_ns", T.LongestDelayedNs);
}

inline std::map<std::string, double>
resolvedPercentiles(const BenchmarkResult &B) {
  std::map<std::string, double> Times;
  if (B.Singly)
    for (const Percentile &P : B.Singly->Percentiles)
      if (P.Resolved)
        Times[nameOfRank(P.Rank)] = P.TimeNs;
  return Times;
}

template <typename IO> void members(IO &Io, WorkAmounts &W) {
  Io("bytes", W.Bytes);
  Io("items", W.Items);
}

template <typename IO> void members(IO &Io, Suggestion &S) {
  Io("change", S.Change);
  Io("assumes", S.Assumes);
  Io("ratio", S.Ratio);
  Io("interval", S.Bounds);
  Io("results", Choice{S.IsClose, "close", "equal"});
}

inline std::map<std::string, double> modelledMisses(const BenchmarkResult &B) {
  std::map<std::string, double> Misses;
  for (const auto &[Id, Count] : B.Counts)
    if (std::string Name = Id.Name; Id.Origin == CounterOrigin::Model) {
      std::ranges::replace(Name, '-', '_');
      Misses[Name] = Count;
    }
  return Misses;
}

struct TitledCounter {
  std::string Title;
  CounterId Id;
};
template <typename IO> void members(IO &Io, TitledCounter &C) {
  Io("title", C.Title);
  Io("origin", C.Id.Origin);
  Io("name", C.Id.Name);
}

/// The file has all counters in one object, and says which are jitbench's.
template <typename IO> void counters(IO &Io, BenchmarkResult &B) {
  std::vector<TitledCounter> Counted;
  for (const auto &[Title, Id] : counterTitles(&B))
    if (Id.Origin != CounterOrigin::User)
      Counted.push_back({Title, Id});
  B.Counters = titledCounters(B);
  Io("counters", B.Counters);
  Io.optional("counter_origins", Counted);
  for (const TitledCounter &C : Counted)
    if (auto Found = B.Counters.extract(C.Title))
      B.Counts[C.Id] = Found.mapped();
}

template <typename IO> void members(IO &Io, BenchmarkResult &B) {
  Io.Where = &B.Where;
  Io("name", B.Name);
  Io("variant", B.Variant);
  Io.derived("status", std::string(B.Error ? "failed" : "ok"));
  Io("error", B.Error);
  Io("location", B.Where);
  Io("id", B.Id);
  B.Id.Variant = B.Variant;
  Io("run_id", B.RunId);
  Io("mode", B.Mode);
  Io.optional("inputs", B.Inputs);
  Io("lacks_inputs", B.LacksInputs);
  Io.optional("code_bytes", B.CodeBytes);
  Io.optional("compile_ns", B.CompileNs);
  Io.optional("compile_interval_ns", B.CompileIntervalNs);
  if (!B.Error) {
    Io("time_ns", B.TimeNs);
    Io("interval_ns", B.IntervalNs);
    Io("cycles", B.Cycles);
    Io("interval_cycles", B.IntervalCycles);
    Io.optional("cycles_unknown", B.CyclesUnknown);
    Io("raw_ns", B.RawNs);
    Io("cpu_ns", B.CpuNs);
    Io("overhead", B.Overhead);
    Io("iterations", B.Iterations);
    Io("relative_margin", B.RelativeMargin);
    Io("stop", B.Stop);
    Io("repetitions_ns", B.RepetitionsNs);
    Io.optional("repetitions", B.Repetitions);
    Io.optional("statistics", B.Statistics);
    Io.optional("aggregates_only", B.AggregatesOnly);
    Io.optional("complexity", B.Complexity);
    Io.optional("modes", B.Modes);
    Io.optional("hot_ns", B.HotNs);
    Io.optional("single_calls", B.Singly);
    Io.derived("percentiles_ns", resolvedPercentiles(B));
    Io.optional("work", B.Work);
    Io.optional("code_copies", B.CodeCopies);
    Io.optional("trained_ns", B.TrainedNs);
    Io.optional("first_call_ns", B.FirstCallNs);
    Io.optional("restored", B.Restored);
    Io.optional("shortfall", B.Shows);
    Io.optional("calls", B.ProgramCalls);
    Io.optional("share", B.Share);
    Io.optional("interval_instructions", B.InstructionInterval);
  }
  Io("label", B.Label);
  Io("time_unit", B.TimeUnit);
  Io("threads", B.Threads);
  Io.derived("modelled", modelledMisses(B));
  Io.optional("suggestions", B.Suggestions);
  counters(Io, B);
  Io("warnings", B.Warnings);
  Io("listings", B.Listings);
  Io.optional("profile", B.Profile);
  Io.optional("stacks", B.Stacks);
  Io("activity", B.Activity);
  Io.optional("samples_left_out", B.SamplesLeftOut);
}

template <typename IO> void members(IO &Io, Comparison &C) {
  Io("name", C.Name);
  Io("variant", C.Variant);
  Io.derived("baseline",
             C.Name == C.BaselineName ? C.BaselineVariant : C.BaselineName);
  Io("baseline_name", C.BaselineName);
  Io("baseline_variant", C.BaselineVariant);
  Io("run_id", C.RunId);
  Io("ratio", C.Ratio);
  Io("interval", C.Bounds);
  Io("verdict", C.Outcome);
  Io("paired", C.Paired);
  Io("timed", C.Timed);
  Io.optional("metric", C.By);
  Io.optional("results", C.Answers.Outcome);
  Io.optional("results_detail", C.Answers.Detail);
  Io.optional("other_input", C.Answers.OtherInput);
}

template <typename IO> void members(IO &Io, Scaling::Point &P) {
  Io("size", P.Size);
  Io("time_ns", P.TimeNs);
  Io.derived("ns_per_element", P.TimeNs / P.Size);
}

template <typename IO> void members(IO &Io, Scaling &S) {
  Io("name", S.Name);
  Io("variant", S.Variant);
  Io("parameter", S.Parameter);
  Io("complexity", S.Complexity);
  Io("coefficient_ns", S.CoefficientNs);
  Io("misfit", S.Misfit);
  Io("points", S.Points);
}

template <typename IO> void members(IO &Io, GateResult &G) {
  Io("condition", G.Condition);
  Io("outcome", G.Outcome);
  Io("evidence", G.Evidence);
}

template <typename IO> void members(IO &Io, RunResults &R) {
  std::vector<Context> Others(R.Contexts.begin() + 1, R.Contexts.end());
  Io("context", R.Contexts.front());
  Io("other_contexts", Others);
  R.Contexts.resize(1);
  R.Contexts.insert(R.Contexts.end(), Others.begin(), Others.end());
  Io("benchmarks", R.Benchmarks);
  Io("comparisons", R.Comparisons);
  Io("scalings", R.Scalings);
  Io("gates", R.Gates);
  Io("notes", R.Notes);
  Io("unmeasured", R.Unmeasured);
  Io("interrupted", R.Interrupted);
  Io.optional("not_reached", R.NotReached);
}

} // namespace jitbench::schema

#endif
