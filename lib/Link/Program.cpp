#include "jitbench/Link/Program.h"
#include "LinkLine.h"
#include "jitbench/Link/Symbols.h"
#include "jitbench/Object/ElfObject.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

namespace {
/// The first library on the link line that defines a symbol.
struct Provider {
  size_t Input;
  std::optional<object::Archive::Symbol> Member;
  bool IsVariable = false;
};

class Resolver {
public:
  explicit Resolver(LinkInputs Inputs) : Inputs(std::move(Inputs)) {}
  Expected<Program> resolve(ArrayRef<MemoryBufferRef> Objects);

private:
  Error addObject(MemoryBufferRef File);
  Error addMember(const object::Archive::Child &Member);
  Error addWholeArchive(const MemoryBuffer &File);
  Expected<object::Archive &> openArchive(const MemoryBuffer &File);
  Error indexShared(size_t Input);
  Error indexArchive(size_t Input);
  std::optional<Provider> providerOf(StringRef Name) const;
  Error resolveUndefined();
  void listSharedLibraries();
  void listSharedSymbols();
  void listUndefined();
  bool isUsers(size_t Input) const {
    return !isSystemFile(Inputs.Files[Input].File->getBufferIdentifier());
  }

  LinkInputs Inputs;
  Program Result;
  std::vector<std::unique_ptr<object::Archive>> Archives;
  DenseMap<StringRef, Provider> Members;
  /// Each with its place among the inputs.
  std::vector<std::pair<size_t, SharedLibrary>> Libraries;
  StringSet<> Defined, InlineVariables, NeededByLibraries;
  /// Names, and whether the reference is strong enough to load a member.
  std::vector<std::pair<std::string, bool>> Undefined;
  DenseSet<const char *> LoadedMembers;
  DenseSet<size_t> Needed;
};
} // namespace

Error Resolver::addObject(MemoryBufferRef File) {
  Expected<std::vector<GlobalSymbol>> Symbols = symbolsOf(File);
  if (!Symbols)
    return Symbols.takeError();
  for (const GlobalSymbol &S : *Symbols) {
    if (S.IsDefined)
      Defined.insert(S.Name);
    else
      Undefined.emplace_back(S.Name, S.IsStrong);
    if (S.IsSharable)
      InlineVariables.insert(S.Name);
  }
  Result.Objects.push_back(File);
  return Error::success();
}

Error Resolver::addMember(const object::Archive::Child &Member) {
  Expected<MemoryBufferRef> File = Member.getMemoryBufferRef();
  if (!File)
    return File.takeError();
  if (!LoadedMembers
           .insert(Member.getParent()->getData().data() +
                   Member.getChildOffset())
           .second)
    return Error::success();
  Result.Storage.push_back(MemoryBuffer::getMemBufferCopy(
      File->getBuffer(), Member.getParent()->getFileName() + "(" +
                             File->getBufferIdentifier() + ")"));
  return addObject(*Result.Storage.back());
}

Expected<object::Archive &> Resolver::openArchive(const MemoryBuffer &File) {
  if (Error E = object::Archive::create(File).moveInto(Archives.emplace_back()))
    return createFileError(File.getBufferIdentifier(), std::move(E));
  return *Archives.back();
}

Error Resolver::addWholeArchive(const MemoryBuffer &File) {
  Expected<object::Archive &> Archive = openArchive(File);
  if (!Archive)
    return Archive.takeError();
  Error Reading = Error::success();
  for (const object::Archive::Child &Member : Archive->children(Reading))
    if (Error E = addMember(Member))
      return joinErrors(std::move(E), std::move(Reading));
  return Reading;
}

Error Resolver::indexArchive(size_t Input) {
  Expected<object::Archive &> Archive = openArchive(*Inputs.Files[Input].File);
  if (!Archive)
    return Archive.takeError();
  if (!Archive->hasSymbolTable() && !Archive->isEmpty())
    return createStringError("the archive has no index; run ranlib on it");
  for (const object::Archive::Symbol &S : Archive->symbols())
    Members.try_emplace(S.getName(), Provider{Input, S});
  return Error::success();
}

