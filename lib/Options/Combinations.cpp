// What options mean together.

#include "Parsing.h"
#include "jitbench/Harness/FunctionNames.h"
#include "jitbench/Options/Snippet.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace jitbench::option;

namespace jitbench {

Error chooseFormats(ArrayRef<Output> Saved, std::optional<Format> Named,
                    OutputOptions &Writing) {
  bool Taken = false;
  for (const auto &[Path, Unknown, Within] : Saved) {
    std::string Extension = sys::path::extension(Path).substr(1).lower();
    std::optional<Format> Implied = Extension == "md"    ? Format::Markdown
                                    : Extension == "txt" ? Format::Table
                                    : Extension == "htm"
                                        ? Format::Html
                                        : fromName<Format>(Extension);
    if (!Implied && !Named)
      return createStringError("-o '" + Path +
                               "' needs --format, or an extension such as "
                               ".json, .csv, .md, .html, .svg or .txt");
    bool Takes =
        Named && (!Implied || Implied == Named ||
                  (Implied == Format::Json &&
                   is_contained({Format::Gbench, Format::Lnt}, *Named)));
    Writing.Files.push_back(
        {Path, (Takes ? Named : Implied).value_or(Format::Table), Within});
    Taken |= Takes;
  }
  if (Named && !Taken)
    Writing.Printed = *Named;
  return Error::success();
}

void derive(Request &O) {
  O.Choosing.Baseline = O.Comparing.Baseline;
  if (O.Action == Command::Functions)
    O.Choosing.InProgram = {AnyFunction};
  if (O.Choosing.InProgram.empty() && !O.Building.Target.empty())
    O.Choosing.InProgram = {"main"};
  // Each sample is then a whole run of the program.
  constexpr double ForPrograms = 5;
  if (Settings &S = O.Sampling.Experiment;
      !O.Choosing.InProgram.empty() && S.ExtendsGates && S.TimeLimitNs)
    *S.TimeLimitNs *= ForPrograms;
  O.Comparing.By = O.Sampling.Experiment.Compared;
  O.Building.KeepIR = O.Insight.IR;
  O.Writing.SeeksAnswers = O.Comparing.CheckResults == ResultCheck::Require;
  O.Insight.BuildCosts |= any_of(O.Comparing.Gates, [](const Gate &G) {
    return G.What == Quantity::CompileTime;
  });
  O.Writing.Shown.BuildCosts = O.Insight.BuildCosts;
  O.Choosing.Regime.Percentiles |= any_of(
      O.Comparing.Gates, [](const Gate &G) { return G.Rank || G.OtherRank; });
  O.Running.Untimed = O.Action == Command::Once;
  O.Running.OnlyLists = O.Action == Command::List;
  // The file's own directives may have asked for one.
  if (O.Running.Untimed)
    O.Choosing.Regime = {};
  O.Comparing.MayBeEmpty = O.Action == Command::Watch;
  for (const Variant &V : O.Building.Variants)
    O.Comparing.Variants.push_back(V.Label);
  O.Choosing.Answers = O.Insight.Suggest ||
                       (O.Comparing.CheckResults != ResultCheck::Off &&
                        (O.Comparing.compares() || O.Action == Command::Watch));
  O.Choosing.InOneProgram =
      O.Comparing.compares() || O.Insight.Suggest || O.Building.Pgo;
  O.Insight.Profile |= O.Writing.writes(Format::Folded);
  O.Insight.ForPage =
      O.Writing.writes(Format::Html) ||
      std::ranges::count(O.Writing.Files, Format::Json, &Output::Kind);
}

static Error checkRegime(const Selection &Asked) {
  const RegimeOptions &R = Asked.Regime;
  if (R.Cold && !R.Threads.empty())
    return createStringError(
        "--cold and --threads mean nothing together: each thread would warm "
        "the data that the others share");
  if (Asked.Latency && (R.Cold || R.Percentiles))
    return createStringError(
        Twine(R.Cold ? "--cold" : "--percentiles") +
        " and --latency mean nothing together: a call that is timed alone has "
        "no call before it to wait for");
  if (!R.Threads.empty() &&
      is_contained(map_range(Asked.Sweeps, std::mem_fn(&Sweep::Name)),
                   "threads"))
    return createStringError("--threads and --set threads would give two "
                             "things one name; rename the constant");
  return Error::success();
}

static Error checkInProgram(const Request &O, ArrayRef<GivenOption> Given) {
  if (!O.Building.Target.empty() && O.Building.BuildFolder.empty())
    return createStringError(
        "--cmake-target needs -p, with the project's build folder");
  for (const GivenOption &Option : Given)
    if (!O.Choosing.InProgram.empty() &&
        (is_contained({OPT_e, OPT_function, OPT_latency, OPT_cold, OPT_threads,
                       OPT_bytes, OPT_items, OPT_explain, OPT_counters, OPT_ir},
                      Option.Id) ||
         (Option.Id == OPT_metric && Option.Value != "time")))
      return createStringError(
          Option.Spelling +
          " does not apply to a function that is timed in its program");
  return Error::success();
}

Error checkCombinations(const Request &O, ArrayRef<GivenOption> Given,
                        ArrayRef<ArgumentList> Lists) {
  if (!O.Choosing.Setup.empty() && O.Choosing.Expressions.empty())
    return createStringError("--setup needs an -e to prepare for");
  for (const GivenOption &Option : Given)
    if ((O.Action == Command::Once || O.Action == Command::List) &&
        (is_contained({OPT_expect, OPT_fail_if_slower}, Option.Id) ||
         (O.Action == Command::Once &&
          is_contained(
              {OPT_cold, OPT_percentiles, OPT_threads, OPT_bytes, OPT_items},
              Option.Id))) &&
        Lists[Option.List].Origin.empty())
      return createStringError(
          Option.Spelling +
          " needs a measurement, which --once and --list do not make");
  if (O.Comparing.Bisect && O.Building.Variants.size() != 2 &&
      !O.Comparing.Against.starts_with("git:"))
    return createStringError(
        "--bisect needs two --variant options, the baseline and the slower "
        "one, or --against=git:REV");
  if (!O.Host.empty() && (O.Running.Debugger || O.Running.PerfMap))
    return createStringError("--debugger and --perf-map leave --host no way to "
                             "clear up; run jitbench on that machine");
  if (O.Action == Command::Watch && is_contained(O.Inputs, "-"))
    return createStringError("--watch cannot watch standard input");
  for (const GivenOption &Option : Given)
    if (is_contained(
            {OPT_cold, OPT_percentiles, OPT_threads, OPT_bytes, OPT_items},
            Option.Id) &&
        any_of(O.Inputs, isResultsFile))
      return createStringError(Option.Spelling +
                               " needs a source to measure; saved results stay "
                               "as they were measured");
  if (O.Comparing.Bisect &&
      (O.Building.Pgo ||
       any_of(O.Building.Variants, std::mem_fn(&Variant::Pgo))))
    return createStringError("--bisect cannot search builds with --pgo; record "
                             "a profile, and pass -fprofile-use");
  if (Error E = checkInProgram(O, Given))
    return E;
  return checkRegime(O.Choosing);
}

} // namespace jitbench
