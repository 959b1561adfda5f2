#include "Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <set>

using namespace llvm;

namespace jitbench {

Expected<std::vector<Case *>> lookUp(StringRef Name,
                                     MutableArrayRef<Case> All) {
  std::vector<Case *> Exact, Swept;
  std::vector<std::string> Known;
  for (Case &S : All) {
    auto Means = [&](const std::string &Own) {
      return (Name == Own && !S.VersionOf) ||
             Name == displayName(Own, S.id().Variant) ||
             Name == Own + "[" + S.id().Variant + "]";
    };
    if (Means(S.id().name()))
      Exact.push_back(&S);
    else if (Means(S.id().family()))
      Swept.push_back(&S);
    Known.push_back(S.id().title());
  }
  if (Exact.empty() && Swept.empty())
    return createStringError(
        "names '" + Name +
        "', which is not among the benchmarks to be measured: " +
        listNames(Known));
  return Exact.empty() ? Swept : Exact;
}

Case *partnerOf(const Case &Own, std::vector<Case *> Left) {
  auto Narrow = [&](auto Key) {
    auto Unlike = [&](const Case *Model) {
      return [&, Model](const Case *Other) {
        return Key(Other->id()) != Key(Model->id());
      };
    };
    if (!Left.empty() && any_of(Left, Unlike(Left.front())))
      erase_if(Left, Unlike(&Own));
  };
  Narrow([](const BenchmarkId &Id) { return Id.Variant; });
  Narrow(
      [](const BenchmarkId &Id) { return std::tie(Id.Arguments, Id.Point); });
  return Left.empty() || Left.front() == &Own ? nullptr : Left.front();
}

std::optional<Assignment> baselineValue(StringRef Baseline) {
  auto [Name, Value] = Baseline.split('=');
  if (Value.empty() || Name.contains('/'))
    return std::nullopt;
  return Assignment{Name.trim().str(), Value.trim().str()};
}

BenchmarkId withValue(BenchmarkId Id, const Assignment &Set) {
  for (Assignment &Own : Id.Point)
    if (Own.Name == Set.Name)
      Own.Value = Set.Value;
  return Id;
}

std::vector<std::string> applyFilter(std::vector<Case> &All,
                                     const Selection &Asked) {
  Regex Filter(Asked.Filter);
  auto Passes = [&](const Case &C) {
    std::string Name = C.id().name(), Family = C.id().family();
    bool Matches =
        Filter.match(Name) || (!C.NamedWhole && Filter.match(Family));
    return Asked.Filter.empty() || Matches != Asked.FilterExcludes ||
           is_contained({Family, Name}, Asked.Baseline);
  };
  // Under --baseline NAME=VALUE, what a benchmark is compared with stays too.
  std::set<std::string> Needed;
  if (std::optional<Assignment> Base = baselineValue(Asked.Baseline))
    for (const Case &C : make_filter_range(All, Passes))
      Needed.insert(withValue(C.id(), *Base).name());
  std::vector<std::string> LeftOut;
  erase_if(All, [&](const Case &C) {
    bool Goes = !Passes(C) && !Needed.contains(C.id().name());
    if (Goes)
      LeftOut.push_back(C.id().name());
    return Goes;
  });
  return LeftOut;
}

void noteOneSided(const std::string &Side, ArrayRef<std::string> Names,
                  RunResults &Results) {
  if (!Names.empty())
    Results.note({msg::OnlyIn, Side.empty() ? Message(msg::ThisVersion) : Side,
                  join(Names, ", ")});
}

} // namespace jitbench
