// Tries made-up inputs on the benchmarks themselves, under guard and untimed.

#include "Steps.h"
#include "jitbench/Inputs/Data.h"
#include "jitbench/Insight/Insight.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

using values::Mode;
using Shapes = std::vector<Shape>;

static std::vector<Reach> findReaches(ArrayRef<Benchmark *> Group,
                                      const Shapes &Tried, bool Brief,
                                      Host &Where) {
  std::vector<Reach> Sides;
  for (Benchmark S : make_pointee_range(Group)) {
    adoptValues(S.Found.Parameters, Tried);
    S.InputPeriod = MaxInputPeriod;
    std::optional<Reach> Found =
        Where.Watcher.Interrupted() ? std::nullopt : findReach(S, Brief, Where);
    if (!Found)
      return {};
    Sides.push_back(std::move(*Found));
  }
  return Sides;
}

/// As many as can be tried quickly. They then take more branches than a
/// predictor holds.
static uint64_t callsToTry(const Shapes &Tried, ArrayRef<Reach> Sides) {
  constexpr double Usual = 24e6, Most = 400e6, Few = 8, ForAnyCall = 40,
                   ForEachByte = 4;
  double Cost = ForAnyCall, Longest = Sides.empty() ? Most / Few : 0;
  for (const Shape &P : Tried)
    if (P.Form.MadeUp && P.Locator.empty() && P.Form.Fresh && !P.Form.Reused)
      Cost += ForEachByte * bytesBehind(P);
  for (const Reach &Side : Sides)
    Longest = std::max(Longest, Side.Instructions);
  Cost += Longest;
  double Least = anyMadeUp(Tried, [](const Shape &S) { return S.Form.Reused; })
                     ? 2 * values::ReusingCalls
                     : std::clamp(Most / Cost, 1.0, Few);
  return std::bit_floor(static_cast<uint64_t>(
      std::clamp<double>(Usual / Cost, Least, MaxInputPeriod)));
}

static Trial tryTogether(ArrayRef<Benchmark *> Group, const Shapes &Tried,
                         bool Patient, Host &Where) {
  Trial All{.Calls = 1};
  auto Try = [&](Benchmark S, Mode Guard) {
    adoptValues(S.Found.Parameters, Tried);
    return Where.Watcher.Interrupted()
               ? Trial{"was interrupted"}
               : Where.tryInputs(S, Guard, All.Calls, Patient);
  };
  // Pages are all that can be guarded, so each end takes a trial. One call
  // comes first, and the calls are counted only if it passes.
  for (auto [Round, Guard] : enumerate(
           std::array{Mode::GuardEnds, Mode::GuardEnds, Mode::GuardStarts})) {
    if (Round == 1) {
      All.Sides = findReaches(Group, Tried, /*Brief=*/false, Where);
      All.Calls = callsToTry(Tried, All.Sides);
    }
    if (Guard == Mode::GuardStarts &&
        !anyMadeUp(Tried, std::mem_fn(&Shape::hasBuffer)))
      break;
    for (auto [Index, S] : enumerate(Group)) {
      Trial One = Try(*S, Guard);
      if (!One.Error.empty()) {
        One.OthersPassed = !One.TooLarge && One.Seen.Buffer < 0 &&
                           (Index || (Group.size() > 1 &&
                                      Try(*Group[1], Guard).Error.empty()));
        return One;
      }
      All.Seen.SawDenormal |= One.Seen.SawDenormal;
      All.Seen.SawNonFinite |= One.Seen.SawNonFinite;
    }
  }
  return All;
}

/// Whoever has set more than a length has chosen the path.
static bool isSteered(const Benchmark &S) {
  return any_of(S.From->Point,
                [&](const Assignment &Set) {
                  return none_of(S.Found.Parameters, [&](const Shape &P) {
                    return P.Name == Set.Name && P.Form.MadeUp &&
                           (P.Role == Shape::Length || P.hasBuffer());
                  });
                }) ||
         !all_of(S.Found.Parameters,
                 [](const Shape &P) { return P.Form.MadeUp; });
}

static ChosenData fitTogether(ArrayRef<Benchmark *> Group, Host &Where) {
  Shapes Joint = Group.front()->Found.Parameters;
  unsigned LoopDepth = 0;
  for (const Benchmark *S : Group) {
    LoopDepth = std::max(LoopDepth, S->Found.LoopDepth);
    mergeValues(Joint, S->Found.Parameters);
  }
  auto Try = [&](const Shapes &Tried, bool Patient) {
    return tryTogether(Group, Tried, Patient, Where);
  };
  Trial Plain = searchInputs(Joint, LoopDepth, Try);
  if (!Plain.Error.empty())
    return {Plain};
  ChosenData Outcome =
      chooseData(Joint, Plain, Try, [&](const Shapes &Tried, bool Brief) {
        return findReaches(Group, Tried, Brief, Where);
      });
  if (Outcome.Left == Unreached::Code && isSteered(*Group.front()))
    Outcome.Left = Unreached::Nothing;
  if (Outcome.Left != Unreached::Nothing)
    return Outcome;
  Outcome.Tried = reuseBuffers(Joint, Outcome.Tried, Try);
  for (Benchmark *S : Group) {
    adoptValues(S->Found.Parameters, Joint);
    S->InputPeriod = Outcome.Tried.Calls;
    S->Disputed = Outcome.Tried.Disputed;
    S->SteadyInputs = S->From->Code->ignoresValues(
        {S->Object, S->loop(Loop::Single).Symbol + harness::Steady});
  }
  return Outcome;
}

