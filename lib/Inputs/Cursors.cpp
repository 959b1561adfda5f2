// Finds the pointers that together make one range.

#include "Flow.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace jitbench {

using values::Kind;

void pairUp(Shape &Row, Shape &Start, Shape &End) {
  if (&Start == &End || !Start.is(Kind::Pointer) || !End.is(Kind::Pointer) ||
      End.IsReference || !End.Locator.empty() ||
      (End.Form.Writable && !Start.Form.Writable))
    return;
  Row.visit([&](Shape &Record) {
    if (!Record.is(Kind::Record) ||
        !is_contained(make_pointer_range(Record.Parts), &End))
      return;
    for (Shape &Holder : Record.Parts)
      // A cursor that the function moves on lies behind another pointer.
      if (bool Behind =
              Holder.is(Kind::Pointer) && Holder.Parts.data() == &Start;
          (Behind || &Holder == &Start) && Holder.Locator.empty()) {
        End.Form.What = Kind::End;
        End.Form.Low = Holder.Form.Offset - End.Form.Offset;
        End.Form.High = Behind;
        Start.Walked = true;
      }
  });
}

const Shape *startOf(const Shape &End, ArrayRef<Shape> Siblings) {
  for (const Shape &Holder : Siblings)
    if (End.is(Kind::End) && Holder.is(Kind::Pointer) &&
        Holder.Form.Offset == End.Form.Offset + End.Form.Low)
      return End.Form.High ? Holder.Parts.data() : &Holder;
  return nullptr;
}

void findRanges(Function &Call, Shape &Row) {
  InputFlow Flow(*Call.getArg(1), Row);
  SmallPtrSet<Shape *, 8> Accessed;
  SmallVector<std::pair<Shape *, Shape *>> Compared;
  for (Instruction &I : instructions(Call)) {
    if (auto Place =
            accessedType(I) ? Flow.placeOf(accessedAddress(I)) : std::nullopt)
      Accessed.insert(Place->Buffer);
    if (auto *Bytes = dyn_cast<MemIntrinsic>(&I))
      for (Value *Argument : Bytes->args())
        if (auto Place = Argument->getType()->isPointerTy()
                             ? Flow.placeOf(Argument)
                             : std::nullopt)
          Accessed.insert(Place->Buffer);
    Value *A = nullptr, *B = nullptr;
    if ((match(&I, m_ICmp(m_Value(A), m_Value(B))) ||
         match(&I, m_Sub(m_PtrToInt(m_Value(A)), m_PtrToInt(m_Value(B))))) &&
        A->getType()->isPointerTy())
      if (auto First = Flow.placeOf(A), Second = Flow.placeOf(B);
          First && Second)
        Compared.emplace_back(First->Buffer, Second->Buffer);
  }
  // Of two that are compared, the limit is the one that is never followed.
  for (auto [A, B] : Compared)
    for (auto [Start, End] : {std::pair(A, B), {B, A}})
      if (Accessed.contains(Start) && !Accessed.contains(End))
        pairUp(Row, *Start, *End);
}

} // namespace jitbench
