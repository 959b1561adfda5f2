// Gives benchmarks that are compared the same made-up values.

#include "jitbench/Inputs/Search.h"
#include <bit>

using namespace llvm;

namespace jitbench {

static void forBoth(Shape &A, const Shape &B,
                    function_ref<void(Shape &, const Shape &)> Do) {
  Do(A, B);
  for (auto [Own, Other] : zip(A.Parts, B.Parts))
    forBoth(Own, Other, Do);
}

static bool areAlike(const Shape &A, const Shape &B) {
  auto Key = [](const Shape &S) {
    const values::Node &F = S.Form;
    return std::tuple(F.What, F.Offset, F.Size, F.Bits, F.MadeUp, S.Fixed,
                      S.Holds, S.Symbol,
                      S.Fixed ? std::tuple(F.Low, F.Least, F.Count)
                              : std::tuple(int64_t(), 0.0, uint64_t()));
  };
  return Key(A) == Key(B) && std::ranges::equal(A.Parts, B.Parts, areAlike);
}

static void merge(Shape &Own, const Shape &Other) {
  values::Node &Form = Own.Form;
  Own.narrow(Other.Form.Low, Other.Form.High);
  Own.Role = std::max(Own.Role, Other.Role);
  Own.Walked |= Other.Walked;
  for (bool Shape::*Flag : {&Shape::Bounded, &Shape::Steers, &Shape::Scanned,
                            &Shape::Bisected, &Shape::Divided})
    Own.*Flag |= Other.*Flag;
  Form.Sorted |= Other.Form.Sorted;
  for (int64_t Value : Other.Constants)
    if (!is_contained(Own.Constants, Value))
      Own.Constants.push_back(Value);
  Form.Least = std::min(Form.Least, Other.Form.Least);
  Form.Count = std::max(Form.Count, Other.Form.Count);
  Form.Align = std::max(Form.Align, Other.Form.Align);
  Form.Terminated |= Other.Form.Terminated;
  Form.IsText |= Other.Form.IsText;
  Form.Fresh |= Other.Form.Fresh;
}

static bool isMadeUp(const Shape &S) { return S.Form.MadeUp; }

bool canShareValues(ArrayRef<Shape> A, ArrayRef<Shape> B) {
  return std::ranges::equal(A, B, [](const Shape &X, const Shape &Y) {
    return (!isMadeUp(X) && !isMadeUp(Y)) || areAlike(X, Y);
  });
}

void mergeValues(std::vector<Shape> &Joint, ArrayRef<Shape> Others) {
  for (auto [Own, Other] : zip(Joint, Others))
    if (isMadeUp(Own))
      forBoth(Own, Other, merge);
}

void adoptValues(std::vector<Shape> &Parameters, ArrayRef<Shape> Chosen) {
  for (auto [Own, Other] : zip(Parameters, Chosen))
    if (isMadeUp(Own))
      forBoth(Own, Other, [](Shape &To, const Shape &From) {
        bool Writable = To.Form.Writable;
        To.Form = From.Form;
        To.Form.Writable = Writable;
        To.Bounded = From.Bounded;
        To.Bisected = From.Bisected;
      });
}

static bool areSame(const Shape &A, const Shape &B) {
  auto Key = [](values::Node Form) {
    // As bits, so that a NaN equals itself.
    auto Bits = [](double &End) {
      return std::bit_cast<uint64_t>(std::exchange(End, 0));
    };
    Form.Writable = false;
    return std::tuple{Bits(Form.Least), Bits(Form.Most), Form};
  };
  return Key(A.Form) == Key(B.Form) &&
         std::ranges::equal(A.Parts, B.Parts, areSame);
}

bool haveSameValues(ArrayRef<Shape> A, ArrayRef<Shape> B) {
  return llvm::equal(make_filter_range(A, isMadeUp),
                     make_filter_range(B, isMadeUp), areSame);
}

} // namespace jitbench
