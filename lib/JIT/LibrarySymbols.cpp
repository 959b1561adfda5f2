// Names for addresses in shared libraries.

#include "jitbench/JIT/Executor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>
#include <unwind.h>

using namespace llvm;

namespace jitbench {

/// By their offsets in a library.
using FramesByOffset = std::map<uint64_t, SourceFrame *>;

/// Of several names for one function, the shortest is the usual one.
static void offerName(SourceFrame &Frame, StringRef Name) {
  if (Frame.Function.empty() || Name.size() < Frame.Function.size())
    Frame.Function = Name;
}

static void
nameBySymbols(object::ELFObjectFileBase::elf_symbol_iterator_range Symbols,
              const FramesByOffset &Within) {
  for (const object::ELFSymbolRef &S : Symbols) {
    uint64_t First = expectedToOptional(S.getValue()).value_or(0);
    if (S.getELFType() == ELF::STT_FUNC)
      for (SourceFrame *Frame : make_second_range(
               make_range(Within.lower_bound(First),
                          Within.lower_bound(First + S.getSize()))))
        offerName(
            *Frame,
            expectedToOptional(S.getName()).value_or("").split('@').first);
  }
}

/// Such as memcpy, whose version for this processor is not exported. This
/// process has been given the same one, if it has the library too.
static void nameIndirectFunctions(const object::ELFObjectFileBase &Library,
                                  const std::string &Path,
                                  const FramesByOffset &Within) {
  std::unique_ptr<void, decltype(&dlclose)> Own(
      dlopen(Path.c_str(), RTLD_NOLOAD | RTLD_LAZY), dlclose);
  if (!Own)
    return;
  for (const object::ELFSymbolRef &S : Library.getDynamicSymbolIterators()) {
    std::string Name = expectedToOptional(S.getName()).value_or("").str();
    void *Chosen =
        S.getELFType() == ELF::STT_GNU_IFUNC &&
                !is_contained({"bcmp", "bcopy", "index", "rindex"}, Name)
            ? dlsym(Own.get(), Name.c_str())
            : nullptr;
    if (Dl_info In; Chosen && dladdr(Chosen, &In))
      for (auto [Offset, Frame] : Within)
        if (_Unwind_FindEnclosingFunction(static_cast<char *>(In.dli_fbase) +
                                          Offset + 1) == Chosen)
          offerName(*Frame, Name);
  }
}

static void nameFunctions(const std::string &Path,
                          const FramesByOffset &Within) {
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  const auto *Library =
      File ? dyn_cast<object::ELFObjectFileBase>(File->getBinary()) : nullptr;
  if (!Library)
    return;
  nameBySymbols(Library->getDynamicSymbolIterators(), Within);
  nameBySymbols(Library->symbols(), Within);
  nameIndirectFunctions(*Library, Path, Within);
  // A distribution keeps the other symbols in a file of their own.
  if (std::optional<std::string> Other =
          object::BuildIDFetcher({}).fetch(object::getBuildID(Library)))
    if (auto Debug =
            expectedToOptional(object::ObjectFile::createObjectFile(*Other)))
      if (const auto *Symbols =
              dyn_cast<object::ELFObjectFileBase>(Debug->getBinary()))
        nameBySymbols(Symbols->symbols(), Within);
}

std::vector<SourceFrame> libraryFramesAt(int Pid,
                                         ArrayRef<uint64_t> Addresses) {
  std::vector<SourceFrame> All(Addresses.size());
  auto Maps = MemoryBuffer::getFileAsStream("/proc/" + Twine(Pid) + "/maps");
  StringMap<uint64_t> Bases;
  for (StringRef Line : split(Maps ? (*Maps)->getBuffer() : "", '\n')) {
    // A line is "start-end mode offset device inode path".
    uint64_t Start = 0, End = 0;
    StringRef Path = Line.substr(Line.find_first_of("/["));
    if (Path.empty() || Line.consumeInteger(16, Start) ||
        !Line.consume_front("-") || Line.consumeInteger(16, End))
      continue;
    uint64_t Base = Bases.try_emplace(Path, Start).first->second;
    FramesByOffset Within;
    for (auto [Address, Frame] : zip(Addresses, All))
      if (Address >= Start && Address < End)
        (Within[Address - Base] = &Frame)->File = sys::path::filename(Path);
    if (!Within.empty())
      nameFunctions(Path.str(), Within);
  }
  return All;
}

} // namespace jitbench