static Message adviceFor(const Benchmark &S) {
  std::vector<std::string> Declared;
  for (const Shape &P : S.Found.Parameters)
    if (P.Locator.empty())
      Declared.push_back(P.Form.MadeUp ? P.Declaration + " = ..." : "...");
  if (Declared.empty() && !S.Found.Parameters.empty())
    return msg::SetVariables;
  if (S.From->Jobs[S.Source].Kind != Language::Cxx)
    return msg::CallFromC;
  if (StringRef(S.Found.Name).contains('<') ||
      (!Declared.empty() && S.Found.Parameters[0].Name == "self"))
    return msg::CallFromFunction;
  return {S.Found.Unsuitable.empty() ? msg::GiveTheseDefaults
                                     : msg::GiveDefaults,
          S.Found.Name, join(Declared, ", ")};
}

static Message whyNotTimed(const Benchmark &S, const ChosenData &Outcome) {
  if (!Outcome.Tried.Error.empty())
    return Outcome.Tried.Hopeless
               ? Outcome.Tried.Error
               : Message(msg::NoInputSuits, adviceFor(S), Outcome.Tried.Error);
  Message Why = Outcome.Left == Unreached::Input ? msg::LeavesInputUnread
                                                 : msg::LeavesCodeUnrun;
  ArrayRef<Location> Missed = Outcome.Furthest.Missed;
  if (Missed.empty())
    return {msg::AndAlso, Why, adviceFor(S)};
  std::vector<std::string> Lines;
  for (const Location &Each : Missed)
    if (Each.File == Missed.front().File)
      Lines.push_back(std::to_string(Each.Line));
  return {msg::NeverRuns, Why, adviceFor(S), Missed.front().File,
          listNames(Lines)};
}

/// For a host with no guard.
static bool isKnownToBeHarmless(StringRef Symbol) {
  static const Regex OfC(
      "^_*((mem|w?mem|str|wcs)(n?(case)?cmp|r?chr|n?len|n?cpy|n?cat|move|set|"
      "str|c?spn|"
      "pbrk|n?dup|to(u?ll?|l?d|f))|bcmp|ato(i|ll?|f)|(m|c|re)alloc|aligned_"
      "alloc|"
      "posix_memalign|free|qsort|bsearch|l?l?abs|s?rand|to(upper|lower)|ctype_["
      "a-z_]+|"
      "v?sn?printf|printf|puts|putchar|abort|assert_fail|errno_location|"
      "stack_chk_fail|tls_get_addr|dso_handle|GLOBAL_OFFSET_TABLE_|"
      "cxa_[a-z_]+|gxx_personality_v0|Unwind_Resume|"
      "(a?(sin|cos|tan)h?|atan2|sincos|exp(2|m1)?|log(2|10|1p)?|pow|sqrt|cbrt|"
      "hypot|"
      "erfc?|floor|ceil|trunc|l?l?(round|rint)|nearbyint|fmod|fma|fmin|fmax|"
      "fabs|"
      "frexp|ldexp|modf)[fl]?)(_chk)?$"),
      OfCxx("^(operator (new|delete)|(typeinfo|vtable) for __cxxabiv1::|"
            "std::(__1::|__cxx11::)?(__throw_|terminate|basic_string<|_Rb_tree_"
            "|_Hash_bytes|"
            "__detail::_(List_node_base|Prime_rehash_policy)|__next_prime|ios_"
            "base::Init))");
  return OfC.match(Symbol) || OfCxx.match(demangle(Symbol));
}

/// What keeps it from being tried at all.
static Message findObstacle(const Benchmark &S, Host &Where) {
  if (!S.Found.Unsuitable.empty())
    return {msg::AndAlso, S.Found.Unsuitable, adviceFor(S)};
  std::optional<StringSet<>> Undefined =
      expectedToOptional(Where.link(*S.From));
  bool Unguarded = S.Found.hasMadeUpInputs() && !Where.canGuard();
  for (StringRef Name : S.imports()) {
    if (Undefined && Undefined->contains(Name))
      return {msg::UsesUndefined, demangle(Name)};
    if (Unguarded && !isKnownToBeHarmless(Name))
      return {msg::CouldDoHarm, demangle(Name), adviceFor(S)};
  }
  if (Unguarded && StringRef(S.assembly()).contains("syscall"))
    return {msg::CouldDoHarm, "syscall", adviceFor(S)};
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
    ChosenData Chosen = fitTogether(Group, Where);
    const Trial &Outcome = Chosen.Tried;
    bool Failed = !Outcome.Error.empty() || Chosen.Left != Unreached::Nothing;
    for (Benchmark *S : Group)
      if (Failed && Group.size() > 1)
        Groups.push_back({S});
      else if (Failed)
        S->Found.Unsuitable = word(whyNotTimed(*S, Chosen));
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
