// Builds and times a repository's commits for the search.

#include "jitbench/Bisect/Bisect.h"
#include "jitbench/Bisect/Search.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Report/Wording/Messages.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

namespace {
struct CommitBisection : Bisection {
  const Benchmark *at(const std::string &Hash);

  std::vector<Step> stepsAmong(ArrayRef<Commit> Commits, double Ratio);
  Message describe(ArrayRef<Commit> Commits, const Step &Found);

  const CommitBuilder &BuildAt;
  /// By hash. The two ends have none.
  std::map<std::string, std::optional<Benchmark>> Built;
};
} // namespace

constexpr char Oldest[] = "oldest", WorkTree[] = "work tree";

const Benchmark *CommitBisection::at(const std::string &Hash) {
  if (Hash == Oldest || Hash == WorkTree)
    return Hash == Oldest ? &Baseline : &Own;
  auto [Known, IsNew] = Built.try_emplace(Hash);
  if (IsNew && !Tools.Interrupted())
    Known->second = BuildAt(Hash);
  return Known->second ? &*Known->second : nullptr;
}

std::vector<Step> CommitBisection::stepsAmong(ArrayRef<Commit> Commits,
                                              double Ratio) {
  // A step has to be told from a tenth of the difference.
  double Resolution = 0.1 * std::abs(std::log(FullRatio));
  auto At = [&](size_t Index) { return at(Commits[Index].Hash); };
  if (!At(0) || !At(Commits.size() - 1))
    return {};
  return findSteps(
      {Commits.size() - 1, [&](size_t Index) { return At(Index) != nullptr; },
       [&](size_t A, size_t B) { return areIdentical(*At(A), *At(B)); },
       [&](size_t A, size_t B) { return RatioOf(*At(A), *At(B), Resolution); }},
      Ratio);
}

static Message nameOf(const Commit &C) {
  if (C.Hash == WorkTree)
    return msg::Uncommitted;
  return C.Parents.empty() ? C.ShortHash
                           : C.ShortHash + " \"" + C.Subject + "\"";
}

Message CommitBisection::describe(ArrayRef<Commit> Commits, const Step &Found) {
  const Commit &Last = Commits[Found.After];
  Message Ratio(By == Metric::Time ? msg::TimesTheTime : msg::TimesTheCount,
                formatFixed(Found.Ratio, 3));
  if (Found.After > Found.Before + 1) {
    Message Names;
    for (const Commit &C :
         Commits.slice(Found.Before + 1, Found.After - Found.Before))
      extend(Names, msg::Both, nameOf(C));
    return {msg::AmongCommits, Names, Ratio};
  }

  // A merge brings a history of its own.
  if (Last.Parents.size() > 1) {
    std::vector<Commit> Side =
        expectedToOptional(listCommits(Baseline.From->From->Tree->top(),
                                       Last.Parents[0], Last.Parents[1]))
            .value_or(std::vector<Commit>());
    if (!Side.empty() && !Side.front().Parents.empty()) {
      Side.insert(Side.begin(), {Side.front().Parents[0]});
      std::vector<Step> Steps = stepsAmong(Side, Found.Ratio);
      if (Steps.size() == 1 &&
          std::log(Steps[0].Ratio) / std::log(Found.Ratio) > 0.5)
        return {msg::MergedBy, describe(Side, Steps[0]), Last.ShortHash};
    }
  }
  return {Last.Hash == WorkTree  ? msg::OverHead
          : Last.Parents.empty() ? msg::OverFork
                                 : msg::OverParent,
          nameOf(Last), Ratio};
}

Message bisectCommits(const Bisection &Task, const CommitBuilder &BuildAt) {
  const SourceTree &Tree = *Task.Baseline.From->From->Tree;
  Expected<std::vector<Commit>> Commits =
      listCommits(Tree.top(), Tree.name(), "HEAD");
  if (!Commits)
    return {msg::NoHistory, toString(Commits.takeError())};
  // Where the other revision has moved on since the fork, that is a step too.
  Expected<std::vector<Commit>> Beyond =
      listCommits(Tree.top(), "HEAD", Tree.name());
  if (!Beyond)
    return {msg::NoHistory, toString(Beyond.takeError())};
  if (!Beyond->empty() && !Beyond->front().Parents.empty())
    Commits->insert(Commits->begin(), {Beyond->front().Parents[0],
                                       word({msg::ForkFrom, Tree.name()})});
  Commits->insert(Commits->begin(), {Oldest});
  Commits->push_back({WorkTree});

  CommitBisection Search{Task, BuildAt};
  std::vector<Step> Steps = Search.stepsAmong(*Commits, Task.FullRatio);
  if (Task.Tools.Interrupted())
    return msg::SearchInterrupted;
  Message Named,
      Became = nameOf(Task.FullRatio > 1 ? Verdict::Slower : Verdict::Faster);
  double Share = 0;
  for (const Step &Each : Steps) {
    extend(Named, msg::BothInTurn, Search.describe(*Commits, Each));
    Share += std::log(Each.Ratio) / std::log(Task.FullRatio);
  }
  constexpr double MostShare = 0.8;
  if (Steps.size() == 1 && Share >= MostShare)
    return {msg::AtCommit, Became, Named};
  if (Steps.empty())
    return {msg::AtNoCommit, Became, Commits->size() - 2};
  return {msg::AtCommits, Became, formatPercent(std::min(Share, 1.0)), Named};
}

} // namespace jitbench
