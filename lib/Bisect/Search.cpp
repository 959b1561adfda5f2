#include "jitbench/Bisect/Search.h"
#include "jitbench/Analysis/Diff.h"
#include "jitbench/Support/SortBy.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>
#include <set>

using namespace llvm;

namespace jitbench {

std::optional<size_t>
findFirst(size_t Count, function_ref<std::optional<bool>(size_t)> Holds) {
  for (size_t Before = 0; Before + 1 < Count;) {
    size_t Middle = (Before + Count) / 2;
    std::optional<bool> Found = Holds(Middle);
    if (!Found)
      return std::nullopt;
    (*Found ? Count : Before) = Middle;
  }
  return Count;
}

/// One version's "LoopVectorizePass" is another's "loop-vectorize".
static std::vector<std::string> normalized(PassList Passes) {
  std::vector<std::string> Names;
  for (StringRef Each : Passes) {
    auto [Name, Unit] = Each.split(" on ");
    Name.consume_back("Pass");
    Names.push_back(join(split(Name.lower(), '-'), "") + Unit.str());
  }
  return Names;
}

static auto alignPasses(PassList Old, PassList New) {
  return alignLines(to_vector_of<StringRef>(normalized(Old)),
                    to_vector_of<StringRef>(normalized(New)));
}

bool comesFirst(PassList Old, size_t InOld, PassList New, size_t InNew) {
  auto Common = alignPasses(Old, New);
  return count_if(Common, [&](auto Match) { return Match.first < InOld; }) <=
         count_if(Common, [&](auto Match) { return Match.second < InNew; });
}

std::optional<size_t> findSlowingPass(PassList Baseline, PassList Own,
                                      double FullRatio, PassRatio RatioAt) {
  auto Common = alignPasses(Baseline, Own);
  auto IsSlower = [&](size_t Limit) -> std::optional<bool> {
    // Beside a fully optimized baseline, every shortened pipeline would be
    // slower. So the baseline stops before the next pass that the two share.
    auto Next =
        find_if(Common, [&](auto Match) { return Match.second >= Limit; });
    size_t Before = Next == Common.begin() ? 0 : std::prev(Next)->first + 1;
    std::optional<double> Ratio = RatioAt(Next == Common.end()   ? NoLimit
                                          : Next->second > Limit ? Before
                                                                 : Next->first,
                                          Limit);
    return Ratio ? std::optional(*Ratio > std::sqrt(FullRatio)) : std::nullopt;
  };
  std::optional<bool> AtOnce = IsSlower(0);
  if (!AtOnce)
    return std::nullopt;
  return *AtOnce ? 0 : findFirst(Own.size(), IsSlower);
}

/// Shares of the whole difference: what one step needs to stand for all of it,
/// and what is too little to look into.
constexpr double MostShare = 0.8, LeastShare = 0.15;
constexpr size_t MaxSteps = 6;

namespace {
struct Searcher {
  std::optional<size_t> middleOf(size_t From, size_t To);
  void search(size_t From, size_t To, double Share);
  double shareOf(double Ratio) const {
    return std::log(Ratio) / std::log(FullRatio);
  }

  const Timeline &History;
  double FullRatio;
  std::set<size_t> Broken;
  std::vector<Step> Found;
};
} // namespace

std::optional<size_t> Searcher::middleOf(size_t From, size_t To) {
  auto Between = to_vector(seq(From + 1, To));
  sortBy(Between, [&](size_t At) { return std::abs(2.0 * At - From - To); });
  for (size_t At : Between)
    if (!Broken.contains(At) && History.Builds(At))
      return At;
    else
      Broken.insert(At);
  return std::nullopt;
}

/// \p Share of the difference lies between the two.
void Searcher::search(size_t From, size_t To, double Share) {
  if (Share < LeastShare || Found.size() == MaxSteps)
    return;
  std::optional<size_t> Middle = middleOf(From, To);
  if (!Middle) {
    if (std::optional<double> Ratio = History.Ratio(From, To);
        Ratio && shareOf(*Ratio) >= LeastShare)
      Found.push_back({From, To, *Ratio});
    return;
  }
  std::optional<double> Earlier = History.AreIdentical(From, *Middle) ? 0
                                  : History.AreIdentical(*Middle, To)
                                      ? Share
                                      : std::optional<double>();
  if (std::optional<double> Ratio =
          Earlier ? std::nullopt : History.Ratio(From, *Middle))
    Earlier = shareOf(*Ratio);
  if (!Earlier) {
    Broken.insert(*Middle);
    return search(From, To, Share);
  }
  search(From, *Middle, *Earlier);
  search(*Middle, To, Share - *Earlier);
}

std::vector<Step> findSteps(const Timeline &History, double FullRatio) {
  Searcher S{History, FullRatio};
  S.search(0, History.Last, 1);
  for (const Step &Each : S.Found)
    if (double Share = S.shareOf(Each.Ratio);
        Share >= MostShare && Share <= 1 / MostShare)
      return {Each};
  return S.Found;
}

} // namespace jitbench
