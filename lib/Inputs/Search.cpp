// The search for sizes and ranges that suit a function.

#include "jitbench/Inputs/Search.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace jitbench {

using values::Kind;
using Shapes = std::vector<Shape>;

namespace {
struct Level {
  int64_t Length;
  /// Unless zero, numbers are positive and no larger.
  int64_t Largest;
  bool PowerOfTwo = false;
};
} // namespace

/// No power of two comes first, since code that drops a tail is right on those.
constexpr Level Levels[] = {{1000, 0}, {1000, 1000}, {1000, 1000, true},
                            {100, 99}, {32, 31},     {8, 7}};
/// By how deeply loops over lengths nest.
constexpr int64_t Lengths[] = {1000, 1000, 100, 32};
/// Of a string among many.
constexpr uint64_t WordLength = 12;

constexpr uint64_t MaxGrownBytes = 128 << 20;

/// \p Do is told how many runs of elements lie around each.
static void visitMade(Shape &S, function_ref<void(Shape &, unsigned)> Do,
                      unsigned Runs = 0) {
  Do(S, Runs);
  for (Shape &Part : MutableArrayRef(S.Parts).take_front(
           S.is(Kind::Constructed) ? 1 : S.Parts.size()))
    visitMade(Part, Do, Runs + S.Walked);
}

static void visitMade(Shapes &Parameters,
                      function_ref<void(Shape &, unsigned)> Do) {
  for (Shape &P : Parameters)
    if (P.Form.MadeUp)
      visitMade(P, Do);
}

double bytesBehind(const Shape &S) {
  double Bytes = 0;
  for (const Shape &Part :
       ArrayRef(S.Parts).take_front(S.is(Kind::Record) ? S.Parts.size() : 1))
    Bytes += bytesBehind(Part);
  if (S.hasBuffer())
    Bytes += S.Parts[0].Form.Size;
  return S.hasBuffer() || S.is(Kind::Array)
             ? Bytes * (S.Form.Before + S.Form.Count)
             : Bytes;
}

static bool holdsText(const Shape &S) {
  return S.hasBuffer() && S.Parts[0].Form.IsText;
}

static void placeEnds(Shape &Record) {
  for (Shape &End : Record.Parts)
    if (const Shape *Start = startOf(End, Record.Parts)) {
      End.Form.Length = Start->Form.Length;
      End.Form.Count = Start->Form.Length * Start->Parts[0].Form.Size;
    }
}

static Shapes atLevel(Shapes Parameters, Level At, unsigned LoopDepth) {
  bool HasRuns = false, HasContainers = false, HasIndices = false;
  int64_t Given = -1;
  visitMade(Parameters, [&](Shape &S, unsigned Runs) {
    HasRuns |= S.Walked || !S.Locator.empty() || (S.Fixed && S.Form.Length);
    HasContainers |= S.is(Kind::Container);
    HasIndices |= S.Role == Shape::Index;
    LoopDepth = std::max(LoopDepth, S.Walked && !holdsText(S) ? Runs + 1 : 0);
    if (S.Fixed && (S.Role == Shape::Length || S.Form.Length))
      Given =
          std::max<int64_t>(Given, S.hasBuffer() ? S.Form.Length : S.Form.Low);
  });
  int64_t Length = Given >= 0
                       ? Given
                       : std::min(At.Length, Lengths[std::min(LoopDepth, 3U)]);
  if (At.PowerOfTwo && Given < 0)
    Length = PowerOf2Ceil(Length);

  visitMade(Parameters, [&](Shape &S, unsigned Runs) {
    values::Node &Form = S.Form;
    if (S.Role == Shape::Length && HasRuns && !S.Fixed) {
      Form.Low = Form.High = std::min(Length, Form.High);
      Form.IsText = false;
      Form.Shortens = !HasIndices;
    } else if (S.Role != Shape::Plain) {
      // A container cannot grow for an index that is a little past its size.
      S.narrow(S.Role == Shape::Length,
               S.Role == Shape::Length ? Length : Length - 1 - HasContainers);
    }
    if (At.Largest && !Form.IsText && Form.Low != Form.High) {
      S.narrow(1, At.Largest);
      S.Bounded = true;
    }
    Form.Shortens |= S.is(Kind::End) && !HasIndices;
    if (At.Largest && S.is(Kind::Float) && !S.Fixed)
      Form.Least = floatShape(0, 0).Form.Least;
    if (S.hasBuffer() && S.Walked && !S.Fixed) {
      Form.Length = Runs && holdsText(S) ? WordLength : Length;
      Form.Count = std::max(S.is(Kind::Pointer) ? Form.Count : 0,
                            Form.Length + Form.Terminated);
      Form.Shortens = !HasIndices && (Form.Terminated || S.is(Kind::Container));
    }
    Form.Fresh |= S.is(Kind::Pointer) && !Runs && !S.Walked &&
                  bytesBehind(S) <= SmallBytes &&
                  !S.Parts[0].any([](const Shape &Part) {
                    return Part.Form.What >= Kind::Pointer;
                  });
  });
  Shape Row{.Parts = std::move(Parameters)};
  Row.visit(placeEnds);
  return Row.Parts;
}

