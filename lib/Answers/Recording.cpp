#include "Recording.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include <charconv>
#include <cmath>
#include <cstring>

using namespace llvm;

namespace jitbench {

using values::Kind;

/// The program could have written anything, so every size is checked.
template <typename Header> static std::optional<Header> take(StringRef &Bytes) {
  Header Found;
  if (Bytes.size() < sizeof(Found))
    return std::nullopt;
  std::memcpy(&Found, Bytes.bytes_begin(), sizeof(Found));
  Bytes = Bytes.drop_front(sizeof(Found));
  return Found;
}

Recording parseRecording(std::string Bytes, const FoundBenchmark &B,
                         ArrayRef<RecordedVariable> Variables, size_t Calls) {
  Recording R{std::make_shared<std::string>(std::move(Bytes))};
  StringRef Rest = *R.Bytes;
  bool Whole = true;
  auto Read = [&](const Shape &S) -> RecordedValue {
    auto Part = take<values::PartHeader>(Rest).value_or(
        values::PartHeader{0, UINT64_MAX});
    Whole &= Part.Bytes <= Rest.size();
    return {
        &S, Part.Hash,
        std::exchange(Rest, Rest.substr(Part.Bytes)).take_front(Part.Bytes)};
  };
  for (const RecordedVariable &Each : Variables)
    R.Variables.push_back(Read(Each.Of));
  while (R.Calls.size() < Calls && !R.Ended) {
    RecordedCall Call;
    for (auto *Values : {&Call.Before, &Call.After})
      for (const Shape &P : B.Parameters)
        Values->push_back(Read(P));
    Call.After.push_back(Read(B.Result));
    std::optional<values::CallEnd> End = take<values::CallEnd>(Rest);
    Call.SawNonFinite = End && End->SawNonFinite;
    for (auto [Index, Each] : enumerate(Variables)) {
      RecordedValue Now = Read(Each.Of);
      Call.Variables.push_back(
          Now.Chunks.empty() ? R.variableBefore(R.Calls.size(), Index) : Now);
    }
    if (Whole && End)
      R.Calls.push_back(std::move(Call));
    else
      R.Ended = {.Inputs = std::move(Call.Before)};
  }
  return R;
}

namespace {
struct Decoder {
  void add(Scalar New);
  void addNumber(const Shape &S, StringRef Bytes);
  void addValue(const Shape &S, StringRef Bytes, bool Whole);
  void addElements(const Shape &S);
  void addReach(const Shape &S, StringRef Bytes);
  void addChunk(const Shape &Element, const values::ChunkHeader &Chunk,
                function_ref<void(function_ref<void()>)> AsElement);
  /// For element \p Index of an array or a buffer.
  void atElement(uint64_t Index, function_ref<void()> Do) {
    SaveAndRestore Outermost(Element, Element < 0 ? int64_t(Index) : Element);
    within("[" + Twine(Index) + "]", Do);
  }
  /// The path grows only where one is sought.
  void within(const Twine &Step, function_ref<void()> Do) {
    size_t Before = Path.size();
    if (Sought != SIZE_MAX && !InSet)
      Path += Step.str();
    Do();
    Path.resize(Before);
  }

  StringRef Rest;
  size_t Sought = SIZE_MAX;
  Decoded Done;
  std::string Path, Found;
  bool InSet = false;
  int64_t Element = -1;
};
} // namespace

void Decoder::add(Scalar New) {
  if (Done.Scalars.size() == Sought)
    Found = Path + (New.Kind == Scalar::Size && !InSet ? ".size()" : "");
  New.Element = Element;
  if (!Done.Truncated)
    Done.Scalars.push_back(New);
}

void Decoder::addNumber(const Shape &S, StringRef Bytes) {
  uint64_t Words[2] = {};
  std::memcpy(Words, Bytes.data(), std::min(Bytes.size(), sizeof(Words)));
  if (S.is(Kind::Float)) {
    for (const fltSemantics *Format :
         {&APFloat::IEEEsingle(), &APFloat::IEEEdouble(), &APFloat::IEEEhalf(),
          &APFloat::BFloat(), &APFloat::x87DoubleExtended(),
          &APFloat::IEEEquad()})
      if (APFloat::semanticsPrecision(*Format) == S.Form.Bits) {
        APFloat Value(*Format, APInt(APFloat::getSizeInBits(*Format), Words));
        bool Inexact = false;
        Value.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven,
                      &Inexact);
        return add({Scalar::Float, &S, Value.convertToDouble()});
      }
    return;
  }
  if (S.Form.What >= Kind::Address)
    return add({Scalar::Address, &S, static_cast<long double>(Words[0])});
  APInt Value = APInt(128, Words).extractBits(S.Form.Bits, S.Form.FirstBit);
  if (S.Form.Bits > 64)
    add({Scalar::Integer, &S,
         static_cast<long double>(Value.lshr(64).getZExtValue())});
  Value = Value.getBitWidth() > 64 ? Value.trunc(64) : Value;
  add({Scalar::Integer, &S,
       S.Signed ? static_cast<long double>(Value.getSExtValue())
                : Value.getZExtValue()});
}

