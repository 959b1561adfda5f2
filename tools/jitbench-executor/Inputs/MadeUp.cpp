// Makes inputs up. They depend on nothing but the plan and the number of the
// call, so every process and every side of a comparison gets the same ones.

#include "Inputs/Inputs.h"
#include "Loader/Loader.h"
#include <algorithm>
#include <bit>
#include <cstring>
#include <tuple>
#include <utility>

namespace jitbench::executor {

using values::Kind;
using values::Node;
using values::Pattern;
using values::Spread;
__extension__ using Wide = unsigned __int128;

namespace {
/// SplitMix64.
struct Random {
  uint64_t next() {
    uint64_t Mixed = State += 0x9e3779b97f4a7c15;
    Mixed = (Mixed ^ Mixed >> 30) * 0xbf58476d1ce4e5b9;
    Mixed = (Mixed ^ Mixed >> 27) * 0x94d049bb133111eb;
    return Mixed ^ Mixed >> 31;
  }
  /// A \p Count of zero stands for 2^64.
  uint64_t below(uint64_t Count) {
    return Count ? static_cast<uint64_t>(Wide(next()) * Count >> 64) : next();
  }
  uint64_t State;
};

/// Where in a parameter the making has got to.
struct Position {
  /// Whether what is made here lasts for all calls, and is one of many.
  bool Shared = false, Repeated = false;
  /// The innermost buffer, and the element of it.
  char *Elements = nullptr;
  uint64_t Each = 0, Count = 0, Index = 0;
};

struct Constructed {
  void (*Drop)(char *);
  char *Object;
};
} // namespace

static values::Plan Plan;
static Node *Nodes;
/// For each node, its shared elements once they are made.
static char **SharedElements;
static Constructed *Objects;
static size_t ObjectCount;
static uint64_t NextCall;
/// The nodes as they are where no Variation applies.
static Node *Unvaried;
static size_t NodeCount;
/// Unless zero, even what is made once for timing differs in this call.
static uint64_t Explored;
static size_t ReusedBytes;
static bool MadeVariables;

static Random randomFor(uint64_t Call, uint64_t Stream) {
  return {(Call * 0xd1342543de82ef95) ^ (Stream << 40)};
}

static void storeInteger(const Node &N, char *At, Wide Value) {
  Wide Whole = 0, Mask = (N.Bits < 128 ? (Wide(1) << N.Bits) - 1 : ~Wide(0))
                         << N.FirstBit;
  size_t Size = std::min<size_t>(N.Size, sizeof(Whole));
  std::memcpy(&Whole, At, Size);
  Whole = (Whole & ~Mask) | (Value << N.FirstBit & Mask);
  std::memcpy(At, &Whole, Size);
}

template <typename T> static void store(char *At, T Value) {
  std::memcpy(At, static_cast<void *>(&Value), sizeof(Value));
}

constexpr char Letters[] = "abcdefghijklmnopqrstuvwxyz     E";

static int64_t followPattern(const Node &N, int64_t Plain, Random &Source) {
  switch (N.Data) {
  case Pattern::Letters:
    return Letters[Source.below(26)];
  case Pattern::Digits:
    return int64_t('0' + Source.below(10));
  case Pattern::Listed:
  case Pattern::Mixed:
    return N.Data == Pattern::Mixed && Source.below(4)
               ? Plain
               : N.Listed.Values[Source.below(N.Listed.Count)];
  default:
    return Letters[Source.below(32)];
  }
}

[[gnu::always_inline]] static inline void makeInteger(const Node &N, char *At,
                                                      Random &Source) {
  uint64_t Choices = uint64_t(N.High) - uint64_t(N.Low) + 1;
  int64_t Value = N.IsText ? Letters[Source.next() % 32]
                           : int64_t(N.Low + Source.below(Choices));
  if (N.Data != Pattern::None)
    Value = followPattern(N, Value, Source);
  if (N.Drawn == Spread::Sprinkled && !Source.below(4))
    Value = N.Edge;
  else if (int64_t Smaller =
               N.Drawn == Spread::AnyMagnitude
                   ? Value >> Source.below(std::bit_width(Choices - 1) | 1)
                   : 0;
           Smaller && Smaller >= N.Low && Smaller <= N.High)
    Value = Smaller;

  if (N.Bits == 32 && N.Size == 4)
    store<int32_t>(At, Value);
  else if (N.Bits == 64 && N.Size == 8)
    store<int64_t>(At, Value);
  else if (N.Bits == 16 && N.Size == 2)
    store<int16_t>(At, Value);
  else if (N.Bits == 8 && N.Size == 1)
    store<int8_t>(At, Value);
  else
    storeInteger(N, At,
                 Choices || N.Drawn != Spread::Even
                     ? Value
                     : Wide(Source.next()) << 64 ^ Value);
}

[[gnu::always_inline]] static inline void makeFloat(const Node &N, char *At,
                                                    Random &Source) {
  double Value = N.Least + (N.Most - N.Least) *
                               (N.Data == Pattern::Listed
                                    ? 0.5
                                    : int64_t(Source.next() >> 11) * 0x1p-53);
  if (N.Drawn == Spread::Sprinkled && !Source.below(4))
    Value = std::bit_cast<double>(N.Edge);
  else if (N.Drawn == Spread::Whole)
    Value = double(int64_t(Value));
  if (N.Bits == 53)
    return store(At, Value);
  if (N.Bits == 24)
    return store<float>(At, Value);
  if (N.Bits == 64)
    return store<long double>(At, Value);
  // The other formats are IEEE's with other widths.
  auto Bits = std::bit_cast<uint64_t>(Value);
  unsigned Fraction = N.Bits - 1, Exponent = N.Size * 8 - N.Bits;
  int64_t Biased =
      int64_t(Bits >> 52 & 0x7ff) - 1023 + (1 << (Exponent - 1)) - 1;
  Wide Whole = (Wide(Bits >> 63) << Exponent | Biased) << Fraction |
               Wide(Bits << 12) << 64 >> (128 - Fraction);
  Whole = Biased > 0 && Value ? Whole : 0;
  std::memcpy(At, &Whole, N.Size);
}

static void make(const Node &N, char *At, Random &Source, Position Where);

/// A few words are far commoner than the others, as in real text.
static void makeWords(Node Letter, char *At, uint64_t Count, Random &Source) {
  constexpr uint64_t Vocabulary = 200, LongestWord = 9;
  Letter.Data = Pattern::Letters;
  Random Word{0};
  for (uint64_t I = 0, Left = 0; I < Count; ++I, At += Letter.Size, --Left) {
    if (!Left) {
      Word = {Source.below(1 + Source.below(1 + Source.below(Vocabulary)))};
      Left = 2 + Word.below(LongestWord);
    }
    Left > 1 ? makeInteger(Letter, At, Word) : storeInteger(Letter, At, ' ');
  }
}

template <typename T>
static void sortAs(char *At, uint64_t Stride, uint64_t Count) {
  constexpr size_t MaxBytes = size_t(4) << 30;
  static T *Values;
  if (!Values)
    Values = static_cast<T *>(mapPages(MaxBytes));
  for (uint64_t I = 0; I < Count; ++I)
    std::memcpy(Values + I, At + I * Stride, sizeof(T));
  std::sort(Values, Values + Count);
  for (uint64_t I = 0; I < Count; ++I)
    store(At + I * Stride, Values[I]);
}

template <typename T>
static void sortIntegers(const Node &N, char *At, uint64_t Stride,
                         uint64_t Count) {
  N.Signed ? sortAs<T>(At, Stride, Count)
           : sortAs<std::make_unsigned_t<T>>(At, Stride, Count);
}

/// Each number of the elements by itself.
static void sortElements(const Node &N, char *At, uint64_t Stride,
                         uint64_t Count) {
  for (const Node *Part = &N + 1;
       N.What == Kind::Record && Part != nextAfter(&N); Part = nextAfter(Part))
    sortElements(*Part, At + Part->Offset, Stride, Count);
  if (!N.Sorted)
    return;
  if (N.What == Kind::Float && (N.Bits == 53 || N.Bits == 24))
    N.Bits == 53 ? sortAs<double>(At, Stride, Count)
                 : sortAs<float>(At, Stride, Count);
  else if (N.What == Kind::Integer && N.Bits == 8 * N.Size &&
           N.Size <= sizeof(int64_t))
    (N.Size == 1   ? sortIntegers<int8_t>
     : N.Size == 2 ? sortIntegers<int16_t>
     : N.Size == 4 ? sortIntegers<int32_t>
                   : sortIntegers<int64_t>)(N, At, Stride, Count);
}

static void makeRun(const Node &Element, char *At, uint64_t Count,
                    Random &Source, Position Where) {
  // Copies, which no store can alias.
  const Node Each = Element;
  if (Each.Data == Pattern::Words && Each.Drawn == Spread::Even)
    return makeWords(Each, At, Count, Source);
  Random Own = Source;
  for (uint64_t I = 0; I < Count; ++I, ++Where.Index, At += Each.Size)
    if (Each.What == Kind::Integer) {
      makeInteger(Each, At, Own);
    } else if (Each.What == Kind::Float) {
      makeFloat(Each, At, Own);
    } else {
      Random Inner{Own.next()};
      make(Element, At, Inner, Where);
    }
  Source = Own;
}

/// Threads would write them at once.
static bool isReused(const Node &N) {
  return N.Reused && !records(Plan) && !Box->Conditions.Threads;
}

static char *elementsOf(const Node &N, Random &Source, Position Where) {
  size_t Number = &N - Nodes;
  bool Once = !N.Fresh && !Where.Repeated && !records(Plan);
  if ((Once || isReused(N)) && SharedElements[Number])
    return SharedElements[Number];

  const Node &Element = (&N)[1];
  Where.Shared |= Once;
  char *Elements = allocateBuffer(N, Where.Shared);
  Random Own{N.LikeOthers                            ? Explored
             : N.Fresh || Where.Repeated || Explored ? Source.next()
                                                     : Number};
  makeRun(Element, Elements - N.Before * Element.Size, N.Before + N.Count, Own,
          {Where.Shared, Where.Repeated || N.Before + N.Count > 1, Elements,
           Element.Size, N.Count, -N.Before});
  sortElements(Element, Elements, Element.Size,
               N.Terminated ? N.Length : N.Count);
  if (N.Terminated)
    std::memset(Elements + N.Length * Element.Size, 0, Element.Size);
  if (Where.Shared && !N.Fresh &&
      !(N.Writable && Element.What == Kind::Constructed))
    sealBuffer(Elements);
  ReusedBytes += isReused(N) ? (N.Before + N.Count) * Element.Size : 0;
  return Once || isReused(N) ? SharedElements[Number] = Elements : Elements;
}

/// Its start may come after it, so that has to have been made.
static void placeEnd(const Node &N, char *At) {
  if (N.What != Kind::End)
    return;
  uint64_t Start = addressOf(At) + N.Low;
  for (int64_t Step = 0; Step <= N.High; ++Step)
    std::memcpy(&Start, pointerTo<void>(Start), sizeof(Start));
  store(At, Start + N.Count);
}

static void make(const Node &N, char *At, Random &Source, Position Where) {
  const Node *First = &N + 1;
  switch (N.What) {
  case Kind::Opaque:
  case Kind::Address:
    std::memset(At, 0, N.Size);
    break;
  case Kind::Integer:
    return makeInteger(N, At, Source);
  case Kind::Float:
    return makeFloat(N, At, Source);
  case Kind::Choice:
    return storeInteger(N, At, First[Source.below(N.Span - 1)].Low);
  case Kind::Record:
    std::memset(At, 0, N.Size);
    for (const Node *Part = First; Part != nextAfter(&N);
         Part = nextAfter(Part))
      make(*Part, At + Part->Offset, Source, Where);
    for (const Node *Part = First; Part != nextAfter(&N);
         Part = nextAfter(Part))
      placeEnd(*Part, At + Part->Offset);
    break;
  case Kind::Array:
    Where.Repeated |= N.Count > 1;
    Where.Count = 0;
    makeRun(*First, At, N.Count, Source, Where);
    return sortElements(*First, At, First->Size, N.Count);
  case Kind::Pointer:
    return store(At, elementsOf(N, Source, Where));
  case Kind::End:
    break;
  case Kind::Link: {
    uint64_t To = Where.Index * N.High + N.Low + 1;
    return store(At, Where.Index < Where.Count && To < Where.Count
                         ? Where.Elements + To * Where.Each
                         : nullptr);
  }
  case Kind::Container:
  case Kind::Constructed:
    char *Elements = elementsOf(N, Source, Where);
    guardNextAllocation(N.What == Kind::Container ? &N : nullptr, Where.Shared);
    pointerTo<void(char *, char *, uint64_t)>(N.Make)(At, Elements, N.Count);
    guardNextAllocation(nullptr, false);
    if (!Where.Shared)
      Objects[ObjectCount++] = {pointerTo<void(char *)>(N.Drop), At};
  }
}

/// Gives the nodes what they have in the explored call \p Number.
static void vary(uint64_t Number) {
  std::copy_n(Unvaried, NodeCount, Nodes);
  for (const values::Variation &Each :
       std::span(pointerTo<values::Variation>(Plan.Variations),
                 Plan.VariationCount)) {
    if (Each.Call != Number)
      continue;
    Node *N = Nodes;
    for (uint32_t P = 0; P < Each.Parameter; ++P)
      N = nextAfter(N);
    auto Varied = [](auto &F) {
      return std::tie(F.Low, F.High, F.Least, F.Most, F.Drawn, F.Edge, F.Count,
                      F.Length, F.IsText, F.Data, F.Sorted, F.LikeOthers);
    };
    Varied(N[Each.Index]) = Varied(Each.Form);
  }
}

static void makeVariable(const Node &N, Random Source) {
  make(N, pointerTo<char *()>(N.Locate)(), Source, {.Shared = !Plan.Calls});
}

void makeUpInputs(char *Slots, size_t Stride, size_t Calls) {
  uint64_t Mask = Plan.Period - 1, First = NextCall;
  if (Plan.Calls) {
    First = pointerTo<uint64_t>(Plan.Calls)[NextCall];
    // The first call of an exploration is one that is timed.
    Explored = First;
    Mask = UINT64_MAX;
    vary(First);
  }

  const Node *Parameter = Nodes;
  for (uint32_t P = 0; P < Plan.Parameters;
       ++P, Parameter = nextAfter(Parameter)) {
    if (Parameter->Locate) {
      if (Plan.Calls || !MadeVariables)
        makeVariable(*Parameter, randomFor(Explored, P + 1));
      continue;
    }
    const Node Each = *Parameter;
    char *At = Slots + Each.Offset;
    for (size_t I = 0; Each.MadeUp && I < Calls; ++I, At += Stride) {
      Random Source = randomFor((First + I) & Mask, P + 1);
      if (Each.What == Kind::Integer) {
        makeInteger(Each, At, Source);
      } else if (Each.What == Kind::Float) {
        makeFloat(Each, At, Source);
      } else {
        Random Inner = Source;
        make(*Parameter, At, Inner, {});
      }
    }
  }
  Parameter = Nodes;
  for (uint32_t P = 0; P < Plan.Parameters;
       ++P, Parameter = nextAfter(Parameter))
    for (size_t I = 0; Parameter->What == Kind::End && I < Calls; ++I)
      placeEnd(*Parameter, Slots + I * Stride + Parameter->Offset);
  MadeVariables = true;
  NextCall += Calls;
}

void warmArguments(const char *Slot) {
  const Node *Each = Nodes;
  for (uint32_t P = 0; P < Plan.Parameters; ++P, Each = nextAfter(Each))
    if (Each->MadeUp && !Each->Locate && Each->Size &&
        Each->Size <= 2 * sizeof(uint64_t))
      for (uint64_t At : {Each->Offset, Each->Offset + Each->Size - 1})
        (void)*static_cast<const volatile char *>(Slot + At);
}

static size_t dropAll() {
  for (; ObjectCount; --ObjectCount)
    Objects[ObjectCount - 1].Drop(Objects[ObjectCount - 1].Object);
  for (const Node *N = Nodes; ReusedBytes && N != Nodes + NodeCount; ++N)
    if (isReused(*N))
      SharedElements[N - Nodes] = nullptr;
  return releaseBuffers() - std::exchange(ReusedBytes, 0);
}

bool reusesBuffers() { return std::any_of(Nodes, Nodes + NodeCount, isReused); }

void dropMadeUp() { dropAll(); }

std::optional<size_t> prepareMadeUp(char *Slot) {
  constexpr size_t MaxObjects = 1 << 26;
  Plan = Box->Values;
  Nodes = pointerTo<Node>(Plan.Nodes);
  const Node *End = Nodes;
  bool Any = false;
  for (uint32_t P = 0; P < Plan.Parameters; ++P, End = nextAfter(End))
    Any |= End->MadeUp;
  if (!Any)
    return std::nullopt;

  prepareBuffers();
  NodeCount = End - Nodes;
  if (Plan.Calls) {
    Unvaried = static_cast<Node *>(mapPages(NodeCount * sizeof(Node)));
    std::copy_n(Nodes, NodeCount, Unvaried);
  }
  SharedElements =
      static_cast<char **>(mapPages((End - Nodes) * sizeof(char *)));
  Objects = static_cast<Constructed *>(mapPages(MaxObjects * sizeof(*Objects)));
  makeUpInputs(Slot, 0, 1);
  size_t Held = heapInUse(), Bytes = dropAll();
  NextCall = 0;
  resetFloatingPoint();
  return Bytes + Held - std::min(Held, heapInUse());
}

} // namespace jitbench::executor
