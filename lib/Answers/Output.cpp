// Compares what two sides have printed.

#include "Comparison.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

SmallVector<StringRef> wordsOf(StringRef Output) {
  SmallVector<StringRef> Words;
  SplitString(Output, Words, " \t\r\n,;()[]{}=");
  return Words;
}

/// Numbers with a fraction may differ in their last digit, or as floats do.
static bool areCloseWords(StringRef A, StringRef B, double Tolerance) {
  double X = 0, Y = 0;
  if (!A.contains('.') || !to_float(A, X) || !to_float(B, Y))
    return false;
  double LastDigit = A.contains_insensitive('e')
                         ? 0
                         : std::pow(10, 1.0 + A.find('.') - A.size());
  return std::abs(X - Y) <= std::max(1.5 * LastDigit, Tolerance * std::abs(Y));
}

static Message quoteWord(StringRef Word) {
  constexpr size_t MaxShown = 40;
  return Word.empty() ? Message(msg::NothingMore)
                      : "'" + Word.take_front(MaxShown).str() + "'";
}

static size_t lineOf(StringRef Word, StringRef Output) {
  return 1 +
         Output
             .take_front(Word.empty() ? SIZE_MAX : Word.data() - Output.data())
             .count('\n');
}

void compareOutput(Sides &Both) {
  const double FloatTolerance = std::ldexp(1, -12);
  auto &[Own, Base, OwnVaries, BaseVaries, Rules, Found] = Both;
  if (OwnVaries.AllOutput || BaseVaries.AllOutput)
    return Found.leaveOpen({msg::IsUnstable, msg::ItsOutput});
  auto Mine = wordsOf(Own.Output), Theirs = wordsOf(Base.Output);
  for (size_t I = 0;
       I < std::max(Mine.size(), Theirs.size()) && !Found.Difference; ++I) {
    StringRef A = I < Mine.size() ? Mine[I] : "",
              B = I < Theirs.size() ? Theirs[I] : "";
    size_t Varying = OwnVaries.Words.count(I) + BaseVaries.Words.count(I);
    if (Varying == 2) {
      Found.leaveOut({msg::IsUnstable, msg::ItsOutput});
    } else if (Varying) {
      Found.leaveOpen({msg::UnstableOnOneSide, msg::ItsOutput});
    } else if (A == B || areCloseWords(A, B, FloatTolerance)) {
      Found.Compared = true;
      Found.Telling |= A.find_first_not_of("-0.") != StringRef::npos;
      Found.Tolerance = std::max(Found.Tolerance, A == B ? 0 : FloatTolerance);
    } else if (Rules.UsesUnordered &&
               std::multiset(Mine.begin(), Mine.end()) ==
                   std::multiset(Theirs.begin(), Theirs.end())) {
      return Found.leaveOpen({msg::OtherOrder, msg::ItsOutput});
    } else {
      Found.Difference =
          Message(msg::Prints, quoteWord(A), lineOf(A, Own.Output),
                  Rules.Baseline, quoteWord(B));
    }
  }
}

} // namespace jitbench
