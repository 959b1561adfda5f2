// Counts a function's calls in its program, and chooses how to time them.

#include "jitbench/Run/InProgram.h"
#include "Surveyed.h"
#include "jitbench/Harness/FunctionNames.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Support/SortBy.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitbench {

using protocol::Observation;

/// By symbol.
static std::map<std::string, double> callsIn(const FinishedProgram &Counted) {
  std::map<std::string, double> Calls;
  std::string Text = Counted.Of->read(Process::Report);
  for (StringRef Line : split(StringRef(Text).rtrim(), '\n'))
    if (uint64_t Count = 0; !Line.consumeInteger(10, Count))
      Calls[Line.drop_front().ltrim('\1').str()] += Count;
  return Calls;
}

static double sumOf(const std::map<std::string, double> &Calls) {
  return sum_of(make_second_range(Calls));
}

/// Reading the clock around each call is the more precise way, where it changes
/// neither the calls nor the program. Probes are barriers to the optimizer too.
static bool suitsTracing(const Benchmark &S, const ProgramPlan &Plan,
                         Host &Where) {
  constexpr double ProbesNs = 90, MostAdded = 0.04, LeastCallNs = 250,
                   TooRareToSample = 0.002, AboutAsFast = 1.15, LongRunNs = 1e9;
  if (Plan.Calls * ProbesNs > MostAdded * Plan.RunNs)
    return false;
  double PlainNs = Plan.RunNs, TracedNs = HUGE_VAL;
  for (int Tries = Plan.RunNs > LongRunNs ? 2 : 4;
       Tries && TracedNs > AboutAsFast * PlainNs; --Tries) {
    FinishedProgram Run =
        runToEnd(S, Where, {.Observe = Observation::CallTimes});
    double OwnNs = Run.Whole.CallsNs - Run.Whole.Calls * Run.Whole.ProbeNs;
    if (!Run.Error.empty() || (OwnNs < LeastCallNs * Run.Whole.Calls &&
                               OwnNs > TooRareToSample * Run.Whole.WallNs))
      return false;
    TracedNs = std::min(TracedNs, Run.Whole.WallNs);
  }
  // A very short program is mostly page faults.
  constexpr double StartUpNs = 200e3;
  return TracedNs <= AboutAsFast * PlainNs + StartUpNs;
}

static std::string planRuns(const Benchmark &S, ProgramPlan &Plan,
                            Host &Where) {
  FinishedProgram Plain =
      runToEnd(S, Where, {.KeepsOutput = true, .Quiet = true});
  if (std::string Problem = Plain.Error.empty()
                                ? complaintOf(*Plain.Of, Plain.Status, {})
                                : Plain.Error;
      !Problem.empty())
    return Plain.Error.empty() ? word({msg::ProgramFails, Problem}) : Problem;
  Plan = {.Calls = 1,
          .RunNs = Plain.Whole.WallNs,
          .Status = Plain.Status,
          .Waits = Plain.Whole.Slept || Plain.Whole.HadThreads,
          .Shares = std::make_shared<std::vector<double>>()};
  if (S.InProgram == "main" || S.InProgram == AnyFunction)
    return "";
  FinishedProgram Counted = runToEnd(S, Where, {.Observe = Observation::Calls});
  if (!Counted.Error.empty())
    return Counted.Error;
  std::map<std::string, double> Calls = callsIn(Counted);
  append_range(Plan.Symbols, make_first_range(Calls));
  if (!(Plan.Calls = sumOf(Calls)))
    return word({msg::NotCalledInRun, Counted.Status});
  Plan.How = S.From->isByBuiltinCompiler() && suitsTracing(S, Plan, Where)
                 ? ProgramPlan::Traced
                 : ProgramPlan::Sampled;
  // Samples are divided by a count from another run.
  constexpr double MostChange = 0.02;
  if (double Again = Plan.How == ProgramPlan::Sampled
                         ? sumOf(callsIn(runToEnd(
                               S, Where, {.Observe = Observation::Calls})))
                         : Plan.Calls;
      std::abs(Again - Plan.Calls) > MostChange * Plan.Calls)
    return word({msg::CallsVary, static_cast<uint64_t>(Plan.Calls),
                 static_cast<uint64_t>(Again)});
  return "";
}

Survey surveyProgram(const Benchmark &S, Host &Where) {
  Survey Found{.Made = true, .Complete = true};
  Found.Error = planRuns(S, Found.Within, Where);
  return Found;
}

Expected<std::vector<CalledFunction>> listCalledFunctions(Benchmark S,
                                                          Host &Where) {
  constexpr size_t EnoughSamples = 3000;
  constexpr double MostNs = 3e9;
  if (S.Calls = surveyProgram(S, Where); !S.Calls.Error.empty())
    return createStringError("--in-program: any function " + S.Calls.Error);
  FinishedProgram Counted = runToEnd(S, Where, {.Observe = Observation::Calls});
  if (!Counted.Error.empty())
    return createStringError("--in-program: any function " + Counted.Error);
  std::map<std::string, CalledFunction> ByName;
  for (const auto &[Symbol, Calls] : callsIn(Counted))
    ByName[qualifiedName(Symbol)].Calls += Calls;

  std::map<uint64_t, std::vector<CalledFunction *>> ByAddress;
  double AllNs = 0, StartNs = steadyNowNs();
  size_t Runs = 0;
  for (size_t Taken = 0;
       Taken < EnoughSamples && steadyNowNs() - StartNs < MostNs &&
       !Where.Watcher.Interrupted();
       ++Runs) {
    FinishedProgram Run = runSampled(S, Where);
    std::vector<StackSample> Samples = readSamples(*Run.Of);
    std::vector<uint64_t> New;
    for (const StackSample &Each : Samples)
      copy_if(Each.Stack, std::back_inserter(New), [&](uint64_t Address) {
        return ByAddress.try_emplace(Address).second;
      });
    for (auto [Address, Frames] : zip(New, Run.Of->framesAt(New)))
      for (const SourceFrame &F : Frames)
        if (auto Known = ByName.find(qualifiedName(F.Function));
            Known != ByName.end())
          ByAddress[Address].push_back(&Known->second);
    for (const StackSample &Each : Samples) {
      std::set<CalledFunction *> OnStack;
      for (uint64_t Address : Each.Stack)
        OnStack.insert(ByAddress[Address].begin(), ByAddress[Address].end());
      for (CalledFunction *F : OnStack)
        F->InclusiveNs += Each.Ns;
      AllNs += Each.Ns;
    }
    Taken += Samples.size();
  }
  std::vector<CalledFunction> All;
  for (const auto &[Name, F] : ByName)
    if (F.InclusiveNs)
      All.push_back(
          {Name, F.Calls, F.InclusiveNs / Runs, F.InclusiveNs / AllNs});
  sortBy(All, [](const CalledFunction &F) { return -F.Share; });
  return All;
}

} // namespace jitbench
