// Says what precision to expect of this machine.

#include "Commands.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Stats/Summary.h"

#include "jitbench/Target/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace jitbench {

constexpr unsigned ChainCycles[] = {0, 1, 3, 6, 12, 30, 300};

static std::string writeChains() {
  std::string Text;
  for (unsigned Cycles : ChainCycles)
    Text += "void chain" + std::to_string(Cycles) + "() { " +
            targetFamily().dependentChain(Cycles) + " }\n";
  return Text;
}

static double spreadOf(const std::vector<double> &Values, double Tail) {
  return (quantile(Values, 1 - Tail) - quantile(Values, Tail)) / median(Values);
}

static std::vector<std::string>
describeSystem(const Context &Run, const Host &Where, raw_ostream &Out) {
  std::string Cpus = "/sys/devices/system/cpu/";
  std::string Governor =
      Where.systemValue(Cpus + "cpu0/cpufreq/scaling_governor");
  std::string Source = Where.systemValue(
      "/sys/devices/system/clocksource/clocksource0/current_clocksource");
  bool Boost = Where.systemValue(Cpus + "cpufreq/boost") == "1" ||
               Where.systemValue(Cpus + "intel_pstate/no_turbo") == "0";
  bool SMT = Where.systemValue(Cpus + "smt/active") == "1";
  bool Virtual = StringRef(Where.systemValue("/proc/cpuinfo", "flags"))
                     .contains(" hypervisor");
  Out << "processor        " << Run.CPU << "\nvirtualization   "
      << (Virtual ? "yes" : "none seen") << "\ngovernor         "
      << (Governor.empty() ? "not exposed" : Governor)
      << (Boost ? ", with boost" : "") << "\nSMT              "
      << (SMT ? "on" : "off, or hidden") << "\ncounters         "
      << (Run.CyclesCounted ? "hardware events work"
                            : "no hardware events, so cycles are estimates")
      << "\ntimer            " << Run.TimerName << " from " << Source
      << ", cost " << formatDuration(Run.TimerCostNs) << ", resolution "
      << formatDuration(Run.TimerResolutionNs) << '\n';

  constexpr double SlowTimerNs = 100;
  std::vector<std::string> Advice;
  if (!Governor.empty() && Governor != "performance")
    Advice.emplace_back(
        "Set the governor: cpupower frequency-set -g performance.");
  if (Boost)
    Advice.emplace_back("Turn boost off, so that the clock rate holds still.");
  if (SMT)
    Advice.emplace_back("Turn SMT off (/sys/devices/system/cpu/smt/control), "
                        "or keep the machine idle.");
  if (Virtual)
    Advice.emplace_back("Other guests can disturb a virtual machine: trust "
                        "paired comparisons over saved times.");
  if (!Run.CyclesCounted && !Virtual)
    Advice.emplace_back(
        "Set kernel.perf_event_paranoid to 2 or less, to count cycles.");
  if (Run.TimerCostNs > SlowTimerNs)
    Advice.emplace_back("The timer is slow: choose the tsc or arch_sys_counter "
                        "clock source, or "
                        "raise --batch-time.");
  return Advice;
}

Expected<int> checkMachineCommand(Invocation &Call) {
  raw_ostream &Out = outs();
  Snippet Chains{.Asked = cantFail(parseArguments(
                     ArgumentList{{"--samples=300", "--no-cache"}})),
                 .Sources = {{"<chains>", writeChains()}}};
  Expected<RunResults> Results = measureSnippet(Chains, Call);
  if (!Results)
    return Results.takeError();
  Call.Display.clear();
  if (Results->Benchmarks.size() != std::size(ChainCycles) ||
      any_of(Results->Benchmarks,
             [](const BenchmarkResult &B) { return B.Error.has_value(); }))
    return createStringError("the known-cost chains could not all be measured");
  std::vector<std::string> Advice =
      describeSystem(Results->Contexts.front(), *Call.host(Chains.Asked), Out);

  const BenchmarkResult &Longest = Results->Benchmarks.back();
  std::vector<double> Rates;
  for (const Measurement &M : Longest.Activity)
    Rates.push_back(M.Cycles / M.TimeNs);
  double Noise = spreadOf(Longest.samples(&Measurement::Cycles), 0.25),
         Drift = spreadOf(Rates, 0.05);
  Out << "noise            " << formatPercent(Noise)
      << " across the middle half of the samples\n";
  if (Longest.CyclesUnknown) {
    Out << "\nThe estimate of the clock rate has failed its check here, so "
           "jitbench shows no cycles.\n";
    for (const std::string &Line : Advice)
      Out << Line << '\n';
    return Measured;
  }
  Out << "clock            " << formatNumber(median(Rates))
      << " GHz, drifting by " << formatPercent(Drift)
      << "\n\nknown cycles   measured\n";

  constexpr double Tolerance = 0.03, ToleranceCycles = 0.15;
  double WorstShare = 0, WorstCycles = 0;
  for (auto [Known, B] : zip(ChainCycles, Results->Benchmarks)) {
    Out << formatv("{0,12}   {1,8:F2}\n", Known, B.Cycles);
    double Miss = std::abs(B.Cycles - Known);
    if (Known * Tolerance < ToleranceCycles)
      WorstCycles = std::max(WorstCycles, Miss);
    else
      WorstShare = std::max(WorstShare, Miss / Known);
  }
  Out << "\nThe chains read within " << formatPercent(WorstShare) << " or "
      << formatFixed(WorstCycles, 2)
      << " cycle. Expect times to move by at least "
      << formatPercent(Drift + Noise) << " between runs.\n";
  if (WorstShare > Tolerance || WorstCycles > ToleranceCycles)
    Advice.insert(Advice.begin(), "That misses the target of 3% or 0.15 cycle: "
                                  "stop other programs, and check again.");
  for (const std::string &Line : Advice)
    Out << Line << '\n';
  return Measured;
}

} // namespace jitbench
