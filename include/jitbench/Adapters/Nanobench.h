// Defines what decides the length of nanobench's loops, and what brackets them.
// It comes after the user's own nanobench, in which macros have given the
// originals other names, and is compiled without access control.

#ifndef JITBENCH_ADAPTERS_NANOBENCH_H
#define JITBENCH_ADAPTERS_NANOBENCH_H

#if ANKERL_NANOBENCH_VERSION_MAJOR != 4
#error "its version is not 4"
#endif

#undef IterationLogic
#undef beginMeasure
#undef endMeasure
#undef compareImpl

#include "Server.h"
#include <map>

namespace jitbench::adapter {

using ankerl::nanobench::Bench;
using ankerl::nanobench::Clock;

/// The innermost loop, if any.
inline TimedLoop *Running;

/// The loop that gave each Bench the first of its results.
inline uint64_t baselineOf(const Bench &Given) {
  static std::map<const Bench *, uint64_t> First;
  if (Given.results().empty())
    First[&Given] = Server::get().nextLoop();
  return Given.relative() && First.contains(&Given) ? First[&Given]
                                                    : UINT64_MAX;
}

inline Step describe(const Bench &Given, const std::string &Name,
                     uint64_t RelativeTo, void *Site) {
  Step Facts{.Site = reinterpret_cast<uint64_t>(Site),
             .Library = "nanobench",
             .Iterations = Given.epochIterations(),
             .Units = Given.batch(),
             .Size = Given.complexityN(),
             .RelativeTo = RelativeTo};
  copyText(Facts.Name, Name);
  copyText(Facts.Unit, Given.unit());
  if (Given.title() != Bench().title())
    copyText(Facts.Within, Given.title() + "/");
  return Facts;
}

// Members of a class that is already complete.
void beginMeasure() asm(
    "_ZN6ankerl9nanobench6detail19PerformanceCounters12beginMeasureEv");
void endMeasure() asm(
    "_ZN6ankerl9nanobench6detail19PerformanceCounters10endMeasureEv");
void beginMeasure() {
  if (Running)
    Running->start(__builtin_return_address(0));
}
void endMeasure() {
  if (Running)
    Running->stop();
}

} // namespace jitbench::adapter

namespace ankerl::nanobench::detail {

/// As the user's sources know it: one pointer.
class IterationLogic {
public:
  explicit IterationLogic(const Bench &Given);
  ~IterationLogic();
  uint64_t numIters() const noexcept;
  void add(std::chrono::nanoseconds Elapsed,
           const PerformanceCounters &Counters) noexcept;
  void moveResultTo(std::vector<Result> &Results) noexcept;

private:
  struct State {
    jitbench::adapter::TimedLoop Own;
    jitbench::adapter::TimedLoop *Outer;
    /// The program may go on to use its results: they hold the last batch.
    Result Last;
    std::chrono::nanoseconds Elapsed{};
    int Calls = 0, LastCalls = 0;
  };
  State *Held;
};

IterationLogic::IterationLogic(const Bench &Given) {
  using namespace jitbench::adapter;
  Held = new State{TimedLoop(describe(Given, Given.name(), baselineOf(Given),
                                      __builtin_return_address(0)),
                             [] {
                               Clock::now();
                               Clock::now();
                             }),
                   Running, Result(Given.config())};
  Running = &Held->Own;
  Held->Calls = Held->Own.next();
}

IterationLogic::~IterationLogic() {
  jitbench::adapter::Running = Held->Outer;
  delete Held;
}

uint64_t IterationLogic::numIters() const noexcept { return Held->Calls; }

void IterationLogic::add(std::chrono::nanoseconds Elapsed,
                         const PerformanceCounters &) noexcept {
  Held->Elapsed = Elapsed;
  Held->LastCalls = std::exchange(Held->Calls, Held->Own.next());
}

void IterationLogic::moveResultTo(std::vector<Result> &Results) noexcept {
  Held->Last.add(Held->Elapsed, Held->LastCalls, performanceCounters());
  Results.push_back(std::move(Held->Last));
}

} // namespace ankerl::nanobench::detail

#ifdef JITBENCH_COMPARE
namespace jitbench::adapter {

/// Each alternative of Bench::compare() is relative to the first.
ankerl::nanobench::CompareResult
compare(Bench &Given, const std::vector<std::string> &Names,
        const std::vector<ankerl::nanobench::detail::ErasedOp>
            &Operations) asm(JITBENCH_COMPARE);

ankerl::nanobench::CompareResult
compare(Bench &Given, const std::vector<std::string> &Names,
        const std::vector<ankerl::nanobench::detail::ErasedOp> &Operations) {
  uint64_t First = Server::get().nextLoop();
  for (size_t I = 0; I < Names.size(); ++I) {
    TimedLoop Own(
        describe(Given, Names[I], First, __builtin_return_address(0)));
    while (int Calls = Own.next()) {
      Own.start(reinterpret_cast<void *>(Operations[I].run));
      Operations[I].run(Operations[I].op, Calls);
      Own.stop();
    }
  }
  // The program goes on with a result, of as few calls as will give one.
  return Bench(Given)
      .warmup(0)
      .epochs(1)
      .epochIterations(1)
      .output(nullptr)
      .ownCompareImpl(Names, Operations);
}

} // namespace jitbench::adapter
#endif

#endif
