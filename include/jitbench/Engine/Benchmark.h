// A benchmark of one program, and how users name it.

#ifndef JITBENCH_ENGINE_BENCHMARK_H
#define JITBENCH_ENGINE_BENCHMARK_H

#include "jitbench/ABI/Hosted.h"
#include "jitbench/Build/Builder.h"
#include "jitbench/Engine/Survey.h"

namespace jitbench {

/// What a Google Benchmark benchmark asks for. Zero leaves a count open.
struct Registration {
  hosted::Order Order;
  std::string TimeUnit;
  unsigned Threads = 1, Repetitions = 0;
  uint64_t Iterations = 0;
  bool HasOwnUnit = false, ManualTime = false, AggregatesOnly = false,
       HasStatistics = false;
  std::string Complexity;
  /// Of the whole program: its custom context, and what of it is never called.
  std::vector<Assignment> Context;
  std::vector<std::string> Unused;
};

struct Benchmark {
  BenchmarkId Id;
  const BuiltProgram *From = nullptr;
  /// The source that defines it, and the linked object that holds its code.
  unsigned Source = 0, Object = 0;
  FoundBenchmark Found;
  /// Set for a Google Benchmark benchmark, which has no harness.
  std::optional<Registration> Registered;
  /// Made-up inputs repeat after so many calls, all of which have been tried.
  uint64_t InputPeriod = 1;
  /// They cannot change its time, so they stay in registers for a whole batch.
  bool SteadyInputs = false;
  /// See protocol::Regime.
  bool Cold = false, Singly = false;
  unsigned Threads = 0;
  WorkAmounts Work;
  Survey Calls;

  bool isMain() const { return !Registered && Found.Symbol == "main"; }
  llvm::ArrayRef<Shape> variables() const {
    return From->Units[Source].Variables;
  }
  bool isOtherVersion() const { return From->From->VersionOf.has_value(); }
  /// A function of its harness.
  CodeRef harnessPart(const char *Suffix) const {
    return {Object, Found.Harness + Suffix};
  }
  CodeRef loop(Loop Kind) const {
    CodeRef Own = harnessPart(harness::Loops[static_cast<int>(Kind)]);
    Own.Symbol += SteadyInputs && Kind != Loop::Empty ? harness::Steady : "";
    return Own;
  }
  /// The function that holds the timed loop. A registered one's may be unknown.
  CodeRef timedCode() const {
    return Registered ? CodeRef{Object, Found.Symbol} : loop(Loop::Single);
  }
  /// That, and what it calls in the program's own objects.
  std::string assembly() const {
    return From->Code->listReachable(
        timedCode(), [&](unsigned In) { return sourceOf(In); },
        Registered ? From->Units.size() : SIZE_MAX);
  }
  /// What it, its inputs and the start-up code take from outside the program.
  std::vector<llvm::StringRef> imports() const {
    return From->Code->importsOf({loop(Loop::Single),
                                  harnessPart(harness::Enter),
                                  harnessPart(harness::Make)});
  }
  /// The source that an object comes from; failing that, its own.
  const CompileJob &jobOf(unsigned In) const {
    return From->job(From->LinkTime || In >= From->Jobs.size() ? Source : In);
  }
  SourceText sourceOf(unsigned In) const {
    return {jobOf(In).Path, jobOf(In).Text};
  }
  SourceText source() const {
    return {From->Jobs[Source].Path, From->Jobs[Source].Text};
  }
  /// \p Asked, with what it asks for itself.
  Settings settings(Settings Asked) const;
};

/// The indices of those that \p Name means: one benchmark, or each point of its
/// sweep, in the variant that "name [variant]" names or else in all.
llvm::Expected<std::vector<size_t>> lookUp(llvm::StringRef Name,
                                           llvm::ArrayRef<Benchmark> All);

/// The one of \p Candidates that belongs beside \p Own, if any.
std::optional<size_t> partnerOf(size_t Own, std::vector<size_t> Candidates,
                                llvm::ArrayRef<Benchmark> All);

/// What --baseline says, if it has the form NAME=VALUE.
std::optional<Assignment> baselineValue(llvm::StringRef Baseline);
/// \p Id at another point of the sweep, if it has that parameter.
BenchmarkId withValue(BenchmarkId Id, const Assignment &Set);

} // namespace jitbench

#endif
