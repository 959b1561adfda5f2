// The dynamic symbols of a shared library.

#include "LinkLine.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace llvm::ELF;

namespace jitbench {

StringRef SharedLibrary::nameOf(size_t Index) const {
  size_t Start = Symbols[Index].st_name;
  return Start < Names.size() ? Names.data() + Start : "";
}

unsigned SharedLibrary::versionOf(size_t Index) const {
  return Index < Versions.size() ? Versions[Index].vs_index.value() : 0;
}

/// A hidden version is there for old programs only. New ones get the symbol
/// from an archive, if at all.
bool SharedLibrary::isOffered(size_t Index) const {
  return Symbols[Index].isDefined() && !(versionOf(Index) & VERSYM_HIDDEN);
}

Error SharedLibrary::readHashTable(ArrayRef<char> Bytes) {
  ArrayRef Words(reinterpret_cast<const ELF::Word *>(Bytes.data()),
                 Bytes.size() / sizeof(ELF::Word));
  constexpr size_t HeaderWords = sizeof(ELF::GnuHash) / sizeof(ELF::Word);
  if (Words.size() >= HeaderWords) {
    const auto &Table = *reinterpret_cast<const ELF::GnuHash *>(Words.data());
    size_t HashesAt =
        HeaderWords + 2 * size_t(Table.maskwords) + Table.nbuckets;
    if (Table.symndx <= Symbols.size() && HashesAt <= Words.size()) {
      Buckets = Table.buckets();
      FirstHashed = Table.symndx;
      Hashes =
          Words.drop_front(HashesAt).take_front(Symbols.size() - FirstHashed);
      return Error::success();
    }
  }
  return createStringError("its table of symbol hashes is damaged");
}

Expected<SharedLibrary> SharedLibrary::read(StringRef Bytes) {
  auto File = object::ELF64LEFile::create(Bytes);
  if (!File)
    return File.takeError();
  auto Sections = File->sections();
  if (!Sections)
    return Sections.takeError();
  SharedLibrary Self;
  ArrayRef<char> Table;
  for (const ELF::Shdr &S : *Sections) {
    auto Read = [&]<typename T>(ArrayRef<T> &Into) {
      return File->getSectionContentsAsArray<T>(S).moveInto(Into);
    };
    if (Error E = S.sh_type == SHT_GNU_versym ? Read(Self.Versions)
                  : S.sh_type == SHT_GNU_HASH ? Read(Table)
                  : S.sh_type == SHT_DYNSYM
                      ? joinErrors(Read(Self.Symbols),
                                   File->getStringTableForSymtab(S).moveInto(
                                       Self.Names))
                      : Error::success())
      return E;
  }
  if (Error E = Table.empty() ? Error::success() : Self.readHashTable(Table))
    return E;
  if (Self.Buckets.empty())
    for (size_t Index : seq(Self.Symbols.size()))
      if (Self.isOffered(Index))
        Self.ByName.try_emplace(Self.nameOf(Index), &Self.Symbols[Index]);
  return Self;
}

const SharedLibrary::ELF::Sym *SharedLibrary::find(StringRef Name) const {
  if (Buckets.empty())
    return ByName.lookup(Name);
  uint32_t Hash = object::hashGnu(Name);
  for (size_t Index = Buckets[Hash % Buckets.size()];
       Index >= FirstHashed && Index - FirstHashed < Hashes.size(); ++Index) {
    uint32_t Own = Hashes[Index - FirstHashed];
    if ((Own | 1) == (Hash | 1) && isOffered(Index) && nameOf(Index) == Name)
      return &Symbols[Index];
    if (Own & 1)
      break;
  }
  return nullptr;
}

std::vector<StringRef> SharedLibrary::needs() const {
  std::vector<StringRef> Found;
  for (const auto &[Index, S] : enumerate(Symbols))
    if (S.isUndefined() && S.getBinding() == STB_GLOBAL &&
        versionOf(Index) <= VER_NDX_GLOBAL)
      Found.push_back(nameOf(Index));
  return Found;
}

} // namespace jitbench
