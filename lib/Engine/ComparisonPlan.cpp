#include "Questions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

namespace {
class Poser {
public:
  Poser(MutableArrayRef<Subject> Subjects, const Options &Asked)
      : Subjects(Subjects), Asked(Asked) {}
  Expected<Questions> pose(const Context &Run);

private:
  Pairing &pair(Subject &Own, Subject &Baseline, bool Guarded = true);
  Error pairWithBaseline();
  Error pairVariants(const std::string &Own, const std::string &Baseline);
  Error pairWithSaved(const Context &Run);
  Error addChecks(const Gate &Condition);
  void noteOneSided(const std::string &Side,
                    const std::vector<std::string> &Names);

  MutableArrayRef<Subject> Subjects;
  const Options &Asked;
  Questions Posed;
};
} // namespace

Pairing &Poser::pair(Subject &Own, Subject &Baseline, bool Guarded) {
  auto Known = find_if(Posed.Pairings, [&](const Pairing &P) {
    return P.Own == &Own && P.Baseline == &Baseline;
  });
  return Known != Posed.Pairings.end()
             ? *Known
             : Posed.Pairings.emplace_back(Pairing{
                   .Own = &Own, .Baseline = &Baseline, .Guarded = Guarded});
}

void Poser::noteOneSided(const std::string &Side,
                         const std::vector<std::string> &Names) {
  if (!Names.empty())
    Posed.Notes.push_back("only in " + (Side.empty() ? "this version" : Side) +
                          ", and so not compared: " + join(Names, ", "));
}

Error Poser::pairWithBaseline() {
  Expected<std::vector<Subject *>> Baselines = lookUp(Asked.Baseline, Subjects);
  if (!Baselines)
    return createStringError("--baseline " + toString(Baselines.takeError()));
  std::vector<std::string> Alone;
  for (Subject &S : Subjects) {
    if (S.isOtherVersion() || is_contained(*Baselines, &S))
      continue;
    if (Subject *Partner = partnerOf(S, *Baselines))
      pair(S, *Partner);
    else
      Alone.push_back(S.title());
  }
  if (!Alone.empty())
    Posed.Notes.push_back("the baseline has no counterpart for " +
                          join(Alone, ", "));
  return Posed.Pairings.empty()
             ? createStringError("nothing to compare: no other benchmark goes "
                                 "with --baseline=" +
                                 Asked.Baseline)
             : Error::success();
}

Error Poser::pairVariants(const std::string &Own, const std::string &Baseline) {
  // Registered benchmarks may repeat a name, and then pair up in order.
  MapVector<std::pair<StringRef, unsigned>, std::pair<Subject *, Subject *>>
      ByName;
  StringMap<unsigned> OwnUses, BaselineUses;
  for (Subject &S : Subjects)
    if (StringRef Name = S.Result.Name; S.Result.Variant == Own)
      ByName[{Name, OwnUses[Name]++}].first = &S;
    else if (S.Result.Variant == Baseline)
      ByName[{Name, BaselineUses[Name]++}].second = &S;
  std::vector<std::string> OnlyOwn, OnlyBaseline;
  for (auto [Key, Sides] : ByName)
    if (Sides.first && Sides.second)
      pair(*Sides.first, *Sides.second);
    else
      (Sides.first ? OnlyOwn : OnlyBaseline).push_back(Key.first.str());
  // Under --watch, a rename is no error.
  if (OnlyOwn.size() + OnlyBaseline.size() == ByName.size() &&
      Asked.Action != Command::Watch)
    return createStringError(
        "nothing to compare: " + Baseline + " has " +
        (OnlyBaseline.empty() ? "no benchmark" : join(OnlyBaseline, ", ")) +
        ", and none of " + join(OnlyOwn, ", "));
  noteOneSided(Own, OnlyOwn);
  noteOneSided(Baseline, OnlyBaseline);
  return Error::success();
}

static std::vector<std::string> differences(const Context &Now,
                                            const Context &Then) {
  std::vector<std::string> Found;
  auto Check = [&](const char *What, StringRef Current, StringRef Saved) {
    if (Current != Saved)
      Found.push_back((What + (" was " + Saved)).str());
  };
  Check("the host", Now.Host, Then.Host);
  Check("the CPU", Now.CPU, Then.CPU);
  Check("the compiler", Now.Compiler, Then.Compiler);
  Check("the list of flags", join(Now.Flags, " "), join(Then.Flags, " "));
  Check("the experiment", nameOf(Now.Experiment.Preset),
        nameOf(Then.Experiment.Preset));
  Check("the statistic", nameOf(Now.Experiment.Reported),
        nameOf(Then.Experiment.Reported));
  Check("the compensation", nameOf(Now.Experiment.Method),
        nameOf(Then.Experiment.Method));
  return Found;
}

