// The ABI copies a large trivial argument onto the stack, which would put the
// making of an input inside the timed loop. The harness passes the address of a
// fresh value instead, and this points such calls at a clone of the function
// that takes one.

#include "Transforms.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace jitbench {

static SmallVector<unsigned> passedByAddress(const CallBase &Call,
                                             const Function &Callee) {
  SmallVector<unsigned> Numbers;
  for (const Argument &A : Callee.args())
    if (A.hasByValAttr() &&
        !Call.getAttributes().hasParamAttr(A.getArgNo(), Attribute::ByVal))
      Numbers.push_back(A.getArgNo());
  return Numbers;
}

bool passByAddress(Module &M) {
  DenseMap<Function *, Function *> Clones;
  for (Function &Caller : make_filter_range(M, isHarness)) {
    for (Instruction &I : instructions(Caller)) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Callee || Callee->isDeclaration() ||
          passedByAddress(*Call, *Callee).empty())
        continue;
      Function *&Clone = Clones[Callee];
      if (!Clone) {
        ValueToValueMapTy Mapping;
        Clone = CloneFunction(Callee, Mapping);
        Clone->setComdat(nullptr);
        Clone->setLinkage(GlobalValue::InternalLinkage);
        for (unsigned Number : passedByAddress(*Call, *Callee)) {
          Clone->removeParamAttr(Number, Attribute::ByVal);
          Clone->removeParamAttr(Number, Attribute::Alignment);
          Clone->addParamAttr(Number, Attribute::NoAlias);
        }
      }
      Call->setCalledFunction(Clone);
    }
  }
  return !Clones.empty();
}

} // namespace jitbench