void Decoder::addChunk(const Shape &Each, const values::ChunkHeader &Chunk,
                       function_ref<void(function_ref<void()>)> AsElement) {
  StringRef Bytes = Rest.take_front(Chunk.Kept);
  Rest = Rest.substr(Chunk.Kept);
  Done.Places.emplace_back(Chunk.Address, Chunk.Bytes);
  if (Each.is(Kind::Opaque) && Chunk.Bytes == Each.Form.Size)
    return AsElement([&] { addReach(Each, Bytes); });
  size_t Step = std::max<size_t>(Each.Form.Size, 1);
  for (uint64_t At = 0; At < Bytes.size(); At += Step)
    AsElement([&] {
      addValue(Each, Bytes.substr(At, Step), Bytes.size() == Chunk.Bytes);
    });
  Done.Truncated |= Bytes.size() < Chunk.Bytes;
}

void Decoder::addReach(const Shape &S, StringRef Bytes) {
  values::Reach To = take<values::Reach>(Rest).value_or(values::Reach());
  if (S.is(Kind::Opaque))
    return add({Scalar::Opaque, &S, static_cast<long double>(To.Value)});
  size_t Own = Done.Scalars.size();
  addNumber(S, Bytes);
  if (To.What == values::Reach::Elements && !S.Parts.empty())
    addElements(S);
  if (Own < Done.Scalars.size()) {
    Done.Scalars[Own].To = To;
    Done.Scalars[Own].Following = Done.Scalars.size() - Own - 1;
  }
}

void Decoder::addElements(const Shape &S) {
  size_t SizeAt = Done.Scalars.size();
  bool IsSingle = S.IsReference || S.Holds == Shape::Optional,
       IsSet = S.Holds == Shape::Set;
  add({Scalar::Size, &S, 0});
  std::vector<size_t> Starts;
  uint64_t Count = 0;
  within(IsSet ? "{…}" : "", [&] {
    SaveAndRestore Outer(InSet, InSet || IsSet);
    for (std::optional<values::ChunkHeader> Chunk;
         (Chunk = take<values::ChunkHeader>(Rest)) && Chunk->Bytes;)
      addChunk(S.Parts[0], *Chunk, [&](function_ref<void()> Add) {
        if (IsSet)
          Starts.push_back(Done.Scalars.size());
        IsSingle || IsSet ? Add() : atElement(Count, Add);
        ++Count;
      });
  });

  if (SizeAt < Done.Scalars.size())
    Done.Scalars[SizeAt].Value = Done.Truncated ? NAN : Count;
  if (!IsSet || Done.Truncated)
    return Done.Scalars.resize(IsSet ? std::min(SizeAt, Done.Scalars.size())
                                     : Done.Scalars.size());
  std::vector<std::vector<Scalar>> Members;
  Starts.push_back(Done.Scalars.size());
  for (auto [From, To] : zip(Starts, drop_begin(Starts)))
    Members.emplace_back(Done.Scalars.begin() + From,
                         Done.Scalars.begin() + To);
  auto Key = [](const Scalar &One) {
    return One.Kind == Scalar::Address || std::isnan(One.Value) ? 0 : One.Value;
  };
  std::ranges::sort(Members, [&](const auto &A, const auto &B) {
    return std::ranges::lexicographical_compare(A, B, {}, Key, Key);
  });
  Done.Scalars.resize(Starts.front());
  for (const std::vector<Scalar> &Member : Members)
    append_range(Done.Scalars, Member);
}

