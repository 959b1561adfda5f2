// Tries made-up inputs on the benchmarks themselves, under guard and untimed.

#include "Steps.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

using values::Mode;
using Shapes = std::vector<Shape>;

static Trial fitTogether(ArrayRef<Benchmark *> Group, Host &Where) {
  Shapes Joint = Group.front()->Found.Parameters;
  unsigned LoopDepth = 0;
  for (const Benchmark *S : Group) {
    LoopDepth = std::max(LoopDepth, S->Found.LoopDepth);
    mergeValues(Joint, S->Found.Parameters);
  }

  Trial Outcome =
      searchInputs(Joint, LoopDepth, [&](const Shapes &Tried, bool Patient) {
        Trial All{.Calls = MaxInputPeriod};
        // Pages are all that can be guarded, so each end takes a trial.
        for (Mode Guard : {Mode::GuardEnds, Mode::GuardStarts})
          for (Benchmark S : make_pointee_range(Group)) {
            if (Guard == Mode::GuardStarts &&
                !anyMadeUp(Tried, std::mem_fn(&Shape::hasBuffer)))
              break;
            adoptValues(S.Found.Parameters, Tried);
            Trial One =
                Where.Watcher.Interrupted()
                    ? Trial{"was interrupted"}
                    : Where.tryInputs(S, Guard,
                                      Guard == Mode::GuardEnds ? 1 : All.Calls,
                                      Patient);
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
      adoptValues(S->Found.Parameters, Joint);
      S->InputPeriod = Outcome.Calls;
      S->SteadyInputs = S->From->Code->ignoresValues(
          {S->Object, S->loop(Loop::Single).Symbol + harness::Steady});
    }
  return Outcome;
}

static Message adviceFor(const Benchmark &S) {
  std::vector<std::string> Declared;
  for (const Shape &P : S.Found.Parameters)
    Declared.push_back(P.Form.MadeUp ? P.Declaration + " = ..." : "...");
  if (S.From->Jobs[S.Source].Kind != Language::Cxx)
    return msg::CallFromC;
  if (StringRef(S.Found.Name).contains('<') ||
      (!Declared.empty() && S.Found.Parameters[0].Name == "self"))
    return msg::CallFromFunction;
  return {S.Found.Unsuitable.empty() ? msg::GiveTheseDefaults
                                     : msg::GiveDefaults,
          S.Found.Name, join(Declared, ", ")};
}

/// What keeps it from being tried at all.
static Message findObstacle(const Benchmark &S, Host &Where) {
  static const Regex Acts(
      "^(kill|killpg|system|popen|exec[lv]p?e?|posix_spawnp?|unlink(at)?|"
      "remove|rename(at)?|rmdir|"
      "mkdir(at)?|(f|fre)?open(at)?(64)?|creat(64)?|f?ch(mod|own)|f?truncate("
      "64)?|(sym)?link|"
      "syscall|ioctl|connect|bind|u?mount|reboot|ptrace|p?write)$|filesystem|"
      "basic_(ofstream|fstream|filebuf)");
  if (!S.Found.Unsuitable.empty())
    return {msg::AndAlso, S.Found.Unsuitable, adviceFor(S)};
  std::optional<StringSet<>> Undefined =
      expectedToOptional(Where.link(*S.From));
  for (StringRef Name : S.imports()) {
    if (Undefined && Undefined->contains(Name))
      return {msg::UsesUndefined, demangle(Name)};
    if (S.Found.hasMadeUpInputs() && Acts.match(Name))
      return {msg::CouldDoHarm, demangle(Name), adviceFor(S)};
  }
  return {};
}

static bool needsInputs(const Case &C) {
  return C.Of && C.Of->Found.hasMadeUpInputs() &&
         C.Of->Found.Unsuitable.empty();
}

std::vector<Note> fitInputs(MutableArrayRef<Case> All, ArrayRef<Pair> Pairs,
                            Host &Where) {
  for (Case &C : All)
    if (C.Of->From->Linked.AllowsUndefined && !C.Of->ownLoop())
      C.Of->Found.Unsuitable = word(findObstacle(*C.Of, Where));
  IntEqClasses Classes(All.size());
  for (const Pair &P : Pairs)
    if (needsInputs(*P.Own) && needsInputs(*P.Baseline) &&
        canShareValues(P.Own->Of->Found.Parameters,
                       P.Baseline->Of->Found.Parameters))
      Classes.join(P.Own - All.data(), P.Baseline - All.data());
  std::map<unsigned, std::vector<Benchmark *>> ByLeader;
  for (auto [Index, C] : enumerate(All))
    if (needsInputs(C))
      ByLeader[Classes.findLeader(Index)].push_back(C.Of.get());

  std::vector<Note> Notes;
  auto Groups = to_vector(make_second_range(ByLeader));
  for (size_t I = 0; I < Groups.size() && !Where.Watcher.Interrupted(); ++I) {
    Where.Watcher.Advance(static_cast<double>(I) / Groups.size());
    std::vector<Benchmark *> Group = Groups[I];
    Trial Outcome = fitTogether(Group, Where);
    for (Benchmark *S : Group)
      if (!Outcome.Error.empty() && Group.size() > 1)
        Groups.push_back({S});
      else if (!Outcome.Error.empty())
        S->Found.Unsuitable =
            word({msg::NoInputSuits, adviceFor(*S), Outcome.Error});
      else if (Outcome.Seen.SawDenormal || Outcome.Seen.SawNonFinite)
        Notes.push_back({Outcome.Seen.SawDenormal ? msg::DenormalInputs
                                                  : msg::NonFiniteInputs,
                         S->Id.title()});
  }
  return Notes;
}

void makeInputsUp(RunState &Run) {
  append_range(Run.Results.Notes,
               fitInputs(Run.Cases, Run.Planned.Pairs, *Run.Where));
}

} // namespace jitbench
