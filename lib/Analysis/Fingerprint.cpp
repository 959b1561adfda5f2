#include "Disassembly.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace jitbench {

namespace {
/// Numbers sections in the order in which it meets them, so that references
/// compare equal exactly where the two programs have the same shape.
class Fingerprinter {
public:
  Fingerprinter(const Disassembly &Code, ArrayRef<CodeRef> Roots,
                bool WithStartUp = true);
  bool reaches(unsigned Object, unsigned Section) const {
    return Numbers.contains({Object, Section});
  }

  std::vector<uint64_t> Record;
  SetVector<StringRef> Imports;

private:
  using Place = std::pair<unsigned, unsigned>;

  void add(std::initializer_list<uint64_t> Words) {
    append_range(Record, Words);
  }
  void reach(Place Section) {
    add({Numbers.try_emplace(Section, Numbers.size()).first->second});
  }
  void reachAll(function_ref<bool(const ElfObject::Section &)> Wanted);
  void refer(Definition To);
  void describe(Place Section);

  const Disassembly &Code;
  MapVector<Place, uint64_t> Numbers;
  /// Only the unwind tables lead from a function to its exception table.
  DenseMap<Place, SmallVector<Place, 1>> ExceptionTables;
};
} // namespace

Fingerprinter::Fingerprinter(const Disassembly &Code, ArrayRef<CodeRef> Roots,
                             bool WithStartUp)
    : Code(Code) {
  for (auto [Index, Object] : enumerate(Code.Objects))
    for (const ElfObject::Section &S : Object.Sections) {
      if (S.Name != ".eh_frame")
        continue;
      Place Function;
      for (const ElfObject::Relocation &R : S.Relocations) {
        Place To(Index, Object.target(R).SectionIndex);
        if (Object.Sections[To.second].Name.starts_with(".gcc_except_table"))
          ExceptionTables[Function].push_back(To);
        else
          Function = To;
      }
    }

  reachAll([&](const ElfObject::Section &S) {
    return WithStartUp &&
           is_contained({ELF::SHT_INIT_ARRAY, ELF::SHT_PREINIT_ARRAY},
                        S.Header->sh_type);
  });
  for (const CodeRef &Root : Roots)
    if (std::optional<Definition> Function = Code.find(Root))
      refer(*Function);
  for (size_t I = 0; I < Numbers.size(); ++I)
    describe(Numbers.begin()[I].first);
}

void Fingerprinter::reachAll(
    function_ref<bool(const ElfObject::Section &)> Wanted) {
  for (auto [Index, Object] : enumerate(Code.Objects))
    for (auto [Number, S] : enumerate(Object.Sections))
      if (Wanted(S))
        reach(Place(Index, Number));
}

void Fingerprinter::refer(Definition To) {
  reach({To.Object, To.Symbol->SectionIndex});
  add({To.Symbol->Entry->st_value});
  // Common symbols have no section to tell them apart.
  if (!To.Symbol->SectionIndex)
    add({xxh3_64bits(To.Symbol->Name), To.Symbol->Entry->st_size});
}

void Fingerprinter::describe(Place Section) {
  const ElfObject &Object = Code.Objects[Section.first];
  const ElfObject::Section &S = Object.Sections[Section.second];
  add({S.Header->sh_size, S.Header->sh_addralign,
       S.Header->sh_flags & ~(ELF::SHF_GROUP | ELF::SHF_GNU_RETAIN),
       xxh3_64bits(S.Bytes), S.Relocations.size()});
  for (const ElfObject::Relocation &R : S.Relocations) {
    add({R.r_offset, R.getType(), static_cast<uint64_t>(R.r_addend)});
    StringRef Name = Object.target(R).Name;
    if (std::optional<Definition> Own =
            Code.Defined.resolve(Section.first, Object.target(R)))
      refer(*Own);
    else if (Name.consume_front("__start_"))
      reachAll(
          [&](const ElfObject::Section &Other) { return Other.Name == Name; });
    else
      add({xxh3_64bits(Name)});
    if (!Code.Defined.resolve(Section.first, Object.target(R)))
      Imports.insert(Object.target(R).Name);
  }
  for (Place Table : ExceptionTables.lookup(Section))
    reach(Table);
}

uint64_t MachineCode::fingerprint(ArrayRef<CodeRef> Roots) const {
  std::vector<uint64_t> Record = Fingerprinter(*Code, Roots).Record;
  return xxh3_64bits(ArrayRef(reinterpret_cast<const uint8_t *>(Record.data()),
                              Record.size() * sizeof(uint64_t)));
}

std::vector<StringRef> MachineCode::importsOf(ArrayRef<CodeRef> Roots) const {
  return Fingerprinter(*Code, Roots).Imports.getArrayRef();
}

std::vector<DataRef> MachineCode::variablesOf(ArrayRef<CodeRef> Roots,
                                              bool WithStartUp) const {
  Fingerprinter Reach(*Code, Roots, WithStartUp);
  std::vector<DataRef> Found;
  for (auto [Index, Object] : enumerate(Code->Objects))
    for (const ElfObject::Symbol &S : Object.Symbols) {
      const ElfObject::Section &In = Object.Sections[S.SectionIndex];
      bool ThreadLocal = S.Entry->getType() == ELF::STT_TLS;
      if ((ThreadLocal || S.Entry->getType() == ELF::STT_OBJECT) &&
          S.Entry->st_size && In.has(ELF::SHF_WRITE) &&
          !In.Name.starts_with(".data.rel.ro") &&
          Reach.reaches(Index, S.SectionIndex))
        Found.push_back({static_cast<unsigned>(Index), S.Name, S.Entry->st_size,
                         ThreadLocal});
    }
  return Found;
}

} // namespace jitbench
