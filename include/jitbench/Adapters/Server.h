// Takes the place of the timing loops in a program's own tests. One process
// runs one test case, and either lists its loops or serves one of them. Every
// other loop makes one call, since the code after it may need its effects.

#ifndef JITBENCH_ADAPTERS_SERVER_H
#define JITBENCH_ADAPTERS_SERVER_H

#include "jitbench/ABI/Hosted.h"
#include <algorithm>
#include <climits>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

namespace jitbench::adapter {

using hosted::copyText;
using hosted::Step;

/// Follows the test framework, if there is one.
class Server {
public:
  static Server &get() {
    static auto *const One = new Server;
    return *One;
  }

  uint64_t wantedTestCase() const { return Wanted.TestCase; }
  uint64_t nextLoop() const { return Loops; }

  void beginTestCase(const std::string &Name, const char *File, size_t Line,
                     bool Hidden) {
    Step Begun{.Is = Step::TestCase,
               .Line = static_cast<unsigned>(Line),
               .Hidden = Hidden};
    copyText(Begun.Name, Name);
    copyText(Begun.File, std::string(File));
    InTestCase = true;
    Failure.clear();
    list(Begun);
  }
  void enterSection(const std::string &Name, size_t Line) {
    Sections.push_back(Name);
    Route = 31 * Route + Line;
  }
  void leaveSection() {
    if (!Sections.empty())
      Sections.pop_back();
  }
  /// \p Stops: the rest of this pass through the test case does not run.
  void fail(const char *File, size_t Line, const std::string &What,
            bool Stops) {
    if (Failure.empty())
      Failure = std::string(File) + ":" + std::to_string(Line) + ": " + What;
    Stopped |= Stops;
  }
  /// A test case is run again for each section and each generated value.
  void endPass() {
    if (HasServed)
      conclude();
    Step Ended{.Is = Step::PassEnd,
               .Stopped = std::exchange(Stopped, false),
               .Route = std::exchange(Route, 0)};
    copyText(Ended.Name, std::exchange(Failure, ""));
    list(Ended);
    Sections.clear();
  }
  void endTestCase() {
    endPass();
    InTestCase = false;
  }

private:
  friend class TimedLoop;

  Server() {
    jitbenchOrder(&Wanted);
    if (!isListing())
      return;
    jitbenchHost(&Host);
    awaitTurn();
    std::atexit([] {
      // An exit within a test case is a failure, which the driver sees anyway.
      if (Batch Last; !get().InTestCase && !get().InLoop) {
        get().tell({.Is = Step::Exit});
        get().Host.NextBatch(&Last);
      }
    });
  }

  bool isListing() const { return Wanted.Index == hosted::ListAll; }
  void awaitTurn() const {
    if (Batch Asked; !Host.NextBatch(&Asked))
      std::_Exit(0);
  }
  void tell(const Step &Taken) const {
    Host.Shared->Listed = Taken;
    Timing Nothing;
    Host.FinishBatch(&Nothing, 0);
  }
  void list(const Step &Taken) const {
    if (!isListing())
      return;
    tell(Taken);
    awaitTurn();
  }
  [[noreturn]] void conclude() const {
    hosted::Outcome &Ended = Host.Shared->Ended;
    if (!Failure.empty())
      Ended.State = hosted::Outcome::Failed;
    copyText(Ended.Text, Failure);
    std::exit(0);
  }

  hosted::Order Wanted;
  hosted::Host Host = {};
  uint64_t Loops = 0, Route = 0;
  bool InTestCase = false, InLoop = false, HasServed = false, Stopped = false;
  std::vector<std::string> Sections;
  std::string Failure;
};

/// A program that reaches no loop has to say so too.
inline const Server &Started = Server::get();

/// One benchmark, for as long as its library would have timed it.
class TimedLoop {
public:
  /// \p Around is what the library itself does between start() and stop().
  explicit TimedLoop(
      const Step &Facts, void (*Around)() = [] {})
      : Facts(Facts), Around(Around),
        IsNested(std::exchange(Own.InLoop, true)) {
    this->Facts.Is = Step::Loop;
    this->Facts.InTestCase = Own.InTestCase;
    std::string Within;
    for (const std::string &Name : Own.Sections)
      Within += Name + "/";
    copyText(this->Facts.Within, Within + Facts.Within);
    IsServed = !IsNested && Own.Loops++ == Own.Wanted.Index;
    if (!IsServed)
      return;
    jitbenchHost(&Own.Host);
    Own.Host.Shared->Listed = this->Facts;
    Own.HasServed = true;
  }
  TimedLoop(const TimedLoop &) = delete;
  TimedLoop &operator=(const TimedLoop &) = delete;
  ~TimedLoop() { Own.InLoop = IsNested; }

  /// The calls to make next between start() and stop(); none at the end.
  int next() {
    if (!IsServed) {
      if (Granted)
        announce();
      return Granted = !Granted;
    }
    if (Granted && Made != 1 && Own.Failure.empty())
      Own.Failure = Made ? "it calls measure() more than once"
                         : "it does not call measure()";
    if (!Own.Failure.empty())
      Own.conclude();
    Made = 0;
    Done += Granted;
    if (Granted && Done >= Asked)
      finishBatch();
    if (!Asked && !awaitBatch()) {
      if (Own.Host.Shared->Dropped)
        std::exit(0);
      Own.Host.Shared->Ended.State = hosted::Outcome::Finished;
      return 0;
    }
    return Granted = static_cast<int>(std::min<uint64_t>(
               Facts.Iterations ? Facts.Iterations : Asked - Done, INT_MAX));
  }

  /// \p Caller is an address in the function that makes the calls.
  void start(void *Caller) {
    if (IsServed)
      return Own.Host.BeginSection();
    Facts.Entry = reinterpret_cast<uint64_t>(Caller);
    announce();
  }
  void stop() {
    if (!IsServed)
      return;
    Taken.Ns += Own.Host.EndSection();
    ++Taken.Sections;
    ++Made;
  }

private:
  void announce() {
    if (!std::exchange(IsListed, true) && !IsNested)
      Own.list(Facts);
  }

  Timing timeReference(const Batch &Work) {
    bool EachAlone = Work.Kind == Loop::Timer;
    Taken = {.Sections = 0};
    for (uint64_t Left = EachAlone ? Work.Iterations : 1; Left; --Left) {
      start(nullptr);
      Around();
      for (uint64_t Passes = EachAlone ? 1 : Work.Iterations; --Passes;)
        asm volatile("");
      stop();
    }
    Made = 0;
    return Taken;
  }
  bool awaitBatch() {
    for (Batch Work; Own.Host.NextBatch(&Work);) {
      if (Work.Kind == Loop::Single) {
        Asked = Work.Iterations;
        Done = 0;
        Taken = {.Sections = 0};
        return true;
      }
      Timing Reference = timeReference(Work);
      Own.Host.FinishBatch(&Reference, 0);
    }
    return false;
  }
  /// A fixed number of calls may have overshot the batch.
  void finishBatch() {
    Taken.Overrun = static_cast<double>(Done) /
                    static_cast<double>(std::exchange(Asked, 0));
    Taken.Ns /= Taken.Overrun;
    Taken.Sections /= Taken.Overrun;
    Own.Host.FinishBatch(&Taken, 0);
  }

  Server &Own = Server::get();
  Step Facts;
  void (*Around)();
  bool IsNested, IsServed = false, IsListed = false;
  int Granted = 0;
  /// The sections since next().
  unsigned Made = 0;
  /// The batch in hand.
  uint64_t Asked = 0, Done = 0;
  Timing Taken;
};

} // namespace jitbench::adapter

#endif
