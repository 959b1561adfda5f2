#include "Edges.h"
#include "llvm/Support/MathExtras.h"
#include <bit>
#include <cmath>
#include <random>
#include <set>

using namespace llvm;

namespace jitbench {

using values::Kind;
using values::Node;
using values::Spread;

namespace {
/// A node of a parameter that is made up.
struct Place {
  const Shape *Of;
  ArrayRef<Shape> Siblings;
  uint32_t Parameter, Index;
  /// How many of its values one call has.
  double Copies;

  /// Whether any value can be picked for it.
  bool isNumber() const {
    return (Of->is(Kind::Integer) || Of->is(Kind::Float)) && !Of->Fixed &&
           !isLength();
  }
  bool isLength() const {
    return Of->Form.Shortens ||
           (Of->Role == Shape::Length && Of->Form.Low == Of->Form.High);
  }
};

class Planner {
public:
  Planner(ArrayRef<Shape> Parameters, unsigned LoopDepth);
  Exploration run();

private:
  void addPlaces(const Shape &S, ArrayRef<Shape> Siblings, uint32_t Parameter,
                 uint32_t &Index, double Copies);
  ExploredCall &addCall();
  Node &vary(size_t At);
  Node &release(size_t At);
  void pick(size_t At, EdgeValue Edge, bool Sprinkles = false);
  void resize(size_t At, uint64_t Length);
  void addLength(uint64_t Length, bool IsEdge);
  void addOwnLengths();
  void addComparedLengths();
  void addSingles();
  void addAlike();
  void addDrawn(Spread How);
  void addMixed();
  void addCrossed();

  std::vector<Place> Places;
  std::vector<std::vector<EdgeValue>> Edges;
  /// That of the timed calls, if any can change.
  uint64_t Longest = 0;
  /// Whether buffers can grow with it.
  bool IsLinear;
  Exploration Done;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): every run tries the same.
  std::minstd_rand Random;
};
} // namespace

/// From here on a value is large.
constexpr long double LargeValue = 1 << 20;
/// Enough for a few of the widest vectors and a tail.
constexpr uint64_t ShortLength = 67;

static uint64_t lengthOf(const Node &Form) {
  return Form.What == Kind::Integer ? Form.High : Form.Length;
}

Planner::Planner(ArrayRef<Shape> Parameters, unsigned LoopDepth)
    : IsLinear(LoopDepth <= 1) {
  for (auto [Number, P] : enumerate(Parameters))
    if (uint32_t Index = 0; P.Form.MadeUp)
      addPlaces(P, Parameters, Number, Index, 1);
  for (const Place &P : Places) {
    Edges.push_back(P.isNumber() ? edgesOf(*P.Of) : std::vector<EdgeValue>());
    if (P.Of->Form.Shortens)
      Longest = std::max(Longest, lengthOf(P.Of->Form));
    if (P.Of->Parts.empty())
      Done.BytesPerCall += P.Copies * P.Of->Form.Size;
    IsLinear &= !P.Of->Walked || (P.Copies == 1 && !P.Of->Fixed);
  }
}

/// What is only read has no copies.
void Planner::addPlaces(const Shape &S, ArrayRef<Shape> Siblings,
                        uint32_t Parameter, uint32_t &Index, double Copies) {
  if (Copies)
    Places.push_back({&S, Siblings, Parameter, Index, Copies});
  ++Index;
  if (S.hasBuffer() || S.is(Kind::Array))
    Copies *= S.Form.Before + S.Form.Count;
  for (auto [Number, Part] : enumerate(S.Parts))
    addPlaces(
        Part, S.Parts, Parameter, Index,
        S.is(Kind::Choice) || (S.is(Kind::Constructed) && Number) ? 0 : Copies);
}

ExploredCall &Planner::addCall() {
  return Done.Calls.emplace_back(ExploredCall{Done.Calls.size()});
}

/// In the latest call.
Node &Planner::vary(size_t At) {
  ExploredCall &Call = Done.Calls.back();
  const Place &P = Places[At];
  for (values::Variation &Known : Call.Variations)
    if (Known.Parameter == P.Parameter && Known.Index == P.Index)
      return Known.Form;
  Call.Variations.push_back({Call.Number, P.Parameter, P.Index, P.Of->Form});
  return Call.Variations.back().Form;
}

/// The same, for a number that is to be released from the kind of data that is
/// timed.
Node &Planner::release(size_t At) {
  Node &Form = vary(At);
  Form.Data = values::Pattern::None;
  Form.Sorted = Places[At].Of->Bisected;
  return Form;
}

