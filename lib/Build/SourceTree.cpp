#include "jitbench/Build/SourceTree.h"
#include "Git.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

using sys::path::filename;
using sys::path::parent_path;

Expected<std::shared_ptr<SourceTree>>
SourceTree::around(StringRef Other, StringRef Source, StringRef ProjectFolder) {
  auto Copy = std::make_shared<SourceTree>();
  std::string Own = realPath(Source), Theirs = realPath(Other);
  Copy->Name = Other;
  Copy->IsWhole = sys::fs::is_directory(Other);
  StringRef Top = parent_path(Own),
            Folder = Copy->IsWhole ? StringRef(Theirs) : parent_path(Theirs);
  // A file of another name says nothing about its neighbours.
  if (!Copy->IsWhole && filename(Own) != filename(Theirs))
    Folder = Top;
  // The longest ending that the two paths have in common marks the trees'
  // roots.
  while (!Copy->IsWhole && Top != Folder && filename(Top) == filename(Folder)) {
    Top = parent_path(Top);
    Folder = parent_path(Folder);
  }
  if (Copy->IsWhole) {
    StringRef Above = std::exchange(Top, "");
    for (; !Above.empty(); Above = parent_path(Above))
      if (Above != Folder &&
          sys::fs::exists(Folder + "/" + Own.substr(Above.size())))
        Top = Above;
    // A project's snippet may be newer than the other copy.
    if (Top.empty() && !ProjectFolder.empty())
      for (Above = parent_path(Own); !Above.empty() && Top.empty();
           Above = parent_path(Above))
        if (isWithin(ProjectFolder, Above))
          Top = Above;
    if (Top.empty())
      return createStringError("nothing to compare: " + Other +
                               " has no copy of " + Source);
  }
  Copy->Top = Top;
  Copy->Folder = Folder;
  if (Copy->IsWhole)
    Copy->compareFolders();
  return Copy;
}

void SourceTree::compareFolders() {
  Flags Own = listOwnFiles(Top), Theirs = listOwnFiles(Folder);
  erase_if(Own,
           [&](StringRef Name) { return !relative(Top + "/" + Name.str()); });
  std::ranges::set_union(Own, Theirs, std::back_inserter(Changed));
  erase_if(Changed, [&](const std::string &Name) {
    return binary_search(Own, Name) && binary_search(Theirs, Name) &&
           !hasOther(Top + "/" + Name);
  });
}

std::optional<std::string> SourceTree::relative(StringRef Path) const {
  std::string Real = realPath(Path);
  // One tree may lie within the other.
  if (!isWithin(Real, Top) ||
      (isWithin(Real, Folder) && Folder.size() >= Top.size()))
    return std::nullopt;
  return StringRef(Real).substr(Top.size()).ltrim('/').str();
}

std::string SourceTree::map(StringRef Path) const {
  std::optional<std::string> Own = relative(Path);
  if (!Own)
    return Path.str();
  // A folder that only git's ignored files are in stays, as a build folder
  // does.
  for (const std::string &Old : {*Own, Renamed.lookup(*Own)}) {
    std::error_code Problem;
    std::string Whole = Folder + "/" + Old;
    if ((!Old.empty() || Own->empty()) &&
        (sys::fs::is_regular_file(Whole) ||
         sys::fs::directory_iterator(Whole, Problem) !=
             sys::fs::directory_iterator()))
      return Whole;
  }
  return Path.str();
}

std::string SourceTree::place(StringRef Path) const {
  std::optional<std::string> Own = relative(Path);
  std::string Mapped = map(Path);
  return Own && Mapped == Path ? Folder + "/" + *Own : Mapped;
}

std::string SourceTree::describe(StringRef Path) const {
  if (!Path.consume_front(Folder + "/"))
    return Path.str();
  return (IsRevision ? Name + ":"
          : IsWhole  ? StringRef(Name).rtrim('/').str() + "/"
                     : Folder + "/") +
         Path.str();
}

bool SourceTree::hasOther(StringRef Path) const {
  auto Old = MemoryBuffer::getFile(map(Path)),
       New = MemoryBuffer::getFile(Path);
  return Old && New && (*Old)->getBuffer() != (*New)->getBuffer();
}

static bool hasExtension(StringRef Path, StringRef Extensions) {
  return is_contained(split(Extensions, ' '),
                      sys::path::extension(Path).lower());
}

static bool isSource(StringRef Path) {
  return Path.size() < PATH_MAX &&
         hasExtension(Path, ".c .cc .cpp .cxx .c++ .s .ll");
}

bool isHeader(StringRef Path) {
  return hasExtension(Path, ".h .hh .hpp .hxx .h++ .inc .inl .ipp .tcc .def");
}

bool describesBuild(StringRef Path) {
  return hasExtension(Path, ".cmake .in .cmakein .mk .am .ac .bzl") ||
         is_contained({"CMakeLists.txt", "CMakePresets.json", "meson.build",
                       "meson_options.txt", "meson.options", "Makefile",
                       "makefile", "GNUmakefile", "configure", "BUILD",
                       "BUILD.bazel"},
                      filename(Path));
}

bool isCode(StringRef Path) {
  return isSource(Path) || isHeader(Path) || describesBuild(Path);
}

/// A binary names its sources among its symbols, unless it has been stripped.
std::string SourceTree::findChangedInput(StringRef Binary,
                                         ArrayRef<std::string> Compiled) const {
  auto File = MemoryBuffer::getFile(Binary);
  StringSet<> Named;
  for (StringRef Text : split(File ? (*File)->getBuffer() : "", '\0'))
    if (isSource(Text))
      Named.insert(filename(Text));
  auto IsNamed = [&](StringRef Path) { return Named.contains(filename(Path)); };
  bool NamesOurs = any_of(Tracked, IsNamed) || any_of(Changed, IsNamed);
  if (!NamesOurs && !relative(Binary))
    return "";
  for (const std::string &Path : Changed)
    if (isHeader(Path) ||
        (NamesOurs
             ? IsNamed(Path)
             : isSource(Path) && !is_contained(Compiled, Top + "/" + Path)))
      return Path;
  return "";
}

std::string SourceTree::findEvidence(StringRef Path, bool IsBinary,
                                     ArrayRef<std::string> Compiled) const {
  if (hasOther(Path))
    return "has another version of it";
  std::optional<std::string> Own = relative(Path);
  if (Own && IsWhole && map(Path) == Path)
    return "has no such file";
  for (const std::string &Change : Changed) {
    if (Own && isWithin(*Own, Change))
      return *Own == Change ? "has no such file"
                            : "has another version of " + Change;
    if (Own && filename(Change) == filename(Path) &&
        !sys::fs::exists(Top + "/" + Change))
      return "has " + Change + " instead";
  }
  std::string Input = IsBinary && IsRevision && !Changed.empty()
                          ? findChangedInput(Path, Compiled)
                          : "";
  return Input.empty()
             ? ""
             : "has another " + Input + ", which it may be built from";
}

} // namespace jitbench