Error Resolver::indexShared(size_t Input) {
  Expected<SharedLibrary> Library =
      SharedLibrary::read(Inputs.Files[Input].File->getBuffer());
  if (!Library)
    return Library.takeError();
  if (isUsers(Input))
    for (StringRef Name : Library->needs())
      if (NeededByLibraries.insert(Name).second)
        Undefined.emplace_back(Name, true);
  Libraries.emplace_back(Input, std::move(*Library));
  return Error::success();
}

std::optional<Provider> Resolver::providerOf(StringRef Name) const {
  auto Member = Members.find(Name);
  bool InArchive = Member != Members.end();
  for (const auto &[Input, Library] : Libraries) {
    if (InArchive && Member->second.Input < Input)
      break;
    if (const auto *S = Library.find(Name))
      return Provider{Input, std::nullopt, S->getType() == ELF::STT_OBJECT};
  }
  return InArchive ? std::optional(Member->second) : std::nullopt;
}

Error Resolver::resolveUndefined() {
  for (auto [Index, Input] : enumerate(Inputs.Files)) {
    if (Input.Kind == LinkInput::Object ||
        Input.Kind == LinkInput::WholeArchive)
      continue;
    if (Error E = Input.Kind == LinkInput::Archive ? indexArchive(Index)
                                                   : indexShared(Index))
      return createFileError(Input.File->getBufferIdentifier(), std::move(E));
  }

  // Loading a member adds to the list.
  for (size_t I = 0; I < Undefined.size(); ++I) {
    auto [Name, Strong] = Undefined[I];
    std::optional<Provider> From = providerOf(Name);
    if (Defined.contains(Name) || !From)
      continue;
    Needed.insert(From->Input);
    if (From->IsVariable)
      Result.LibraryVariables.insert(Name);
    if (!From->Member || !Strong)
      continue;
    Expected<object::Archive::Child> Member = From->Member->getMember();
    if (!Member)
      return Member.takeError();
    if (Error E = addMember(*Member))
      return E;
  }
  return Error::success();
}

void Resolver::listSharedSymbols() {
  auto LibraryOf = [&](StringRef Name) {
    std::optional<Provider> From = providerOf(Name);
    return From && !From->Member ? std::optional(From->Input) : std::nullopt;
  };
  for (StringRef Name : Defined.keys()) {
    std::optional<size_t> Library = LibraryOf(Name);
    if (Library && InlineVariables.contains(Name)) {
      Needed.insert(*Library);
      Result.SharedVariables.insert(Name);
      Result.LibraryVariables.insert(Name);
    } else if (Library || NeededByLibraries.contains(Name)) {
      Result.Replacements.emplace_back(Name);
      if (!Library)
        Result.Exports.emplace_back(Name);
    }
  }
  sort(Result.Replacements);
  Result.HasOwnAllocator =
      Defined.contains("malloc") ||
      (LibraryOf("malloc") && LibraryOf("malloc") == LibraryOf("_Znwm"));
}

void Resolver::listUndefined() {
  StringSet<> Seen;
  for (const auto &[Name, Strong] : Undefined) {
    if (!Strong || Defined.contains(Name) || !Seen.insert(Name).second)
      continue;
    if (std::optional<Provider> From = providerOf(Name); !From)
      Result.Unresolved.push_back(Name);
    else if (!isUsers(From->Input))
      Result.FromSystem.push_back(Name);
  }
}

/// These work only with the libc that they came with, which is the machine's.
static bool isPartOfGlibc(StringRef Name) {
  return is_contained(
      {"libanl", "libdl", "libm", "libmvec", "libpthread", "libresolv", "librt",
       "libutil"},
      Name.take_until([](char C) { return C == '.' || C == '-'; }));
}