void Planner::pick(size_t At, EdgeValue Edge, bool Sprinkles) {
  ExploredCall &Call = Done.Calls.back();
  Node &Form = Sprinkles ? vary(At) : release(At);
  Form.Sorted = Places[At].Of->Bisected;
  bool IsFloat = Form.What == Kind::Float;
  Edge.Node = At;
  Edge.IsFloat = IsFloat;
  Call.Edges.push_back(Edge);
  Call.IsLarge |= std::abs(Edge.Value) >= LargeValue;
  Call.HasFloatLimit |= IsFloat && std::abs(Edge.Value) == largestFloat(Form);
  Form.Edge = IsFloat          ? std::bit_cast<int64_t>(double(Edge.Value))
              : Edge.Value < 0 ? int64_t(Edge.Value)
                               : int64_t(uint64_t(Edge.Value));
  if (Sprinkles) {
    Form.Drawn = Spread::Sprinkled;
  } else if (IsFloat) {
    Form.Least = Form.Most = double(Edge.Value);
  } else {
    Form.Low = Form.High = Form.Edge;
    Form.IsText = false;
  }
}

/// A length that was the longest follows \p Length, and others stay below it.
void Planner::resize(size_t At, uint64_t Length) {
  const Shape &S = *Places[At].Of;
  auto Fit = [&](const Node &Form) {
    return lengthOf(Form) == Longest ? Length
                                     : std::min(lengthOf(Form), Length);
  };
  if (S.is(Kind::Pointer) && S.Walked && Length > Longest)
    vary(At).Count = S.Form.Count * divideCeil(Length, Longest);
  if (!S.Form.Shortens)
    return;
  Node &Form = vary(At);
  if (S.is(Kind::Integer))
    Form.Low = Form.High = Fit(S.Form);
  else if (S.is(Kind::Container))
    Form.Count = Form.Length = Fit(S.Form);
  else if (S.is(Kind::Pointer))
    Form.Length = Fit(S.Form);
  else if (const Shape *Start = startOf(S, Places[At].Siblings))
    Form.Count = Fit(Start->Form) * Start->Parts[0].Form.Size;
}

/// Starts a call. With no length to change, it is an ordinary one.
void Planner::addLength(uint64_t Length, bool IsEdge) {
  ExploredCall &Call = addCall();
  for (size_t At = 0; Longest && At < Places.size(); ++At)
    resize(At, Length);
  if (IsEdge && Longest)
    Call.Edges.push_back(
        {Places.size(), static_cast<long double>(Length), Length > Longest});
}

void Planner::addComparedLengths() {
  constexpr int64_t MaxLength = 1 << 16;
  std::set<uint64_t> Lengths{0, 1, 2, 3};
  for (const Place &P : Places)
    for (int64_t Constant : P.Of->Constants)
      if ((P.isLength() || P.Of->Walked) && Constant > 0 &&
          Constant <= MaxLength)
        Lengths.insert({uint64_t(Constant - 1), uint64_t(Constant),
                        uint64_t(Constant + 1)});
  bool MayGrow = IsLinear && all_of(Places, [](const Place &P) {
                   return !P.isLength() || P.Of->Form.Bits >= 32 ||
                          !P.Of->is(Kind::Integer);
                 });
  for (uint64_t Length : Lengths)
    if (Longest && (Length <= Longest || MayGrow))
      addLength(Length, true);
}

/// Two lengths that are always equal could be mixed up unseen.
void Planner::addOwnLengths() {
  std::vector<size_t> Own;
  for (auto [At, P] : enumerate(Places))
    if (P.Of->is(Kind::Integer) && P.Of->Form.Shortens &&
        !StringRef(P.Of->Name).starts_with_insensitive("ld"))
      Own.push_back(At);
  for (size_t At : ArrayRef(Own).take_front(Own.size() > 1 ? SIZE_MAX : 0))
    for (uint64_t Length : {0, 1, 5}) {
      addLength(std::min(Longest, ShortLength), false);
      pick(At, {.Value = static_cast<long double>(
                    std::min(Length, lengthOf(Places[At].Of->Form)))});
    }
}

void Planner::addSingles() {
  for (auto [At, P] : enumerate(Places))
    for (const EdgeValue &Edge : Edges[At])
      for (bool Sprinkles : {false, true}) {
        // On one float throughout, results are all rounding.
        if (P.Copies == 1 ? Sprinkles
                          : !Sprinkles && P.Of->is(Kind::Float) && Edge.Value)
          continue;
        addLength(std::min(Longest, ShortLength), false);
        pick(At, Edge, Sprinkles);
      }
}

