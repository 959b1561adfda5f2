// Changes to a JITLink graph that need stubs.

#include "OrcLink.h"
#include "jitbench/Target/Target.h"

using namespace llvm;

namespace jitbench {

using namespace llvm::jitlink;

static Section &sectionFor(LinkGraph &G, StringRef Name, orc::MemProt Access) {
  Section *Existing = G.findSectionByName(Name);
  return Existing ? *Existing
                  : G.createSection(Name, orc::MemProt::Read | Access);
}

static Symbol &makeSlot(LinkGraph &G, Symbol *Target) {
  return getAnonymousPointerCreator(G.getTargetTriple())(
      G, sectionFor(G, "$slots", orc::MemProt::Write), Target, 0);
}

static Symbol &makeStub(LinkGraph &G, Symbol &Slot) {
  return getPointerJumpStubCreator(G.getTargetTriple())(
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
      if (!Target.isExternal() || !targetFamily().isNarrow(E) ||
          !IsOutOfReach(*Target.getName()))
        continue;
      Symbol *&Stub = Stubs[&Target];
      if (!Stub)
        Stub = &makeStub(G, makeSlot(G, &Target));
      E.setTarget(*Stub);
    }
}

} // namespace jitbench
