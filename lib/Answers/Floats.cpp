// Tells rounding from another result.

#include "Comparison.h"
#include <cmath>

namespace jitbench {

static double precisionOf(const Scalar &A, const Scalar &B) {
  constexpr int FloatBits = 24, DoubleBits = 53;
  int Bits =
      std::min<int>({int(A.Of->Form.Bits), int(B.Of->Form.Bits), DoubleBits});
  // A double may hold what was computed in floats.
  if (float(A.Value) == A.Value && float(B.Value) == B.Value &&
      (std::floor(A.Value) != A.Value || std::floor(B.Value) != B.Value))
    Bits = std::min(Bits, FloatBits);
  return std::ldexp(1, -Bits);
}

Closeness compareFloats(const Scalar &A, const Scalar &B, FloatScale Scale,
                        double &Tolerance) {
  constexpr long double FewRoundings = 8, SomeRoundings = 64,
                        ManyRoundings = 256, MaxShare = 0.1;
  long double Epsilon = precisionOf(A, B), Error = std::abs(A.Value - B.Value),
              Size = std::max(std::abs(A.Value), std::abs(B.Value));
  if (!std::isfinite(Error))
    return Closeness::Apart;
  // A sum that cancels has the errors of its terms.
  long double Step = Epsilon * Scale.Typical;
  bool IsClose =
      Error <= std::max({std::sqrt(Epsilon) * Size, FewRoundings * Step,
                         std::min(MaxShare * Size, ManyRoundings * Step)});
  // Errors add up over a long call, and are all there is of a result near zero.
  if (!IsClose &&
      Error > std::min(Scale.Operations * Epsilon, MaxShare) *
                  std::max(Size, Scale.Typical) &&
      Error > SomeRoundings * Epsilon *
                  std::max({1.0L, Scale.Typical, Scale.Input}))
    return Closeness::Apart;
  Tolerance = std::max<double>(Tolerance, std::sqrt(Epsilon));
  return IsClose ? Closeness::Close : Closeness::MayBeRounding;
}

} // namespace jitbench