/// The way from a parameter down to the executor's node \p Index.
static bool findNode(Shapes &Among, int64_t &Index, std::vector<Shape *> &Way) {
  for (Shape &S : Among) {
    Way.push_back(&S);
    --Index;
    if (Index < 0 || findNode(S.Parts, Index, Way))
      return true;
    Way.pop_back();
  }
  return false;
}

/// Changes the buffer that a trial crashed on. False if that cannot help.
static bool mend(Shapes &Parameters, const Trial &Failed) {
  constexpr uint64_t VectorAlignment = 64;
  std::vector<Shape *> Way;
  bool Changed = false;
  if (int64_t Index = Failed.Seen.Buffer;
      Index < 0 || !findNode(Parameters, Index, Way)) {
    visitMade(Parameters, [&](Shape &S, unsigned) {
      if (Failed.MayNeedAlignment && S.hasBuffer() &&
          S.Form.Align < VectorAlignment) {
        S.Form.Align = VectorAlignment;
        Changed = true;
      }
    });
    return Changed;
  }

  Shape &Buffer = *Way.back();
  values::Node &Form = Buffer.Form;
  int64_t Each = std::max<int64_t>(Buffer.Parts[0].Form.Size, 1),
          Element = divideFloorSigned(Failed.Seen.Offset, Each);
  if (Element >= -int64_t(Form.Before) && Element < int64_t(Form.Count)) {
    // It writes there, so the next call needs new elements.
    for (Shape *S : Way)
      Changed |= !std::exchange(S->Form.Fresh, true);
    return Changed;
  }
  if (!Buffer.is(Kind::Pointer) && (Element < 0 || Buffer.Fixed))
    return false;
  uint64_t &Extent = Element < 0 ? Form.Before : Form.Count;
  Extent = PowerOf2Ceil(
      std::max<uint64_t>(Extent + 1, Element < 0 ? -Element : Element + 1));
  return bytesBehind(*Way.front()) <=
         std::max<double>(MaxGrownBytes, 4.0 * Form.Length * Each);
}

Trial tryAndMend(Shapes &Parameters, bool Patient, TrialRunner Try) {
  constexpr unsigned MaxTrials = 200;
  Trial Last = Try(Parameters, Patient);
  for (unsigned I = 0;
       I < MaxTrials && !Last.Error.empty() && mend(Parameters, Last); ++I)
    Last = Try(Parameters, Patient);
  return Last;
}

/// Some code wants fractions, and some compounds whatever is not near one.
static Trial avoidOddNumbers(Shapes &Parameters, Trial First, bool Patient,
                             TrialRunner Try) {
  for (auto [Least, Most] : {std::pair(0.1, 0.9), {1.0, 1.01}}) {
    bool Changed = false;
    Shapes Other = Parameters;
    visitMade(Other, [&](Shape &S, unsigned) {
      if (S.is(Kind::Float) && !S.Fixed) {
        S.Form.Least = Least;
        S.Form.Most = Most;
        Changed = true;
      }
    });
    if (!Changed || (!First.Seen.SawDenormal && !First.Seen.SawNonFinite))
      break;
    Trial Again = tryAndMend(Other, Patient, Try);
    if (Again.Error.empty() && !Again.Seen.SawDenormal &&
        !Again.Seen.SawNonFinite) {
      Parameters = Other;
      return Again;
    }
  }
  return First;
}

Trial searchInputs(Shapes &Parameters, unsigned LoopDepth, TrialRunner Try) {
  std::vector<Shapes> Choices;
  std::vector<char> Rounded;
  for (Level At : Levels)
    if (Shapes Next = atLevel(Parameters, At, LoopDepth);
        Choices.empty() || !haveSameValues(Next, Choices.back())) {
      Choices.push_back(std::move(Next));
      Rounded.push_back(At.PowerOfTwo);
    }
  // Where the user has chosen a size, a long call is to be expected.
  bool Sized = false;
  visitMade(Parameters, [&](Shape &S, unsigned) {
    Sized |= S.Fixed && (S.Role == Shape::Length || S.Form.Length);
  });

  Trial Last;
  Shapes Disputed;
  for (auto [Choice, IsLonger] : zip(Choices, Rounded)) {
    if (IsLonger && Last.TooLarge && &Choice != &Choices.back())
      continue;
    bool Patient = Sized || &Choice == &Choices.back();
    Parameters = Choice;
    Last = tryAndMend(Parameters, Patient, Try);
    if (Last.Error.empty()) {
      Last = avoidOddNumbers(Parameters, Last, Patient, Try);
      break;
    }
    if (Last.Hopeless)
      break;
    if (Last.OthersPassed && Disputed.empty())
      Disputed = Parameters;
  }
  Last.Disputed = std::move(Disputed);
  return Last;
}

} // namespace jitbench
