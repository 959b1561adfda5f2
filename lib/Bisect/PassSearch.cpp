#include "jitbench/Analysis/Diff.h"
#include "jitbench/Bisect/Search.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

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

} // namespace jitbench
