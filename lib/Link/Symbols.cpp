#include "jitbench/Link/Symbols.h"
#include "jitbench/Object/ElfObject.h"
#include "jitbench/Target/Processor.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/IRObjectFile.h"
#include "llvm/Object/IRSymtab.h"

using namespace llvm;

namespace jitbench {

bool isBitcode(MemoryBufferRef File) {
  return identify_magic(File.getBuffer()) == file_magic::bitcode;
}

static Expected<std::vector<GlobalSymbol>>
symbolsOfBitcode(MemoryBufferRef File) {
  // Another release's table is made anew, which may mean parsing assembly.
  initializeTargets();
  Expected<object::IRSymtabFile> Table = object::readIRSymtab(File);
  if (!Table)
    return createFileError(File.getBufferIdentifier(), Table.takeError());
  std::vector<GlobalSymbol> All;
  for (const irsymtab::Symbol &S : Table->TheReader.symbols())
    if (S.isGlobal() && !S.isFormatSpecific())
      All.push_back({S.getName().str(), !S.isUndefined(), !S.isWeak()});
  return All;
}

Expected<std::vector<GlobalSymbol>> symbolsOf(MemoryBufferRef File) {
  if (isBitcode(File))
    return symbolsOfBitcode(File);
  Expected<ElfObject> Object = ElfObject::copyOf(File);
  if (!Object)
    return Object.takeError();
  std::vector<GlobalSymbol> All;
  for (const ElfObject::Symbol &S : Object->Symbols) {
    if (S.Name == "__gnu_lto_slim")
      return createStringError(
          File.getBufferIdentifier() +
          " holds GCC's code for link-time optimization; build it with Clang, "
          "without -flto, or with -ffat-lto-objects");
    const ElfObject::Section &Home = Object->Sections[S.SectionIndex];
    if (!S.isLocal())
      All.push_back({S.Name.str(), !S.isUndefined(), S.isStrong(),
                     !Home.Group.empty() && Home.has(ELF::SHF_WRITE) &&
                         !Home.Name.starts_with(".data.rel.ro") &&
                         (S.Entry->st_other & 3) == ELF::STV_DEFAULT});
  }
  return All;
}

} // namespace jitbench
