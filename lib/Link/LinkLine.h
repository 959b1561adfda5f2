// What a link line names: objects, archives and shared libraries.

#ifndef JITBENCH_LIB_LINK_LINKLINE_H
#define JITBENCH_LIB_LINK_LINKLINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace jitbench {

struct LinkInput {
  enum { Object, Archive, WholeArchive, Shared, SharedIfNeeded } Kind;
  std::shared_ptr<llvm::MemoryBuffer> File;
};

struct LinkInputs {
  /// Linker scripts are expanded, and each file is listed once.
  std::vector<LinkInput> Files;
  std::vector<std::string> RunPaths;
  /// Its shared libraries only stand for those of the machine.
  std::string Sysroot;
  /// Symbols that count as used.
  std::vector<std::string> Undefined;
};

llvm::Expected<LinkInputs> readLinkLine(llvm::ArrayRef<std::string> Arguments);

/// Reading every name of the system's libraries would take longer than linking
/// a small program, so names are found through a library's own hash table.
class SharedLibrary {
public:
  using ELF = llvm::object::ELF64LE;

  /// \p Bytes have to outlive it.
  static llvm::Expected<SharedLibrary> read(llvm::StringRef Bytes);

  /// The definition that a new program would be bound to, or null.
  const ELF::Sym *find(llvm::StringRef Name) const;
  /// What it cannot do without, and expects of no particular library.
  std::vector<llvm::StringRef> needs() const;

private:
  llvm::Error readHashTable(llvm::ArrayRef<char> Bytes);
  llvm::StringRef nameOf(size_t Index) const;
  unsigned versionOf(size_t Index) const;
  bool isOffered(size_t Index) const;

  llvm::ArrayRef<ELF::Sym> Symbols;
  llvm::ArrayRef<ELF::Versym> Versions;
  llvm::StringRef Names;
  /// A bucket names the first symbol of a run. There is a hash for each symbol
  /// from FirstHashed on, with the lowest bit set where a run ends.
  llvm::ArrayRef<ELF::Word> Buckets, Hashes;
  size_t FirstHashed = 0;
  /// For a library that has only System V's table.
  llvm::DenseMap<llvm::StringRef, const ELF::Sym *> ByName;
};

} // namespace jitbench

#endif
