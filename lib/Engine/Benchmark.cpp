#include "Subject.h"
#include "Google.h"
#include "Launcher.h"
#include "jitbench/Frontend/OneLiner.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

static std::vector<Subject> harnessedSubjects(const Build &B,
                                              const Options &Asked) {
  std::vector<Subject> Found;
  StringMap<unsigned> Uses;
  StringSet<> Symbols;
  for (auto [Index, U] : enumerate(B.Units))
    for (const FoundBenchmark &F : U.Benchmarks) {
      // Another source calls it, or has it from the same header.
      bool Repeated = !Symbols.insert(F.Symbol + F.Where.File).second;
      if (Repeated || (Asked.Functions.empty() && B.Imports.contains(F.Symbol)))
        continue;
      Found.push_back({.From = &B,
                       .Object = static_cast<unsigned>(Index),
                       .Found = F,
                       .Family = F.Name,
                       .Experiment = Asked.Experiment});
      ++Uses[F.Name];
    }
  if (Found.size() > 1 && Asked.Functions.empty())
    erase_if(Found, [](const Subject &S) { return S.Found.Symbol == "main"; });

  StringSet<> Names;
  for (Subject &S : Found) {
    for (auto [Index, Text] : enumerate(Asked.Expressions))
      if (S.Found.Name == expressionFunction(Index))
        S.Family = StringRef(Text).trim();
    if (Uses[S.Found.Name] > 1 || !Names.insert(S.Family).second)
      S.Family += " at " + S.Found.Where.File + ":" +
                  std::to_string(S.Found.Where.Line) + ":" +
                  std::to_string(S.Found.Where.Column);
    S.Result.Name = S.Family;
    S.Result.Where = S.Found.Where;
    S.Result.Mode = S.Found.Mode;
  }
  return Found;
}

/// A default argument of one benchmark means nothing to the others.
static void applySweep(Subject &S, ArrayRef<Subject> Neighbours) {
  for (const Assignment &Set : S.From->Point) {
    bool Applies = any_of(S.From->Settables, [&](const Settable &Place) {
      return Place.Name == Set.Name &&
             (Place.Owner.empty() || Place.Owner == S.Found.Name ||
              none_of(Neighbours, [&](const Subject &Other) {
                return Other.Found.Name == Place.Owner;
              }));
    });
    if (!Applies)
      continue;
    S.Point.push_back(Set);
    S.Result.Name += "/" + Set.Name + "=" + Set.Value;
  }
}

static std::string listNames(const std::vector<std::string> &Names) {
  constexpr size_t MaxListed = 12;
  return join(ArrayRef(Names).take_front(MaxListed), ", ") +
         (Names.size() > MaxListed
              ? " and " + std::to_string(Names.size() - MaxListed) + " more"
              : "");
}

static std::string passedOver(const Build &B) {
  constexpr size_t MaxListed = 20;
  std::string Text;
  for (const Unit &U : B.Units)
    for (const PassedOver &F : ArrayRef(U.Others).take_front(MaxListed))
      Text += "\n" + F.Where.File +
              (F.Where.Line ? ":" + std::to_string(F.Where.Line) + ":" +
                                  std::to_string(F.Where.Column)
                            : "") +
              ": note: '" + F.Name + "' " + F.Reason;
  return Text;
}

static Error checkFound(const Build &B, ArrayRef<Subject> Found,
                        const Options &Asked) {
  if (B.From->VersionOf)
    return Error::success();
  for (const std::string &Name : Asked.Functions)
    if (none_of(Found, [&](const Subject &S) { return S.Found.Name == Name; }))
      return createStringError("--function: there is no function '" + Name +
                               "' that can be called with no arguments" +
                               passedOver(B));
  if (Found.empty())
    return createStringError(
        "no benchmark in " + B.Jobs.front().Path + passedOver(B) +
        "\nnote: a benchmark is a function that can be called with no "
        "arguments and that nothing else uses, such as 'int square(int x = 42) "
        "{ return x * x; }'");
  return Error::success();
}