void Resolver::listSharedLibraries() {
  Result.LibraryFolders = Inputs.RunPaths;
  for (auto [Index, Input] : enumerate(Inputs.Files)) {
    if (Input.Kind != LinkInput::Shared &&
        (Input.Kind != LinkInput::SharedIfNeeded || !Needed.contains(Index)))
      continue;
    SmallString<128> Path(Input.File->getBufferIdentifier());
    StringRef Name = sys::path::filename(Path);
    // The executor has these. Loaded early, libc would hide a library's malloc.
    if (Name.starts_with("libc.so") || Name.starts_with("ld-linux"))
      continue;
    // Loading these takes longer than linking a small program.
    if (Undefined.empty() &&
        is_contained({"libstdc++", "libm", "libgcc_s"}, Name.split('.').first))
      continue;
    Result.HasUserLibraries |= isUsers(Index);
    if (!Inputs.Sysroot.empty() && Path.starts_with(Inputs.Sysroot) &&
        isPartOfGlibc(Name))
      Result.SharedLibraries.emplace_back(sys::path::filename(
          Name.ends_with(".so") ? realPath(Path) : Path.str().str()));
    else if (!sys::fs::make_absolute(Path))
      Result.SharedLibraries.emplace_back(Path);
  }
}

Expected<Program> Resolver::resolve(ArrayRef<MemoryBufferRef> Objects) {
  for (MemoryBufferRef File : Objects)
    if (Error E = addObject(File))
      return E;
  for (const LinkInput &Input : Inputs.Files) {
    if (Input.Kind == LinkInput::Object)
      Result.Storage.push_back(Input.File);
    if (Error E = Input.Kind == LinkInput::Object ? addObject(*Input.File)
                  : Input.Kind == LinkInput::WholeArchive
                      ? addWholeArchive(*Input.File)
                      : Error::success())
      return E;
  }
  for (const std::string &Name : Inputs.Undefined)
    Undefined.emplace_back(Name, true);
  if (!Undefined.empty() || any_of(seq(Inputs.Files.size()), [&](size_t Input) {
        return isUsers(Input);
      }))
    if (Error E = resolveUndefined())
      return E;
  listSharedSymbols();
  listSharedLibraries();
  listUndefined();
  for (auto [Index, Input] : enumerate(Inputs.Files))
    if (isUsers(Index) &&
        (Needed.contains(Index) || (Input.Kind != LinkInput::Archive &&
                                    Input.Kind != LinkInput::SharedIfNeeded)))
      Result.UserFiles.emplace_back(Input.File->getBufferIdentifier());
  return std::move(Result);
}

Expected<Program> resolveProgram(ArrayRef<MemoryBufferRef> Objects,
                                 ArrayRef<std::string> LinkLine,
                                 bool HasObjects) {
  Expected<LinkInputs> Inputs = readLinkLine(LinkLine);
  if (!Inputs)
    return Inputs.takeError();
  erase_if(Inputs->Files, [&](const LinkInput &Input) {
    return HasObjects && (Input.Kind == LinkInput::Object ||
                          Input.Kind == LinkInput::WholeArchive);
  });
  return Resolver(std::move(*Inputs)).resolve(Objects);
}

void unifyVariables(MutableArrayRef<ElfObject> Objects, const Program &P) {
  StringMap<SmallVector<ELF::Elf64_Sym *, 2>> Common;
  for (ElfObject &Object : Objects)
    for (ElfObject::Symbol &S : Object.Symbols)
      if (S.Entry->st_shndx == ELF::SHN_COMMON) {
        Common[S.Name].push_back(S.Entry);
      } else if (!S.isLocal() && P.SharedVariables.contains(S.Name)) {
        S.Entry->setBinding(ELF::STB_GLOBAL);
        S.Entry->st_value = S.Entry->st_size = S.Entry->st_shndx =
            S.SectionIndex = 0;
      }
  // A common symbol's value is its alignment.
  for (const auto &Namesakes : Common)
    for (auto Member : {&ELF::Elf64_Sym::st_size, &ELF::Elf64_Sym::st_value}) {
      uint64_t Most = std::ranges::max(Namesakes.second, {}, Member)->*Member;
      for (ELF::Elf64_Sym *Entry : Namesakes.second)
        Entry->*Member = Most;
    }
}

} // namespace jitbench
