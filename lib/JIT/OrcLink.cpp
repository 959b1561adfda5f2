#include "OrcLink.h"
#include "jitbench/Target/Target.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/ObjectFileInterface.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"
#include "llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h"
#include "llvm/ExecutionEngine/Orc/Shared/OrcError.h"

using namespace llvm;
using namespace llvm::jitlink;
using namespace llvm::orc;

namespace jitbench {

namespace {
class ExecutableSemantics : public ObjectLinkingLayer::Plugin {
public:
  ExecutableSemantics(const Layout &L, const StringMap<uint64_t> &Externals,
                      LinkedImage &Image)
      : L(L), Externals(Externals), Image(Image) {}

  /// Readies an object for JITLink, which knows no ifunc.
  void prepare(ElfObject &Object);

  void modifyPassConfig(MaterializationResponsibility &, LinkGraph &,
                        PassConfiguration &Config) override;
  Error notifyFailed(MaterializationResponsibility &) override {
    return Error::success();
  }
  Error notifyRemovingResources(JITDylib &, ResourceKey) override {
    return Error::success();
  }
  void notifyTransferringResources(JITDylib &, ResourceKey,
                                   ResourceKey) override {}

private:
  std::vector<IndirectSymbols> transform(LinkGraph &G);

  const Layout &L;
  const StringMap<uint64_t> &Externals;
  LinkedImage &Image;
  /// An ifunc symbol shares its address with its resolver.
  DenseSet<std::pair<uint64_t, StringRef>> Indirect;
};
} // namespace

void ExecutableSemantics::prepare(ElfObject &Object) {
  for (ElfObject::Symbol &S : Object.Symbols)
    if (S.Entry->getType() == ELF::STT_GNU_IFUNC) {
      S.Entry->setType(ELF::STT_FUNC);
      Indirect.insert({addressOf(Object, S), S.Name});
    }
  // Debug information is of no use to the link.
  for (ElfObject::Section &S : Object.Sections)
    if (!S.has(ELF::SHF_ALLOC) && S.RelocationHeader)
      S.Header->sh_type = S.RelocationHeader->sh_type = ELF::SHT_NULL;
    // Nor is a profile's call graph, which has the one table that JITLink
    // refuses.
    else if (S.Header->sh_type == ELF::SHT_REL)
      S.Header->sh_type = ELF::SHT_NULL;
}

std::vector<IndirectSymbols> ExecutableSemantics::transform(LinkGraph &G) {
  // A native link drops nothing either.
  for (Block *B : G.blocks())
    if (L.Whole.contains(B->getAddress().getValue()))
      G.addAnonymousSymbol(*B, 0, 0, false, true);

  reachLibrariesByStubs(G, [&](StringRef Name) {
    uint64_t Address = Externals.lookup(Name);
    return Address && !isInt<32>(static_cast<int64_t>(Address - L.Code.Start));
  });

  std::vector<IndirectSymbols> Found;
  for (Symbol *S : SmallVector<Symbol *>(G.defined_symbols()))
    if (S->hasName() &&
        Indirect.contains({S->getAddress().getValue(), *S->getName()}))
      Found.push_back(makeIndirect(G, *S));
  return Found;
}

void ExecutableSemantics::modifyPassConfig(MaterializationResponsibility &,
                                           LinkGraph &,
                                           PassConfiguration &Config) {
  auto Found = std::make_shared<std::vector<IndirectSymbols>>();
  Config.PrePrunePasses.emplace_back([this, Found](LinkGraph &G) {
    *Found = transform(G);
    return Error::success();
  });
  Config.PreFixupPasses.emplace_back([](LinkGraph &G) {
    targetFamily().bypassStubs(G);
    return Error::success();
  });
  Config.PostAllocationPasses.emplace_back([this, Found](LinkGraph &) {
    for (auto [Resolver, Slot] : *Found)
      Image.IndirectFunctions.push_back(
          {Resolver->getAddress().getValue(), Slot->getAddress().getValue()});
    return Error::success();
  });
}

static Error materialize(ObjectLinkingLayer &Linker,
                         ArrayRef<ElfObject> Objects,
                         const StringMap<uint64_t> &Externals) {
  ExecutionSession &Session = Linker.getExecutionSession();
  JITDylib &Dylib = Session.createBareJITDylib("program");
  SymbolMap Absolutes;
  for (const auto &[Name, Address] : Externals)
    Absolutes[Session.intern(Name)] = {ExecutorAddr(Address),
                                       JITSymbolFlags::Exported};
  if (!Absolutes.empty())
    if (Error E = Dylib.define(absoluteSymbols(std::move(Absolutes))))
      return E;

  // ORC links on demand, so each object gets a symbol by which to demand it.
  SymbolLookupSet Everything;
  for (auto [Index, Object] : enumerate(Objects)) {
    auto Interface = getObjectFileInterface(Session, Object.buffer());
    if (!Interface)
      return Interface.takeError();
    if (Interface->InitSymbol)
      Interface->SymbolFlags.erase(
          std::exchange(Interface->InitSymbol, nullptr));
    addInitSymbol(*Interface, Session, std::to_string(Index));
    Everything.add(Interface->InitSymbol,
                   orc::SymbolLookupFlags::WeaklyReferencedSymbol);
    if (Error E = Linker.add(Dylib,
                             MemoryBuffer::getMemBuffer(Object.buffer(), false),
                             std::move(*Interface)))
      return handleErrors(std::move(E), [&](const DuplicateDefinition &D) {
        return createStringError("'" + demangle(D.getSymbolName()) +
                                 "' is defined again in " + Object.name());
      });
  }
  return Session
      .lookup(
          makeJITDylibSearchOrder(&Dylib, JITDylibLookupFlags::MatchAllSymbols),
          std::move(Everything))
      .takeError();
}

Expected<LinkedImage> link(MutableArrayRef<ElfObject> Objects, const Layout &L,
                           const StringMap<uint64_t> &Externals) {
  LinkedImage Image;
  ImageMemory Memory(L, Image.Bytes);
  auto Semantics = std::make_shared<ExecutableSemantics>(L, Externals, Image);
  for (ElfObject &Object : Objects)
    Semantics->prepare(Object);

  // Nothing runs in this process: ORC wants it for the target and a dispatcher.
  auto Control = SelfExecutorProcessControl::Create(
      nullptr, std::make_unique<InPlaceTaskDispatcher>());
  if (!Control)
    return Control.takeError();
  ExecutionSession Session(std::move(*Control));
  // The lookup fails only with a list of symbols; the cause is reported here.
  std::string Cause;
  Session.setErrorReporter([&](Error E) {
    std::string Text = toString(std::move(E));
    if (Cause.empty())
      Cause = Text;
  });
  ObjectLinkingLayer Linker(Session, Memory);
  Linker.addPlugin(Semantics);
  Error Problem = materialize(Linker, Objects, Externals);
  Problem = joinErrors(std::move(Problem), Session.endSession());
  if (Problem) {
    std::string Text = toString(std::move(Problem));
    return createStringError("cannot link: " + (Cause.empty() ? Text : Cause));
  }
  if (Error E = Memory.writeUnwindIndex().moveInto(Image.UnwindIndex))
    return E;
  return Image;
}

} // namespace jitbench
