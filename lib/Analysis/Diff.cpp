#include "jitbench/Analysis/Diff.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Transforms/Utils/LongestCommonSequence.h"

using namespace llvm;

namespace jitbench {

using Matches = std::vector<std::pair<size_t, size_t>>;

/// Myers's algorithm takes quadratic memory, so it sees a window at a time.
constexpr size_t Window = 1500;

static Matches alignWindow(ArrayRef<StringRef> Old, size_t OldStart,
                           ArrayRef<StringRef> New, size_t NewStart) {
  auto Number = [](ArrayRef<StringRef> Lines, size_t Start) {
    std::vector<std::pair<size_t, StringRef>> Numbered;
    for (StringRef Line : Lines.drop_front(Start).take_front(Window))
      Numbered.emplace_back(Start++, Line);
    return Numbered;
  };
  Matches Found;
  longestCommonSequence<size_t, StringRef,
                        ArrayRef<std::pair<size_t, StringRef>>>(
      Number(Old, OldStart), Number(New, NewStart), std::equal_to<>(),
      [&](size_t A, size_t B) { Found.emplace_back(A, B); });
  sort(Found);
  return Found;
}

Matches alignLines(ArrayRef<StringRef> Old, ArrayRef<StringRef> New) {
  Matches All;
  for (size_t A = 0, B = 0; A < Old.size() && B < New.size();) {
    Matches Found = alignWindow(Old, A, New, B);
    if (A + Window >= Old.size() && B + Window >= New.size()) {
      append_range(All, Found);
      break;
    }
    // Matches near the end of a window may be accidents of the cut.
    Found.resize((Found.size() + 1) / 2);
    append_range(All, Found);
    A = Found.empty() ? A + Window : Found.back().first + 1;
    B = Found.empty() ? B + Window : Found.back().second + 1;
  }
  return All;
}

std::string diffText(StringRef Old, StringRef New) {
  constexpr size_t Context = 3;
  SmallVector<StringRef> Before, After;
  Old.rtrim().split(Before, '\n');
  New.rtrim().split(After, '\n');
  Matches Common = alignLines(Before, After);
  Common.emplace_back(Before.size(), After.size());

  std::vector<std::pair<char, StringRef>> Lines;
  size_t A = 0, B = 0;
  for (auto [InOld, InNew] : Common) {
    while (A < InOld)
      Lines.emplace_back('-', Before[A++]);
    while (B < InNew)
      Lines.emplace_back('+', After[B++]);
    if (A < Before.size())
      Lines.emplace_back(' ', Before[A]);
    ++A, ++B;
  }

  std::string Text;
  size_t Next = 0;
  for (size_t I = 0; I < Lines.size(); ++I) {
    size_t First = I - std::min(I, Context);
    if (all_of(ArrayRef(Lines).slice(First).take_front(I - First + Context + 1),
               [](const auto &Line) { return Line.first == ' '; }))
      continue;
    Text += (std::exchange(Next, I + 1) == I ? "" : "…\n") +
            (Lines[I].first + Lines[I].second.str()) + "\n";
  }
  return Text;
}

} // namespace jitbench
