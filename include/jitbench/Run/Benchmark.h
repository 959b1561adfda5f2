// A benchmark of one program, and the way in which it is entered.

#ifndef JITBENCH_RUN_BENCHMARK_H
#define JITBENCH_RUN_BENCHMARK_H

#include "jitbench/ABI/Protocol.h"
#include "jitbench/Build/Builder.h"
#include "jitbench/Run/Survey.h"

namespace jitbench {

struct Benchmark;
class Host;
class Process;

/// A timing loop that belongs to the program, so that jitbench can do nothing
/// between its calls. Zero leaves a count open.
struct OwnLoop {
  /// The library that it is written for.
  std::string Library;
  unsigned Threads = 1, Repetitions = 0;
  uint64_t Iterations = 0;
  bool ManualTime = false;
  /// Each sample is the only run of its function in a process.
  bool RunsOnce = false;
  /// Benchmarks that have the same one can be forked from one process, which
  /// has done their set-up.
  std::optional<uint64_t> Start = 0;
  /// The Start of the one that its program compares it with, for each unit of
  /// which a call does so many.
  std::optional<uint64_t> RelativeTo;
  double Units = 1;
};

/// Each way of entering a benchmark is a file in Run/Entries.
class Entry {
public:
  virtual ~Entry() = default;

  /// Null where jitbench's harness makes the calls.
  virtual const OwnLoop *ownLoop() const { return nullptr; }
  /// The function that holds the timed loop. It has no name if it is unknown.
  virtual CodeRef timedCode(const Benchmark &S) const = 0;
  /// Equal for benchmarks of equal machine code and data.
  virtual uint64_t fingerprint(const Benchmark &S) const = 0;
  /// What a worker is to call. \p Find gives the address of a function.
  virtual protocol::Entries
  locate(const Benchmark &S,
         llvm::function_ref<uint64_t(const CodeRef &)> Find) const = 0;

  // These add to a result, in this order.

  /// What is known before it runs.
  virtual void describe(const Benchmark &S, BenchmarkResult &Result) const = 0;
  /// What only \p Timed knows, once its samples have been taken.
  virtual void conclude(Process &Timed, BenchmarkResult &Result) const {}
  /// Warnings that follow from its code.
  virtual void checkCode(const Benchmark &S, BenchmarkResult &Result) const = 0;
  /// What follows from its final time.
  virtual void complete(const Benchmark &S, Host &Where,
                        BenchmarkResult &Result) const {}
  /// What holds for its whole program.
  virtual void describeProgram(RunResults &Results) const {}
};

struct Benchmark {
  BenchmarkId Id;
  const BuiltProgram *From = nullptr;
  /// The source that defines it, and the linked object that holds its code.
  unsigned Source = 0, Object = 0;
  FoundBenchmark Found;
  std::shared_ptr<const Entry> Entered;
  /// Made-up inputs repeat after so many calls, all of which have been tried.
  uint64_t InputPeriod = 1;
  /// Wider ones, on which only some of those that it is compared with failed.
  std::vector<Shape> Disputed;
  /// They cannot change its time, so they stay in registers for a whole batch.
  bool SteadyInputs = false;
  /// See protocol::Regime.
  bool Cold = false, Singly = false;
  unsigned Threads = 0;
  WorkAmounts Work;
  Survey Calls;
  /// The name of the function, if it is timed where its program calls it.
  std::string InProgram;

  const OwnLoop *ownLoop() const { return Entered->ownLoop(); }
  bool isMain() const { return !ownLoop() && Found.Symbol == "main"; }
  bool runsMain() const { return isMain() || !InProgram.empty(); }
  llvm::ArrayRef<Shape> variables() const {
    return From->Units[Source].Variables;
  }

  /// A function of its harness.
  CodeRef harnessPart(const char *Suffix) const {
    return {Object, Found.Harness + Suffix};
  }
  CodeRef loop(Loop Kind) const {
    CodeRef Own = harnessPart(harness::Loops[static_cast<int>(Kind)]);
    Own.Symbol += SteadyInputs && Kind != Loop::Empty ? harness::Steady : "";
    return Own;
  }
  CodeRef timedCode() const { return Entered->timedCode(*this); }
  /// That, and what it calls in the program's own objects.
  std::string assembly() const {
    return From->Code->listReachable(
        timedCode(), [&](unsigned In) { return sourceOf(In); },
        ownLoop() ? From->Units.size() : SIZE_MAX);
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
  /// Of all that \p Roots reach, and that shared libraries may call.
  uint64_t fingerprintFrom(std::vector<CodeRef> Roots) const;
  /// Zero if its function is nowhere but within a timing loop.
  uint64_t functionBytes() const {
    return From->Code->sizeFrom(
        {From->objectOf(Source, Found.Symbol), Found.Symbol});
  }
};

/// Equal machine code, data and made-up inputs.
bool areIdentical(const Benchmark &A, const Benchmark &B);

/// All that \p B has, each with its Entry.
llvm::Expected<std::vector<Benchmark>>
listBenchmarks(const BuiltProgram &B, const Selection &Asked, Host &Where);
/// The same for each way of entering.
std::vector<Benchmark> listHarnessed(const BuiltProgram &B,
                                     const Selection &Asked);
llvm::Expected<std::vector<Benchmark>>
listRegistered(const BuiltProgram &B, const Selection &Asked, Host &Where);
llvm::Expected<std::vector<Benchmark>>
listAdapted(const BuiltProgram &B, const Selection &Asked, Host &Where);

llvm::Expected<std::vector<Benchmark>> listInProgram(const BuiltProgram &B,
                                                     const Selection &Asked);

} // namespace jitbench

#endif
