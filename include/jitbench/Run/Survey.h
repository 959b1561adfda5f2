// What a benchmark's calls do, as one untimed look at them has found. The
// sampler and every count follow it.

#ifndef JITBENCH_RUN_SURVEY_H
#define JITBENCH_RUN_SURVEY_H

#include "jitbench/ABI/Survey.h"
#include "jitbench/Core/Result.h"
#include <memory>

namespace jitbench {

/// So many calls, after so many that are left out.
struct CallRange {
  uint64_t Skipped = 0, Count = 0;
  bool operator==(const CallRange &) const = default;
};

/// How a function is timed in its program.
struct ProgramPlan {
  /// By the program's own time, by probes around each call, or by samples.
  enum { Whole, Traced, Sampled } How = Whole;
  /// In one run. A call within another does not count.
  double Calls = 0;
  double RunNs = 0;
  int Status = 0;
  /// The program sleeps or has threads, so samples have to go by processor
  /// time.
  bool Waits = false;
  /// The function's, or those of its instances and overloads.
  std::vector<std::string> Symbols;
  /// Each timed run adds the function's share of its time.
  std::shared_ptr<std::vector<double>> Shares;
};

struct Survey {
  bool Made = false;
  Procedure Between;
  /// Any so many calls in a row hold their share of what only some pay.
  uint64_t Period = 1;
  /// Unless it is empty, each sample is these calls of a new process.
  CallRange Renewed;
  /// What a first call does beyond later ones is set-up, and worth showing.
  bool SetsUp = false;

  /// The branches that a predictor would learn in each turn of a copy of the
  /// code; zero where copies would change nothing.
  uint64_t Learned = 0;
  /// If not, they change little, and serve only to time it as its partner in a
  /// comparison is timed.
  bool NeedsCopies = false;
  /// The functions to copy, as Executor numbers them.
  std::vector<size_t> Copied;

  /// The calls that a count is the mean of; none where it cannot be had.
  CallRange Counted;
  /// Whether those all execute the same.
  bool Level = false;
  /// Those of an early call, which tell how long it takes to follow one.
  uint64_t Instructions = 0;
  /// Those that a loop of the program's own times when it makes only one pass.
  uint64_t InBatchOfOne = 0;
  /// Whether a longer survey would find no more, or there is none.
  bool Complete = false;
  /// Unless zero, the program's memory was still changing after so many
  /// calls, and a longer survey could find more.
  uint64_t OpenAfter = 0;

  Shortfall Shows = Shortfall::None;
  std::vector<Warning> Warnings;
  /// Why the benchmark cannot be timed, if it cannot.
  std::string Error;
  ProgramPlan Within;

  bool restores() const {
    return Between.RestoreEvery || (Renewed.Count && !Renewed.Skipped);
  }
  bool timesLike(const Survey &Other) const {
    return Between == Other.Between && Period == Other.Period &&
           Renewed == Other.Renewed && Shows == Other.Shows;
  }
};

} // namespace jitbench

#endif
