#include "jitbench/JIT/Executor.h"
#include "OrcLink.h"
#include "jitbench/JIT/ExecutorProcess.h"
#include "jitbench/Link/Layout.h"
#include "jitbench/Target/Target.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Demangle/Demangle.h"
#include <sys/mman.h>

using namespace llvm;
using namespace jitbench::protocol;

namespace jitbench {

/// Takes a program from object files to an executor that is ready to fork.
class Loader {
public:
  Loader(Executor &Loaded, std::vector<ElfObject> Objects)
      : Loaded(Loaded), Objects(std::move(Objects)), Defined(this->Objects) {}
  Error load(const ExecutorOptions &Options);

private:
  uint64_t addressOf(Definition D) const {
    return jitbench::addressOf(Objects[D.Object], *D.Symbol);
  }
  std::optional<uint64_t> linkerSymbol(StringRef Name) const;
  Error findExternals();
  Error relaxThreadLocals();
  void listFunctions();
  void listVariables();
  Range storeExports();
  Range storeDebugObjects();

  Executor &Loaded;
  std::vector<ElfObject> Objects;
  Definitions Defined;
  Layout L;
  StringMap<uint64_t> Externals;
};

std::optional<uint64_t> Loader::linkerSymbol(StringRef Name) const {
  bool IsStart = Name.consume_front("__start_");
  if (IsStart || Name.consume_front("__stop_")) {
    auto Section = L.Named.find(Name);
    if (Section == L.Named.end())
      return std::nullopt;
    return IsStart ? Section->second.Start : Section->second.end();
  }
  const std::pair<StringRef, uint64_t> Symbols[] = {
      {"__dso_handle", L.Whole.Start},
      {"__executable_start", L.Whole.Start},
      {"etext", L.Code.end()},
      {"_etext", L.Code.end()},
      {"edata", L.Data.end()},
      {"_edata", L.Data.end()},
      {"__bss_start", L.Data.end()},
      {"end", L.Whole.end()},
      {"_end", L.Whole.end()},
      {"__init_array_start", L.InitArray.Start},
      {"__init_array_end", L.InitArray.end()},
      {"__fini_array_start", L.FiniArray.Start},
      {"__fini_array_end", L.FiniArray.end()}};
  for (auto [Known, Address] : Symbols)
    if (Name == Known)
      return Address;
  return std::nullopt;
}

Error Loader::findExternals() {
  // Each name, and the first object that cannot do without it.
  MapVector<StringRef, StringRef> Wanted;
  for (const ElfObject &Object : Objects)
    for (const ElfObject::Symbol &S : Object.Symbols) {
      if (!S.isUndefined() || S.isLocal() || Defined.find(S.Name) ||
          S.Name == "_GLOBAL_OFFSET_TABLE_" || S.Name == "_TLS_MODULE_BASE_")
        continue;
      if (std::optional<uint64_t> Address = linkerSymbol(S.Name))
        Externals[S.Name] = *Address;
      else if (StringRef &User = Wanted[S.Name]; User.empty() && S.isStrong())
        User = Object.name();
    }

  constexpr unsigned MaxListed = 10;
  unsigned Missing = 0;
  std::string Message;
  std::vector<uint64_t> Addresses =
      Loaded.Process->lookup(to_vector(make_first_range(Wanted)));
  for (auto [Entry, Address] : zip(Wanted, Addresses))
    if (Address) {
      Externals[Entry.first] = Address;
    } else if (!Entry.second.empty() && Loaded.Source.AllowsUndefined) {
      Externals[Entry.first] = L.Whole.Start;
      Loaded.Undefined.insert(Entry.first);
    } else if (!Entry.second.empty() && ++Missing <= MaxListed) {
      Message += "undefined symbol '" + demangle(Entry.first) + "', used in " +
                 Entry.second.str() + "\n";
    }
  if (Error E = Loaded.Process->check())
    return E;
  if (!Missing)
    return Error::success();
  if (Missing > MaxListed)
    Message += "and " + std::to_string(Missing - MaxListed) + " more\n";
  if (!Loaded.Source.Advice.empty())
    return createStringError(Message + "note: " + Loaded.Source.Advice);
  return createStringError(Message +
                           "note: add the source file, object or library (-l, "
                           "-L) with the definition; a C function needs "
                           "extern \"C\" in C++");
}

Error Loader::relaxThreadLocals() {
  uint64_t ThreadPointer = Loaded.Process->Greeting.ThreadPointer;
  uint64_t Block = L.ThreadLocals.Size
                       ? Loaded.Process->lookup({ThreadLocalAnchor}).front()
                       : 0;
  for (unsigned I = 0; I < Objects.size(); ++I) {
    auto OffsetOf = [&](const ElfObject::Symbol &S) -> std::optional<int64_t> {
      std::optional<Definition> Own = Defined.resolve(I, S);
      uint64_t Address = Own ? Block + addressOf(*Own) - L.ThreadLocals.Start
                             : Externals.lookup(S.Name);
      // As lld has it, a weak one that nothing defines is at the thread
      // pointer.
      if (!Own && !Address && !S.isStrong())
        return 0;
      if (Own ? !Block : !Address)
        return std::nullopt;
      // What is left of a repeated COMDAT group never runs.
      return Own && !addressOf(*Own) ? 0 : Address - ThreadPointer;
    };
    if (Error E = targetFamily().relaxThreadLocals(Objects[I], OffsetOf))
      return E;
  }
  return Error::success();
}

void Loader::listFunctions() {
  Loaded.ByName.resize(Objects.size());
  for (unsigned I = 0; I < Objects.size(); ++I)
    for (const ElfObject::Symbol &S : Objects[I].Symbols) {
      uint64_t Address = addressOf({I, &S});
      if (!Address || S.Entry->getType() != ELF::STT_FUNC)
        continue;
      Loaded.ByName[I][S.Name] = Loaded.Functions.size();
      Loaded.Functions.push_back(
          {{Address, S.Entry->st_size}, S.Name.str(), I, S.SectionIndex});
    }
}

void Loader::listVariables() {
  Loaded.Variables.resize(Objects.size());
  for (unsigned I = 0; I < Objects.size(); ++I)
    for (const ElfObject::Symbol &S : Objects[I].Symbols)
      if (std::optional<Definition> Own = Defined.resolve(I, S))
        Loaded.Variables[I][S.Name] =
            addressOf(*Own) -
            (S.Entry->getType() == ELF::STT_TLS ? L.ThreadLocals.Start : 0);
}

Range Loader::storeExports() {
  std::vector<std::pair<StringRef, uint64_t>> Visible;
  for (const auto &[Name, D] : Defined.all())
    if ((D.Symbol->Entry->st_other & 3) == ELF::STV_DEFAULT && addressOf(D) &&
        D.Symbol->Entry->getType() != ELF::STT_GNU_IFUNC)
      Visible.emplace_back(Name, addressOf(D));
  sort(Visible);

  std::string Names;
  for (StringRef Name : make_first_range(Visible))
    Names.append(Name).push_back('\0');
  uint64_t NameAt = Loaded.Process->store(Names).Start;
  std::vector<Export> Exports;
  for (auto [Name, Address] : Visible) {
    Exports.push_back({reinterpret_cast<const char *>(NameAt), Address});
    NameAt += Name.size() + 1;
  }
  return Loaded.Process->store(Exports);
}

/// With addresses in their section headers, objects are what debuggers want.
Range Loader::storeDebugObjects() {
  std::vector<Range> Stored;
  Stored.reserve(Objects.size());
  for (ElfObject &Object : Objects) {
    // LLVM would trust GCC's index of addresses without relocating it.
    for (ElfObject::Section &Each : Object.Sections)
      if (Each.Name == ".debug_aranges")
        Each.Header->sh_size = 0;
    StringRef Bytes = Loaded.Placed.emplace_back(Object.buffer().getBuffer());
    Stored.push_back(
        {Loaded.Process->request(Operation::Share, {}, Bytes), Bytes.size()});
  }
  return Loaded.Process->store(Stored);
}

Error Loader::load(const ExecutorOptions &Options) {
  Expected<Placement> Where = choosePlacement(Objects, Loaded.Source);
  if (!Where)
    return Where.takeError();
  if (Error E = layOut(Objects, Options.CodeShift, Options.Scatter).moveInto(L))
    return E;
  std::string Library = makeStandInLibrary(L, Objects, Loaded.Source.Exports);
  if (Error E = ExecutorProcess::start(Loaded.Source, Options, Library)
                    .moveInto(Loaded.Process))
    return E;

  ExecutorProcess &Process = *Loaded.Process;
  if (Options.Substituted != Substitution::None)
    Process.request(Operation::Substitute,
                    {static_cast<uint64_t>(Options.Substituted)});
  L.moveTo(Process.request(Operation::Reserve, {L.Whole.Size, L.Alignment,
                                                static_cast<uint64_t>(*Where)}),
           Objects);
  if (Error E = findExternals())
    return E;
  listFunctions();
  if (Options.Substituted == Substitution::Recording)
    listVariables();
  Startup Start{.Code = L.Code,
                .InitArray = L.InitArray,
                .FiniArray = L.FiniArray,
                .ThreadLocals = L.ThreadLocalValues,
                .Exports = storeExports(),
                .DebugObjects = storeDebugObjects(),
                .Variables = {L.Data.Start, L.Whole.end() - L.Data.Start},
                .ThreadLocalSize = L.ThreadLocals.Size,
                .Spare = {L.SpareData,
                          {L.SpareZeros.Start,
                           L.HasCommonSymbols ? 0 : L.SpareZeros.Size}}};
  Loaded.DataBytes = L.Constants.Size + L.Data.Size - L.SpareData.Size;

  if (Error E = relaxThreadLocals())
    return E;
  Expected<LinkedImage> Image = link(Objects, L, Externals);
  if (!Image)
    return Image.takeError();
  Start.IndirectFunctions = Process.store(Image->IndirectFunctions);
  Start.UnwindIndex = Image->UnwindIndex;
  Process.request(Operation::Write, {L.Whole.Start},
                  {Image->Bytes.data(), Image->Bytes.size()});
  Process.request(Operation::Protect,
                  {L.Code.Start, L.Code.Size, PROT_READ | PROT_EXEC});
  Process.request(Operation::Protect,
                  {L.Constants.Start, L.Constants.Size, PROT_READ});
  Process.request(Operation::Prepare, {},
                  {reinterpret_cast<const char *>(&Start), sizeof(Start)});
  return Process.check();
}

Executor::Executor(const Program &P, Streams Output)
    : Source(P), Output(Output) {}
Executor::~Executor() = default;

void Executor::beginExit() { Process->beginExit(); }

Expected<std::shared_ptr<Executor>>
Executor::start(const Program &P, const ExecutorOptions &Options) {
  Expected<std::vector<ElfObject>> Objects = copyObjects(P.Objects);
  if (!Objects)
    return Objects.takeError();
  unifyVariables(*Objects, P);
  std::shared_ptr<Executor> Self(new Executor(P, Options.Output));
  if (Error E = Loader(*Self, std::move(*Objects)).load(Options))
    return E;
  return Self;
}

uint64_t Executor::find(unsigned Object, StringRef Name) const {
  auto Found = ByName[Object].find(Name);
  return Found == ByName[Object].end()
             ? 0
             : Functions[Found->second].Addresses.Start;
}

} // namespace jitbench