Expected<std::vector<Subject>>
findSubjects(const Builds &All, const Options &Asked, Launcher &Launch) {
  Regex Filter(Asked.Filter);
  MapVector<std::string,
            MapVector<std::string, std::vector<Subject>, StringMap<unsigned>>,
            StringMap<unsigned>>
      Families;
  std::vector<std::string> LeftOut;
  for (const auto &B : All) {
    Expected<std::vector<Subject>> Found =
        B->usesGoogleBenchmark() ? googleSubjects(*B, Asked, Launch)
                                 : harnessedSubjects(*B, Asked);
    if (!Found)
      return Found.takeError();
    if (Error E = checkFound(*B, *Found, Asked))
      return E;
    StringMap<unsigned> Uses;
    for (Subject S : *Found) {
      applySweep(S, *Found);
      bool Matches =
          Filter.match(S.Result.Name) || (!S.Hosted && Filter.match(S.Family));
      if (!Asked.Filter.empty() && Matches == Asked.FilterExcludes &&
          !is_contained({S.Family, S.Result.Name}, Asked.Baseline)) {
        LeftOut.push_back(S.Result.Name);
        continue;
      }
      S.Result.Variant = B->From->How.Label;
      S.Repetitions = S.Repetitions ? S.Repetitions : Asked.Repetitions;
      // Registered benchmarks keep their order, and may repeat a name.
      std::vector<Subject> &Namesakes =
          Families[S.Hosted ? S.Result.Name + "\n" +
                                  std::to_string(Uses[S.Result.Name]++)
                            : S.Family][S.Result.Name];
      if (none_of(Namesakes, [&](const Subject &Other) {
            return Other.From != S.From && Other.From->From == S.From->From;
          }))
        Namesakes.push_back(std::move(S));
    }
  }

  std::vector<Subject> Subjects;
  for (auto &Family : make_second_range(Families))
    for (std::vector<Subject> &Namesakes : make_second_range(Family))
      append_range(Subjects, Namesakes);
  if (all_of(Subjects, [](const Subject &S) { return S.isOtherVersion(); }))
    return make_error<NothingMatches>("the filter '" + Asked.Filter +
                                          "' leaves none of " +
                                          listNames(LeftOut),
                                      inconvertibleErrorCode());
  if (Asked.Latency && none_of(Subjects, [](const Subject &S) {
        return S.Result.Mode == CallMode::Latency;
      }))
    return createStringError("--latency needs a benchmark whose result can be "
                             "its first argument, as in 'int f(int x = 3)'");
  return Subjects;
}

Expected<std::vector<Subject *>> lookUp(StringRef Name,
                                        MutableArrayRef<Subject> Subjects) {
  std::vector<Subject *> Exact, Swept;
  std::vector<std::string> Known;
  for (Subject &S : Subjects) {
    auto Means = [&](const std::string &Own) {
      return (Name == Own && !S.isOtherVersion()) ||
             Name == displayName(Own, S.Result.Variant) ||
             Name == Own + "[" + S.Result.Variant + "]";
    };
    if (Means(S.Result.Name))
      Exact.push_back(&S);
    else if (Means(S.Family))
      Swept.push_back(&S);
    Known.push_back(S.title());
  }
  if (Exact.empty() && Swept.empty())
    return createStringError(
        "names '" + Name +
        "', which is not among the benchmarks to be measured: " +
        listNames(Known));
  return Exact.empty() ? Swept : Exact;
}

Subject *partnerOf(const Subject &S, ArrayRef<Subject *> Candidates) {
  std::vector<Subject *> Left = Candidates;
  auto Narrow = [&](auto Key) {
    if (any_of(Left, [&](const Subject *Other) {
          return Key(*Other) != Key(*Left.front());
        }))
      erase_if(Left,
               [&](const Subject *Other) { return Key(*Other) != Key(S); });
  };
  Narrow([](const Subject &Of) { return Of.Result.Variant; });
  Narrow([](const Subject &Of) {
    return Of.Result.Name.substr(Of.Family.size());
  });
  return Left.empty() || Left.front() == &S ? nullptr : Left.front();
}

} // namespace jitbench
