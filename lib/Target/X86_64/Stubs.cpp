#include "GraphPassesX86_64.h"
#include "llvm/ExecutionEngine/JITLink/x86_64.h"

using namespace llvm;
using namespace llvm::jitlink;

namespace jitbench {

static Section &sectionFor(LinkGraph &G, StringRef Name, orc::MemProt Access) {
  Section *Existing = G.findSectionByName(Name);
  return Existing ? *Existing
                  : G.createSection(Name, orc::MemProt::Read | Access);
}

static Symbol &makeSlot(LinkGraph &G, Symbol *Target) {
  return x86_64::createAnonymousPointer(
      G, sectionFor(G, "$slots", orc::MemProt::Write), Target);
}

static Symbol &makeStub(LinkGraph &G, Symbol &Slot) {
  return x86_64::createAnonymousPointerJumpStub(
      G, sectionFor(G, "$stubs", orc::MemProt::Exec), Slot);
}

IndirectSymbols makeIndirect(LinkGraph &G, Symbol &Function) {
  Symbol &Resolver = G.addAnonymousSymbol(Function.getBlock(),
                                          Function.getOffset(), 0, true, true);
  Symbol &Slot = makeSlot(G, nullptr);
  Slot.setLive(true);
  Block &Stub = makeStub(G, Slot).getBlock();
  G.transferDefinedSymbol(Function, Stub, 0, Stub.getSize());
  return {&Resolver, &Slot};
}

void reachLibrariesByStubs(LinkGraph &G,
                           function_ref<bool(StringRef)> IsOutOfReach) {
  DenseMap<Symbol *, Symbol *> Stubs;
  for (Block *B : SmallVector<Block *>(G.blocks()))
    for (Edge &E : B->edges()) {
      Symbol &Target = E.getTarget();
      if (!Target.isExternal() ||
          !is_contained(
              {x86_64::Pointer32, x86_64::Pointer32Signed, x86_64::Delta32},
              E.getKind()) ||
          !IsOutOfReach(*Target.getName()))
        continue;
      Symbol *&Stub = Stubs[&Target];
      if (!Stub)
        Stub = &makeStub(G, makeSlot(G, &Target));
      E.setTarget(*Stub);
    }
}

} // namespace jitbench
