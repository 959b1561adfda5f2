// The search through a history, whatever its versions are.

#include "jitbench/Bisect/Search.h"
#include "jitbench/Support/SortBy.h"
#include "llvm/ADT/Sequence.h"
#include <cmath>
#include <set>

using namespace llvm;

namespace jitbench {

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

  const Versions &History;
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

std::vector<Step> findSteps(const Versions &History, double FullRatio) {
  Searcher S{History, FullRatio};
  S.search(0, History.Last, 1);
  for (const Step &Each : S.Found)
    if (double Share = S.shareOf(Each.Ratio);
        Share >= MostShare && Share <= 1 / MostShare)
      return {Each};
  return S.Found;
}

} // namespace jitbench
