// Tries made-up inputs on the benchmarks themselves, under guard and untimed.

#include "jitbench/Core/Units.h"
#include "jitbench/Engine/MadeUpInputs.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"
#include <sys/wait.h>

using namespace llvm;

namespace jitbench {

using values::Kind;
using values::Mode;
using Shapes = std::vector<Shape>;

/// More than any predictor remembers.
constexpr uint64_t MaxPeriod = 1 << 18;
constexpr double TrialNs = 8e6;
/// A call that takes longer has had too large a number, if there is a smaller.
constexpr double SlowCallNs = 200e6, LastCallNs = 3e9;

static bool anyPart(ArrayRef<Shape> Parameters,
                    function_ref<bool(const Shape &)> Test) {
  return any_of(Parameters,
                [&](const Shape &P) { return P.Form.MadeUp && P.any(Test); });
}

/// Makes at least \p Calls, and goes on for a while if that is one.
static Trial runTrial(const Benchmark &S, Mode Guard, uint64_t Calls,
                      bool Patient, Launcher &Launch) {
  bool HasContainers = anyPart(
      S.Found.Parameters, [](const Shape &P) { return P.is(Kind::Container); });
  auto Parent =
      Launch.executorFor(*S.From, {},
                         HasContainers ? protocol::Substitution::GuardedHeap
                                       : protocol::Substitution::None);
  if (!Parent)
    return {toString(Parent.takeError())};
  WorkerOptions Options = Launch.optionsFor(S, **Parent, Guard);
  double LimitNs =
      Patient ? Launch.timeoutNs().value_or(LastCallNs) : SlowCallNs;
  Options.Values.Period = MaxPeriod;
  Options.Values.LimitUs = LimitNs / 1e3;
  Options.TimeoutNs =
      std::max(Options.TimeoutNs.value_or(0), LastCallNs) + LimitNs;
  Options.AllowDebugger = Options.PerfMap = false;

  Worker Process(*Parent, Options);
  const protocol::Mailbox &Box = Process.mailbox();
  Trial Done;
  for (double SpentNs = 0;
       Done.Calls < Calls ||
       (Calls == 1 && Done.Calls < MaxPeriod &&
        SpentNs < (Done.Calls < 8 ? SlowCallNs : TrialNs) / 2);) {
    uint64_t More = std::max<uint64_t>(Done.Calls, 1);
    auto Timings = Process.run({{Batch{Loop::Single, More}}});
    if (!Timings) {
      int Signal = WIFSIGNALED(Box.WaitStatus) ? WTERMSIG(Box.WaitStatus) : 0;
      Done.Error = Process.error();
      if (Signal == SIGALRM)
        Done.Error.replace(0, Done.Error.find('\n'),
                           "was still running after " +
                               formatDuration(LimitNs));
      Done.MayNeedAlignment = Signal == SIGSEGV && !Box.FaultAddress;
      break;
    }
    SpentNs += Timings->front().WallNs;
    Done.Calls += More;
  }
  Done.Seen = Box.Tried;
  return Done;
}

static void forBoth(Shape &A, const Shape &B,
                    function_ref<void(Shape &, const Shape &)> Do) {
  Do(A, B);
  for (auto [Own, Other] : zip(A.Parts, B.Parts))
    forBoth(Own, Other, Do);
}

/// Whether one set of values serves both.
static bool areAlike(const Shape &A, const Shape &B) {
  auto Key = [](const Shape &S) {
    const values::Node &F = S.Form;
    return std::tuple(F.What, F.Offset, F.Size, F.Bits, F.MadeUp, S.Fixed,
                      S.Holds,
                      S.Fixed ? std::tuple(F.Low, F.Least, F.Count)
                              : std::tuple(int64_t(), 0.0, uint64_t()));
  };
  return Key(A) == Key(B) && std::ranges::equal(A.Parts, B.Parts, areAlike);
}

static void merge(Shape &Own, const Shape &Other) {
  values::Node &Form = Own.Form;
  Own.narrow(Other.Form.Low, Other.Form.High);
  Own.Role = std::max(Own.Role, Other.Role);
  Own.Walked |= Other.Walked;
  Form.Least = std::min(Form.Least, Other.Form.Least);
  Form.Count = std::max(Form.Count, Other.Form.Count);
  Form.Align = std::max(Form.Align, Other.Form.Align);
  Form.Terminated |= Other.Form.Terminated;
  Form.IsText |= Other.Form.IsText;
  Form.Fresh |= Other.Form.Fresh;
}

/// Its names and its harness's functions stay.
static void adopt(Benchmark &S, const Shapes &Chosen) {
  for (auto [Own, Other] : zip(S.Found.Parameters, Chosen))
    if (Own.Form.MadeUp)
      forBoth(Own, Other, [](Shape &To, const Shape &From) {
        bool Writable = To.Form.Writable;
        To.Form = From.Form;
        To.Form.Writable = Writable;
      });
}

static Trial fitTogether(ArrayRef<Benchmark *> Group, Launcher &Launch) {
  Shapes Joint = Group.front()->Found.Parameters;
  unsigned LoopDepth = 0;
  for (const Benchmark *S : Group) {
    LoopDepth = std::max(LoopDepth, S->Found.LoopDepth);
    for (auto [Own, Other] : zip(Joint, S->Found.Parameters))
      if (Own.Form.MadeUp)
        forBoth(Own, Other, merge);
  }

  Trial Outcome =
      searchInputs(Joint, LoopDepth, [&](const Shapes &Tried, bool Patient) {
        Trial All{.Calls = MaxPeriod};
        // Pages are all that can be guarded, so each end takes a trial.
        for (Mode Guard : {Mode::GuardEnds, Mode::GuardStarts})
          for (Benchmark S : make_pointee_range(Group)) {
            if (Guard == Mode::GuardStarts &&
                !anyPart(Tried, std::mem_fn(&Shape::hasBuffer)))
              break;
            adopt(S, Tried);
            Trial One = Launch.Watcher.Interrupted()
                            ? Trial{"was interrupted"}
                            : runTrial(S, Guard,
                                       Guard == Mode::GuardEnds ? 1 : All.Calls,
                                       Patient, Launch);
            if (!One.Error.empty())
              return One;
            All.Calls = std::min(All.Calls, One.Calls);
            All.Seen.SawDenormal |= One.Seen.SawDenormal;
            All.Seen.SawNonFinite |= One.Seen.SawNonFinite;
          }
        return All;
      });
  for (Benchmark *S : Group)
    if (Outcome.Error.empty()) {
      adopt(*S, Joint);
      S->InputPeriod = Outcome.Calls;
      S->SteadyInputs = S->From->Code->ignoresValues(
          {S->Object, S->loop(Loop::Single).Symbol + harness::Steady});
    }
  return Outcome;
}

static std::string adviceFor(const Benchmark &S) {
  std::vector<std::string> Declared;
  for (const Shape &P : S.Found.Parameters)
    Declared.push_back(P.Form.MadeUp ? P.Declaration + " = ..." : "...");
  if (S.From->Jobs[S.Source].Kind != Language::Cxx)
    return "call it with real inputs from a function that has no parameters, "
           "as only C++ has default arguments";
  if (StringRef(S.Found.Name).contains('<') ||
      (!Declared.empty() && S.Found.Parameters[0].Name == "self"))
    return "call it from an ordinary function, whose default arguments are "
           "real inputs";
  return "give it real inputs as default arguments" +
         (!S.Found.Unsuitable.empty()
              ? ""
              : ": " + S.Found.Name + "(" + join(Declared, ", ") + ")");
}

/// What keeps it from being tried at all.
static std::string findObstacle(const Benchmark &S, Launcher &Launch) {
  static const Regex Acts(
      "^(kill|killpg|system|popen|exec[lv]p?e?|posix_spawnp?|unlink(at)?|"
      "remove|rename(at)?|rmdir|"
      "mkdir(at)?|(f|fre)?open(at)?(64)?|creat(64)?|f?ch(mod|own)|f?truncate("
      "64)?|(sym)?link|"
      "syscall|ioctl|connect|bind|u?mount|reboot|ptrace|p?write)$|filesystem|"
      "basic_(ofstream|fstream|filebuf)");
  if (!S.Found.Unsuitable.empty())
    return S.Found.Unsuitable + "; " + adviceFor(S);
  auto Parent = expectedToOptional(Launch.executorFor(*S.From));
  for (StringRef Name : S.imports()) {
    if (Parent && (*Parent)->Undefined.contains(Name))
      return "uses '" + demangle(Name) +
             "', which nothing defines; add the source or the library that has "
             "it";
    if (S.Found.hasMadeUpInputs() && Acts.match(Name))
      return "calls '" + demangle(Name) +
             "', where a made-up input could do harm; " + adviceFor(S);
  }
  return "";
}

std::vector<std::string> fitInputs(MutableArrayRef<Benchmark> All,
                                   ArrayRef<Pairing> Pairings,
                                   Launcher &Launch) {
  for (Benchmark &S : All)
    if (S.From->Linked.AllowsUndefined && !S.Registered)
      S.Found.Unsuitable = findObstacle(S, Launch);
  auto NeedsInputs = [&](size_t Index) {
    return All[Index].Found.hasMadeUpInputs() &&
           All[Index].Found.Unsuitable.empty();
  };
  IntEqClasses Classes(All.size());
  for (const Pairing &P : Pairings)
    if (P.Baseline && NeedsInputs(P.Own) && NeedsInputs(*P.Baseline) &&
        std::ranges::equal(
            All[P.Own].Found.Parameters, All[*P.Baseline].Found.Parameters,
            [](const Shape &A, const Shape &B) {
              return (!A.Form.MadeUp && !B.Form.MadeUp) || areAlike(A, B);
            }))
      Classes.join(P.Own, *P.Baseline);
  std::map<unsigned, std::vector<Benchmark *>> ByLeader;
  for (auto [Index, S] : enumerate(All))
    if (NeedsInputs(Index))
      ByLeader[Classes.findLeader(Index)].push_back(&S);

  std::vector<std::string> Notes;
  auto Groups = to_vector(make_second_range(ByLeader));
  for (size_t I = 0; I < Groups.size() && !Launch.Watcher.Interrupted(); ++I) {
    Launch.Watcher.Advance(static_cast<double>(I) / Groups.size());
    std::vector<Benchmark *> Group = Groups[I];
    Trial Outcome = fitTogether(Group, Launch);
    for (Benchmark *S : Group)
      if (!Outcome.Error.empty() && Group.size() > 1)
        Groups.push_back({S});
      else if (!Outcome.Error.empty())
        S->Found.Unsuitable = "has no made-up input that suits it; " +
                              adviceFor(*S) + "\n  on the last one tried, it " +
                              Outcome.Error;
      else if (Outcome.Seen.SawDenormal || Outcome.Seen.SawNonFinite)
        Notes.push_back("on its made-up inputs '" + S->Id.title() + "' meets " +
                        (Outcome.Seen.SawDenormal ? "denormals, which are slow"
                                                  : "infinities or NaNs") +
                        "; --set chooses other values");
  }
  return Notes;
}

} // namespace jitbench