/// Inputs that are compared with each other need to be equal, or nearly.
void Planner::addAlike() {
  for (auto [Low, High] :
       {std::pair(0, 0), {1, 1}, {0, 1}, {0, 3}, {-2, 2}, {-9, -1}, {1, 9}}) {
    addLength(std::min(Longest, ShortLength), false);
    for (auto [At, P] : enumerate(Places)) {
      auto Has = [&](long double Value) {
        return is_contained(
            map_range(Edges[At], std::mem_fn(&EdgeValue::Value)), Value);
      };
      const Node &Own = P.Of->Form;
      if (!Has(Low < 0 ? -1 : Low) ||
          (P.Of->is(Kind::Integer) && Own.High < High))
        continue;
      pick(At, {.Value = static_cast<long double>(Low)});
      Node &Form = vary(At);
      Form.High = High;
      Form.Most = High + (High > 0 ? 0.99 : 0);
      Form.Drawn = Spread::Whole;
    }
    // Where no number can lie in that range, it is the length that is picked.
    if (Done.Calls.back().Edges.empty()) {
      Done.Calls.pop_back();
      addLength(std::min(Longest, ShortLength), true);
    }
  }
}

void Planner::addDrawn(Spread How) {
  constexpr uint64_t MaxTail = 8;
  addLength(Longest - std::min(Done.Calls.size() % MaxTail, Longest / 2),
            false);
  for (auto [At, P] : enumerate(Places))
    if (P.isNumber() && P.Of->is(Kind::Integer) && !P.Of->Form.IsText)
      release(At).Drawn = How;
    else if (P.isNumber() && How == Spread::AnyMagnitude)
      release(At);
    else if (P.Of->Form.LikeOthers)
      vary(At).LikeOthers = false;
}

void Planner::addMixed() {
  constexpr uint64_t Lengths[] = {4,  5,  7,  8,  9,   15,  16,  17,  31,  32,
                                  33, 63, 64, 65, 127, 128, 129, 255, 256, 257};
  addLength(std::min(Longest, Lengths[Done.Calls.size() % std::size(Lengths)]),
            true);
  for (auto [At, P] : enumerate(Places))
    if (!Edges[At].empty() && Random() % 4)
      pick(At, Edges[At][Random() % Edges[At].size()], P.Copies > 1);
}

/// One condition may be reached only where another holds.
void Planner::addCrossed() {
  constexpr size_t MaxCalls = 1024;
  std::vector<size_t> Scalars;
  double Combinations = 1;
  bool AnyCompared = false;
  for (auto [At, P] : enumerate(Places))
    if (P.Copies == 1 && !Edges[At].empty()) {
      Scalars.push_back(At);
      Combinations *= Edges[At].size();
      AnyCompared |= !P.Of->Constants.empty();
    }
  if (Scalars.size() < 2 || !AnyCompared)
    return;
  for (size_t Number = 0; Number < std::min<double>(Combinations, MaxCalls);
       ++Number) {
    addLength(std::min(Longest, ShortLength), false);
    for (size_t Left = Number; size_t At : Scalars) {
      size_t Count = Edges[At].size();
      pick(At, Edges[At][(Combinations > MaxCalls ? Random() : Left) % Count]);
      Left /= Count;
    }
  }
}

Exploration Planner::run() {
  constexpr unsigned Tails = 8, Rounds = 64;
  addCall();
  for (unsigned I = 0; I < Tails; ++I)
    addDrawn(I % 3 == 2 ? Spread::AnyMagnitude : Spread::Even);
  addComparedLengths();
  addSingles();
  addAlike();
  addOwnLengths();
  Done.Essential = Done.Calls.size();
  for (unsigned I = 0; I < Rounds; ++I) {
    addMixed();
    addDrawn(I % 2 ? Spread::Even : Spread::AnyMagnitude);
    addMixed();
  }
  for (auto [At, P] : enumerate(Places))
    if (P.isNumber() && P.Of->is(Kind::Integer) && P.Copies == 1)
      for (const EdgeValue &Power : powersFor(*P.Of)) {
        addLength(std::min(Longest, ShortLength), false);
        pick(At, Power);
      }
  addCrossed();
  return std::move(Done);
}

Exploration planExploration(ArrayRef<Shape> Parameters, unsigned LoopDepth) {
  return Planner(Parameters, LoopDepth).run();
}

void dropRefused(std::vector<ExploredCall> &Calls, size_t Index) {
  std::vector<EdgeValue> Suspects = Calls[Index].Edges;
  Calls.erase(Calls.begin() + Index);
  if (Suspects.size() != 1)
    return;
  auto IsLike = [Refused = Suspects.front()](const EdgeValue &Edge) {
    return Edge.Node == Refused.Node &&
           (Edge.Value == Refused.Value ||
            (!Edge.IsCompared &&
             (Edge.Value - Refused.Value) * Refused.Side > 0));
  };
  Calls.erase(std::remove_if(Calls.begin() + Index, Calls.end(),
                             [&](const ExploredCall &Later) {
                               return any_of(Later.Edges, IsLike);
                             }),
              Calls.end());
}

} // namespace jitbench
