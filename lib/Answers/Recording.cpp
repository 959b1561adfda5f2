#include "Recording.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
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

std::optional<Recording> parseRecording(std::string Bytes,
                                        const FoundBenchmark &B,
                                        ArrayRef<Shape> Variables,
                                        size_t Calls) {
  Recording R{std::make_shared<std::string>(std::move(Bytes))};
  StringRef Rest = *R.Bytes;
  bool Whole = true;
  auto Read = [&](ArrayRef<Shape> Shapes, std::vector<RecordedValue> &To) {
    for (const Shape &S : Shapes) {
      auto Part = take<values::PartHeader>(Rest).value_or(
          values::PartHeader{0, UINT64_MAX});
      Whole &= Part.Bytes <= Rest.size();
      To.push_back({&S, Part.Hash, Rest.take_front(Part.Bytes)});
      Rest = Rest.substr(Part.Bytes);
    }
  };
  Read(Variables, R.Variables.Before);
  R.Calls.resize(Calls);
  for (RecordedCall &Call : R.Calls) {
    Read(B.Parameters, Call.Before);
    Read(B.Parameters, Call.After);
    Read(B.Result, Call.After);
  }
  Read(Variables, R.Variables.After);
  return Whole ? std::optional(R) : std::nullopt;
}

namespace {
struct Decoder {
  void add(Scalar New);
  void addNumber(const Shape &S, StringRef Bytes);
  void addValue(const Shape &S, StringRef Bytes, bool Whole);
  void addElements(const Shape &S);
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
};
} // namespace

void Decoder::add(Scalar New) {
  if (Done.Scalars.size() == Sought)
    Found = Path + (New.Kind == Scalar::Size && !InSet ? ".size()" : "");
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

void Decoder::addElements(const Shape &S) {
  const Shape &Element = S.Parts[0];
  size_t SizeAt = Done.Scalars.size(),
         Each = std::max<size_t>(Element.Form.Size, 1);
  bool IsSingle = S.IsReference || S.Holds == Shape::Optional,
       IsSet = S.Holds == Shape::Set;
  add({Scalar::Size, &S, 0});
  std::vector<size_t> Starts;
  uint64_t Count = 0;
  within(IsSet ? "{…}" : "", [&] {
    bool Outer = std::exchange(InSet, InSet || IsSet);
    for (std::optional<values::ChunkHeader> Chunk;
         (Chunk = take<values::ChunkHeader>(Rest)) && Chunk->Bytes;) {
      StringRef Bytes = Rest.take_front(Chunk->Kept);
      Rest = Rest.substr(Chunk->Kept);
      Done.Places.emplace_back(Chunk->Address, Chunk->Bytes);
      for (uint64_t At = 0; At < Bytes.size(); At += Each, ++Count) {
        if (IsSet)
          Starts.push_back(Done.Scalars.size());
        within(IsSingle ? Twine() : "[" + Twine(Count) + "]", [&] {
          addValue(Element, Bytes.substr(At, Each),
                   Bytes.size() == Chunk->Bytes);
        });
      }
      Done.Truncated |= Bytes.size() < Chunk->Bytes;
    }
    InSet = Outer;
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
  if (S.is(Kind::Record)) {
    for (const Shape &Part : S.Parts)
      within(Part.Name.empty() ? Twine() : "." + Twine(Part.Name), [&] {
        addValue(Part, Bytes.substr(Part.Form.Offset, Part.Form.Size), Whole);
      });
  } else if (S.is(Kind::Array)) {
    add({Scalar::Size, &S, static_cast<long double>(S.Form.Count)});
    for (uint64_t I = 0, Each = S.Parts[0].Form.Size;
         I < S.Form.Count && (Whole || !Done.Truncated); ++I)
      within("[" + Twine(I) + "]", [&] {
        addValue(S.Parts[0], Bytes.substr(I * Each, Each), Whole);
      });
  } else if (S.is(Kind::Constructed)) {
    addValue(S.Parts[1], Bytes, Whole);
  } else if (Bytes.size() < S.Form.Size || (S.hasBuffer() && !Whole)) {
    Done.Truncated = true;
  } else if (S.is(Kind::Opaque)) {
    add({Scalar::Opaque, &S, 0});
  } else {
    if (!S.is(Kind::Container))
      addNumber(S, Bytes);
    if (S.hasBuffer())
      addElements(S);
  }
}

static Decoder runDecoder(const RecordedValue &Value, size_t Sought) {
  Decoder D{Value.Chunks, Sought};
  if (auto Chunk = take<values::ChunkHeader>(D.Rest)) {
    StringRef Bytes = D.Rest.take_front(Chunk->Kept);
    D.Rest = D.Rest.substr(Chunk->Kept);
    D.Done.Places.emplace_back(Chunk->Address, Chunk->Bytes);
    D.addValue(*Value.Of, Bytes, Bytes.size() == Chunk->Bytes);
  }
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

SmallVector<StringRef> wordsOf(StringRef Output) {
  SmallVector<StringRef> Words;
  SplitString(Output, Words, " \t\r\n,;()[]{}=");
  return Words;
}

} // namespace jitbench