/// \p Whole says that the chunks of what it leads to follow.
void Decoder::addValue(const Shape &S, StringRef Bytes, bool Whole) {
  bool Reaches = S.is(Kind::Opaque) || S.is(Kind::Address);
  if (S.is(Kind::Record)) {
    for (const Shape &Part : S.Parts)
      within(Part.Name.empty() ? Twine() : "." + Twine(Part.Name), [&] {
        addValue(Part, Bytes.substr(Part.Form.Offset, Part.Form.Size), Whole);
      });
  } else if (S.is(Kind::Array)) {
    add({Scalar::Size, &S, static_cast<long double>(S.Form.Count)});
    for (uint64_t I = 0, Each = S.Parts[0].Form.Size;
         I < S.Form.Count && (Whole || !Done.Truncated); ++I)
      atElement(I, [&] {
        addValue(S.Parts[0], Bytes.substr(I * Each, Each), Whole);
      });
  } else if (S.is(Kind::Constructed)) {
    addValue(S.Parts[1], Bytes, Whole);
  } else if (Bytes.size() < S.Form.Size ||
             ((S.hasBuffer() || Reaches) && !Whole)) {
    Done.Truncated = true;
  } else if (Reaches) {
    addReach(S, Bytes);
  } else {
    if (!S.is(Kind::Container))
      addNumber(S, Bytes);
    if (S.hasBuffer())
      addElements(S);
  }
}

static Decoder runDecoder(const RecordedValue &Value, size_t Sought) {
  Decoder D{Value.Chunks, Sought};
  if (auto Chunk = take<values::ChunkHeader>(D.Rest))
    D.addChunk(*Value.Of, *Chunk, [](function_ref<void()> Add) { Add(); });
  return D;
}

Decoded decode(const RecordedValue &Value) {
  return runDecoder(Value, SIZE_MAX).Done;
}

std::string pathTo(const RecordedValue &Value, size_t Index) {
  return runDecoder(Value, Index).Found;
}

std::string describe(const Scalar &S) {
  char Text[64];
  if (S.Kind == Scalar::Address || S.Kind == Scalar::Opaque)
    return S.Kind == Scalar::Address && !S.Value ? "null" : "…";
  if (S.Kind == Scalar::Integer && S.Of->Form.IsText && S.Value >= ' ' &&
      S.Value <= '~')
    return {'\'', static_cast<char>(S.Value), '\''};
  if (S.Kind != Scalar::Float)
    return S.Value < 0 ? std::to_string(int64_t(S.Value))
                       : std::to_string(uint64_t(S.Value));
  return {Text, S.Of->Form.Bits <= 24
                    ? std::to_chars(Text, std::end(Text), float(S.Value)).ptr
                    : std::to_chars(Text, std::end(Text), double(S.Value)).ptr};
}

bool areSame(const Scalar &A, const Scalar &B) {
  bool IsSize = A.Kind == Scalar::Size;
  return A.Value == B.Value ||
         (IsSize ? std::isnan(A.Value) || std::isnan(B.Value)
                 : std::isnan(A.Value) && std::isnan(B.Value));
}

std::string describeValues(ArrayRef<RecordedValue> Values) {
  constexpr size_t Shown = 4;
  std::vector<std::string> All;
  for (const RecordedValue &Each : Values) {
    std::vector<std::string> Own;
    Decoded Whole = decode(Each);
    for (const Scalar &S : Whole.Scalars)
      if ((S.Kind == Scalar::Integer || S.Kind == Scalar::Float) &&
          Own.size() <= Shown)
        Own.push_back(Own.size() < Shown ? describe(S) : "…");
    bool IsList = any_of(Whole.Scalars, [](const Scalar &S) {
      return S.Kind == Scalar::Size && !S.Of->IsReference;
    });
    if ((IsList || !Own.empty()) && !Each.Of->Name.empty())
      All.push_back(
          Each.Of->Name + " = " +
          (Own.size() == 1 && !IsList ? Own[0] : "{" + join(Own, ", ") + "}"));
  }
  return join(All, ", ");
}

} // namespace jitbench
