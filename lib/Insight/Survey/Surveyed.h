// A process under survey, and the steps that judge what it shows.

#ifndef JITBENCH_LIB_INSIGHT_SURVEY_SURVEYED_H
#define JITBENCH_LIB_INSIGHT_SURVEY_SURVEYED_H

#include "jitbench/Analysis/Predictor.h"
#include "jitbench/Insight/Insight.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Run/Observer.h"

namespace jitbench {

/// Calls that were made in one batch.
struct Chunk {
  uint64_t Calls = 0;
  double Sections = 1;
  Steps Taken = {};
};

/// Some calls, with the blocks that they ran.
struct Path : Chunk {
  BlockListing Ran;
};

/// The instructions of the program's own that one of them ran and the other did
/// not.
double distance(const Path &A, const Path &B);

/// Whether they are the same, but for a short stretch.
bool takeOnePath(const Path &A, const Path &B);

/// Once the benchmark has failed, each step gives zeros.
class Surveyed {
public:
  Surveyed(const Benchmark &S, Host &Where, double TimeoutShare);

  /// Makes a batch of each size.
  std::vector<Chunk> call(llvm::ArrayRef<uint64_t> Sizes);
  Path follow(uint64_t Calls, uint32_t CodeCopies = 0);
  Changes look();
  /// One of the requests that make no call.
  Steps ask(Loop Kind);

  bool failed() const { return Watch.Failed; }
  bool hasThreads() const { return Watch.Running->reported().HasThreads; }

  Observer Watch;
  uint64_t Calls = 0;
  bool Slept = false, CallsSystem = false, LostTrack = false, Overran = false;

private:
  /// Whether blocks have run since the last report.
  bool Unreported = false;
};

/// All that one process has shown of a benchmark's calls.
struct History {
  /// The first call, and two of the last.
  Path First, Last, BeforeLast;
  /// Every call up to those two. From Even on, all have the same size.
  std::vector<Chunk> Chunks;
  size_t Even = 0;
  /// After the first call and at each later look, with the calls made by then.
  std::vector<std::pair<uint64_t, Changes>> Looks;
  /// Whether calls have stopped changing anything.
  bool Settled = false;
  /// Whether the time ran out before the survey did.
  bool CutShort = false;

  const Changes &end() const { return Looks.back().second; }
};

// Exploring.cpp

/// Goes on from the first two calls, until they settle or \p Length is reached.
void explore(const Benchmark &S, SurveyLength Length, Surveyed &Process,
             History &Seen);
/// Fills in Period or Renewed, and Counted and Level.
void planRareCosts(const Benchmark &S, const History &Seen, Survey &Plan);

// UsedUp.cpp

/// Whether the first call ran clearly other code than the last.
bool firstCallDiffers(const History &Seen);
/// Unless zero, the calls for which the input lasts. Trying that may leave the
/// process in any state.
uint64_t findUsedUp(const Benchmark &S, const History &Seen, Surveyed &Process,
                    Host &Where, bool &KeepsSetUp);

// Learned.cpp

/// Fills in Learned and Copied, or says that the time is a learned one. The
/// process has just made the call \p Last; \p Repeats says that all take its
/// path.
void planCopies(const Benchmark &S, const Path &Last, bool Repeats,
                Surveyed &Process, Survey &Plan);

// MainStatus.cpp

/// Runs a main as a program. Gives its complaint, if it reports failure.
std::string findFailureOfMain(const Benchmark &S, Host &Where);
/// The same for a \p Program that has ended, and that reports failure by \p
/// Statuses.
std::string complaintOf(const Process &Program, int Status,
                        llvm::ArrayRef<int> Statuses);

// InProgram.cpp

Survey surveyProgram(const Benchmark &S, Host &Where);

} // namespace jitbench

#endif
