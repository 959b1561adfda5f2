// Gives untyped pointers the elements that the code expects of them.

#include "Flow.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include <map>
#include <numeric>

using namespace llvm;

namespace jitbench {

using values::Kind;

Type *accessedType(Instruction &I) {
  if (auto *Atomic = dyn_cast<AtomicRMWInst>(&I))
    return Atomic->getType();
  return isa<LoadInst, StoreInst>(I) ? getLoadStoreType(&I) : nullptr;
}

Value *accessedAddress(Instruction &I) {
  return I.getOperand(isa<StoreInst>(I));
}

/// The elements of an untyped buffer are what the code reads and writes there.
static void giveType(Shape &Buffer,
                     ArrayRef<std::pair<InputPlace, Type *>> Accesses,
                     const DataLayout &Layout) {
  uint64_t Stride = 0, End = 0;
  for (const InputPlace &Place : make_first_range(Accesses))
    Stride = std::gcd(Stride, Place.Stride);
  std::map<uint64_t, Type *> Members;
  for (auto [Place, Accessed] : Accesses)
    if (int64_t Whole = Stride; Whole || Place.Offset >= 0)
      Members.try_emplace(Whole ? (Place.Offset % Whole + Whole) % Whole
                                : Place.Offset,
                          Accessed->getScalarType());

  Shape Element{{.What = Kind::Record}};
  for (auto [Offset, Member] : Members) {
    Shape Part = shapeOf(Member, Layout, true);
    if (Offset < End)
      continue;
    Part.Name = "at" + std::to_string(Offset);
    Part.Form.Offset = Offset;
    End = Offset + Part.Form.Size;
    Element.Parts.push_back(Part);
  }
  Element.Form.Size = std::max(Stride, End);
  if (all_equal(make_second_range(Members)))
    Element = shapeOf(Accesses.front().second->getScalarType(), Layout, true);
  Buffer.Form.Align = std::max(Buffer.Form.Align, alignmentOf(Element));
  // So far its count was of bytes.
  Buffer.Form.Count =
      Buffer.Fixed ? Buffer.Form.Count
                   : divideCeil(Buffer.Form.Count,
                                std::max<uint64_t>(Element.Form.Size, 1));
  Buffer.Parts = {Element};
}

/// Each round may find pointers among the elements of the last.
void giveTypes(Function &Call, Shape &Row) {
  constexpr unsigned MaxRounds = 3;
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    InputFlow Flow(*Call.getArg(1), Row);
    MapVector<Shape *, SmallVector<std::pair<InputPlace, Type *>>> Untyped;
    for (Instruction &I : instructions(Call))
      if (Type *Accessed = accessedType(I);
          Accessed && !Accessed->isScalableTy())
        if (auto Place = Flow.placeOf(accessedAddress(I));
            Place && !Place->Buffer->Parts[0].Form.Size)
          Untyped[Place->Buffer].emplace_back(*Place, Accessed);
    for (auto &[Buffer, Accesses] : Untyped)
      giveType(*Buffer, Accesses, Call.getDataLayout());
  }
  Row.visit([](Shape &Part) {
    if (Part.is(Kind::Pointer) && Part.Parts[0].is(Kind::Opaque)) {
      Part.Parts[0] = integerShape(1, 8, false);
      Part.Parts[0].Type = "unsigned char";
    }
  });
}

} // namespace jitbench