/// Merged results may hold the same name from several files. Ours is the one
/// whose path has the longest ending in common with it.
static Error keepOwnFile(RunResults &Saved, const Context &Run) {
  if (Saved.Contexts.size() == 1)
    return Error::success();
  StringRef Own = Run.Inputs.front();
  auto Likeness = [&](const Context &Other) {
    StringRef Path =
        Other.Inputs.empty() ? "" : StringRef(Other.Inputs.front());
    auto Differs = std::mismatch(sys::path::rbegin(Own), sys::path::rend(Own),
                                 sys::path::rbegin(Path), sys::path::rend(Path))
                       .first;
    return std::distance(sys::path::rbegin(Own), Differs);
  };
  const Context &Best = *std::ranges::max_element(Saved.Contexts, {}, Likeness);
  if (!Likeness(Best))
    return createStringError(
        "nothing to compare: the saved results have no run of " + Own);
  for (const Context &Other : Saved.Contexts)
    if (&Other != &Best && Likeness(Other) == Likeness(Best))
      return createStringError("--against: several saved runs could be of " +
                               Own + ", such as " + Best.Inputs.front() +
                               " and " + Other.Inputs.front());
  erase_if(Saved.Benchmarks,
           [&](const BenchmarkResult &B) { return B.RunId != Best.RunId; });
  return Error::success();
}

Error Poser::pairWithSaved(const Context &Run) {
  Expected<RunResults> Saved = loadResults(Asked.Against);
  if (!Saved)
    return Saved.takeError();
  if (Error E = keepOwnFile(*Saved, Run))
    return E;

  std::vector<std::string> OnlyNow, OnlySaved;
  for (Subject &S : Subjects) {
    auto Match = find_if(Saved->Benchmarks, [&](const BenchmarkResult &B) {
      return B.Name == S.Result.Name && B.Variant == S.Result.Variant &&
             B.Mode == S.Result.Mode;
    });
    if (Match == Saved->Benchmarks.end()) {
      OnlyNow.push_back(S.title());
      continue;
    }
    Posed.Pairings.push_back({.Own = &S, .Saved = *Match});
    Posed.Pairings.back().Saved.Variant = Asked.Against;
    Saved->Benchmarks.erase(Match);
  }
  for (const BenchmarkResult &B : Saved->Benchmarks)
    OnlySaved.push_back(displayName(B.Name, B.Variant));
  if (OnlyNow.size() == Subjects.size())
    return createStringError("nothing to compare: " + Asked.Against +
                             " has none of " + join(OnlyNow, ", "));
  noteOneSided("", OnlyNow);
  noteOneSided(Asked.Against, OnlySaved);
  Posed.Notes.emplace_back(
      "saved results are not paired with this run, so their intervals are "
      "wider; --against=FILE and --against=git:REV are paired");
  if (std::vector<std::string> Changed =
          differences(Run, Saved->contextOf(Posed.Pairings.back().Saved.RunId));
      !Changed.empty())
    Posed.Notes.push_back("warning: the saved run differs from this one: " +
                          join(Changed, "; "));
  return Error::success();
}

Error Poser::addChecks(const Gate &Condition) {
  Expected<std::vector<Subject *>> Named = lookUp(Condition.Name, Subjects);
  if (!Named)
    return Named.takeError();
  std::vector<Subject *> Others;
  if (Error E = Condition.Other.empty()
                    ? Error::success()
                    : lookUp(Condition.Other, Subjects).moveInto(Others))
    return E;
  // One benchmark against a sweep is checked against every point of it.
  bool Spread = Named->size() == 1 && Others.size() > 1;
  for (Subject *S : Spread ? Others : *Named) {
    Check C = Spread ? Check{&Condition, Named->front(), S}
                     : Check{&Condition, S, partnerOf(*S, Others)};
    if (!Others.empty() && (!C.Other || C.Other == C.Own))
      return createStringError("has nothing to compare '" + C.Own->title() +
                               "' with");
    if (C.Other && !Condition.isCount())
      pair(*C.Own, *C.Other, /*Guarded=*/false)
          .Thresholds.push_back(Condition.Limit);
    Posed.Checks.push_back(C);
  }
  return Error::success();
}

Expected<Questions> Poser::pose(const Context &Run) {
  if (Error E = Asked.Baseline.empty() ? Error::success() : pairWithBaseline())
    return E;
  for (const Variant &Later :
       ArrayRef(Asked.Variants).drop_front(!Asked.Variants.empty()))
    if (Error E = pairVariants(Later.Label, Asked.Variants.front().Label))
      return E;
  StringSet<> Versions;
  for (const Subject &S : Subjects)
    if (const std::optional<std::string> &Of = S.From->From->VersionOf;
        Of && Versions.insert(S.Result.Variant).second)
      if (Error E = pairVariants(*Of, S.Result.Variant))
        return E;
  if (isResultsFile(Asked.Against)) {
    if (Error E = pairWithSaved(Run))
      return E;
  } else if (!Asked.Against.empty() && Versions.empty()) {
    return createStringError("nothing to compare: " + Asked.Against +
                             " has none of these benchmarks");
  }

  if (Asked.FailIfSlower && Posed.Pairings.empty() &&
      Asked.Action != Command::Watch)
    return createStringError("--fail-if-slower has nothing to compare; add "
                             "--baseline, --variant or --against");
  if (Asked.FailIfSlower)
    for (Pairing &P : Posed.Pairings)
      P.Thresholds.push_back(1 + (*Asked.FailIfSlower
                                      ? *Asked.FailIfSlower
                                      : Settings().NoiseThreshold));
  for (const Gate &Condition : Asked.Gates)
    if (Error E = addChecks(Condition))
      return createStringError("the gate '" + Condition.Text + "' " +
                               toString(std::move(E)));
  return Posed;
}

Expected<Questions> poseQuestions(MutableArrayRef<Subject> Subjects,
                                  const Options &Asked, const Context &Run) {
  return Poser(Subjects, Asked).pose(Run);
}

} // namespace jitbench
