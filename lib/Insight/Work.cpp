// The bytes and items that a call gets through.

#include "jitbench/Insight/Insight.h"
#include "jitbench/Run/Observer.h"
#include "llvm/ADT/StringExtras.h"
#include <bit>

using namespace llvm;

namespace jitbench {

/// IR has no expressions, so it gets a product of numbers and swept names.
static std::optional<double> productOf(StringRef Expression,
                                       const SweepPoint &Point) {
  double Product = !Expression.empty();
  for (StringRef Factor : split(Expression, '*')) {
    auto Set = find_if(
        Point, [&](const Assignment &A) { return A.Name == Factor.trim(); });
    std::optional<double> Size =
        Expression.empty() ? 0
                           : sizeOf(Set == Point.end() ? Factor : Set->Value);
    if (!Size)
      return std::nullopt;
    Product *= *Size;
  }
  return Product;
}

static WorkAmounts askHarness(const Benchmark &S, Host &Where) {
  constexpr uint64_t MaxCalls = 64;
  if (!S.From->Code->defines(S.harnessPart(harness::Work)))
    return {};
  // Made-up inputs differ from call to call.
  uint64_t Calls = std::min(S.InputPeriod, MaxCalls);
  Counts Sums = Observer(S, Where, protocol::Observation::Work)
                    .count(Loop::Single, Calls);
  return {std::bit_cast<double>(Sums[0]) / Calls,
          std::bit_cast<double>(Sums[1]) / Calls};
}

Expected<WorkAmounts> findWork(const Benchmark &S, Host &Where) {
  constexpr double Most = 1e18;
  const RegimeOptions &Asked = Where.Asked.Choosing.Regime;
  bool IsIR = S.From->Jobs[S.Source].Kind == Language::IR;
  WorkAmounts Found = IsIR ? WorkAmounts() : askHarness(S, Where);
  for (const auto &[Amount, Expression, Option] :
       {std::tuple(&Found.Bytes, Asked.Bytes, "--bytes"),
        {&Found.Items, Asked.Items, "--items"}}) {
    std::optional<double> Own =
        IsIR ? productOf(Expression, S.Id.Point) : *Amount;
    if (!Own)
      return createStringError(
          Twine(Option) +
          " for IR takes numbers and names from --set, with * between them");
    if (!(*Own >= 0 && *Own <= Most))
      return createStringError(Twine(Option) +
                               " is negative, or no number, for '" +
                               S.Id.title() + "'");
    *Amount = *Own;
  }
  return Found;
}

} // namespace jitbench
