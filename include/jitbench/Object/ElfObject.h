// A relocatable ELF file whose tables have been checked, for direct use.

#ifndef JITBENCH_OBJECT_ELFOBJECT_H
#define JITBENCH_OBJECT_ELFOBJECT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace jitbench {

/// Owns a copy of the file, which edits through its members change.
class ElfObject {
public:
  using Relocation = llvm::ELF::Elf64_Rela;

  struct Section {
    llvm::StringRef Name;
    llvm::ELF::Elf64_Shdr *Header = nullptr;
    /// Empty for zero-filled sections.
    llvm::MutableArrayRef<uint8_t> Bytes;
    /// Those that apply to this section, and the header of their table.
    llvm::MutableArrayRef<Relocation> Relocations;
    llvm::ELF::Elf64_Shdr *RelocationHeader = nullptr;
    /// The signature of its COMDAT group, if any.
    llvm::StringRef Group;

    bool has(uint64_t Flag) const { return Header->sh_flags & Flag; }
  };

  struct Symbol {
    llvm::StringRef Name;
    llvm::ELF::Elf64_Sym *Entry = nullptr;
    /// Zero for undefined, absolute and common symbols.
    unsigned SectionIndex = 0;

    bool isLocal() const { return Entry->getBinding() == llvm::ELF::STB_LOCAL; }
    bool isUndefined() const { return Entry->st_shndx == llvm::ELF::SHN_UNDEF; }
    bool isStrong() const {
      return Entry->getBinding() == llvm::ELF::STB_GLOBAL;
    }
  };

  static llvm::Expected<ElfObject> copyOf(llvm::MemoryBufferRef File);

  llvm::StringRef name() const { return Buffer->getBufferIdentifier(); }
  llvm::MemoryBufferRef buffer() const { return Buffer->getMemBufferRef(); }
  const Symbol &target(const Relocation &R) const {
    return Symbols[R.getSymbol()];
  }

  /// Both are indexed as in the file.
  std::vector<Section> Sections;
  std::vector<Symbol> Symbols;

private:
  llvm::Error index();

  std::unique_ptr<llvm::WritableMemoryBuffer> Buffer;
};

/// The e_machine of files that can run: this machine's, until it is changed.
uint16_t &expectedMachine();

llvm::Expected<std::vector<ElfObject>>
copyObjects(llvm::ArrayRef<llvm::MemoryBufferRef> Files);

/// A symbol of one of several objects.
struct Definition {
  unsigned Object;
  const ElfObject::Symbol *Symbol;
};

/// The global definitions of a program: a strong one, or else the first.
class Definitions {
public:
  explicit Definitions(llvm::ArrayRef<ElfObject> Objects);

  std::optional<Definition> find(llvm::StringRef Name) const;
  /// What \p Symbol means in \p Object; nothing if the program lacks it.
  std::optional<Definition> resolve(unsigned Object,
                                    const ElfObject::Symbol &Symbol) const;
  const llvm::StringMap<Definition> &all() const { return Globals; }

private:
  llvm::StringMap<Definition> Globals;
};

} // namespace jitbench

#endif
