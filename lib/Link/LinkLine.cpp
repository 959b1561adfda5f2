#include "LinkLine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

namespace {
class LinkLineReader {
public:
  Expected<LinkInputs> read(ArrayRef<std::string> Arguments);

private:
  Error addLibrary(StringRef Name);
  Error addFile(StringRef Path);
  Error addScript(const MemoryBuffer &Script);
  Error addScriptEntry(StringRef Entry, StringRef ScriptFolder);
  Error applyOption(StringRef Option);

  LinkInputs Inputs;
  std::vector<std::string> Folders;
  StringSet<> Seen;
  bool PreferStatic = false, Whole = false, IfNeeded = false;
};
} // namespace

/// The executor has its own start files.
static bool isStartFile(StringRef Path) {
  StringRef Name = sys::path::filename(Path);
  Name.consume_front("clang_rt.");
  return is_contained({"crt1.o", "Scrt1.o", "crti.o", "crtn.o"}, Name) ||
         Name.starts_with("crtbegin") || Name.starts_with("crtend");
}

Error LinkLineReader::addLibrary(StringRef Name) {
  SmallVector<std::string, 2> FileNames;
  if (Name.starts_with(":")) {
    FileNames.push_back(Name.drop_front().str());
  } else {
    if (!PreferStatic)
      FileNames.push_back(("lib" + Name + ".so").str());
    FileNames.push_back(("lib" + Name + ".a").str());
  }
  for (const std::string &Folder : Folders)
    for (const std::string &FileName : FileNames)
      if (std::string Path = Folder + "/" + FileName; sys::fs::exists(Path))
        return addFile(Path);
  return createStringError("cannot find the library -l" + Name +
                           "; install it, or add its folder with -L");
}

Error LinkLineReader::addFile(StringRef Path) {
  if (isStartFile(Path) || !Seen.insert(Path).second)
    return Error::success();
  auto File = MemoryBuffer::getFile(Path, false, false);
  if (!File)
    return createFileError(Path, File.getError());

  switch (identify_magic((*File)->getBuffer())) {
  case file_magic::elf_relocatable:
    Inputs.Files.push_back({LinkInput::Object, std::move(*File)});
    break;
  case file_magic::archive:
    Inputs.Files.push_back(
        {Whole ? LinkInput::WholeArchive : LinkInput::Archive,
         std::move(*File)});
    break;
  case file_magic::elf_shared_object:
    Inputs.Files.push_back(
        {IfNeeded ? LinkInput::SharedIfNeeded : LinkInput::Shared,
         std::move(*File)});
    break;
  case file_magic::unknown:
    return addScript(**File);
  case file_magic::bitcode:
    return createStringError(Path +
                             " holds bitcode for link-time optimization; "
                             "build it without -flto, or name it .bc");
  default:
    return createStringError(Path + " is not an object file or a library");
  }
  return Error::success();
}

static std::vector<StringRef> scriptTokens(StringRef Text) {
  std::vector<StringRef> Tokens;
  while (!(Text = Text.ltrim(" \t\r\n,;")).empty()) {
    if (Text.consume_front("/*")) {
      Text = Text.split("*/").second;
    } else if (Text.consume_front("\"")) {
      std::tie(Tokens.emplace_back(), Text) = Text.split('"');
    } else {
      size_t Size = std::max<size_t>(Text.find_first_of(" \t\r\n,;()"), 1);
      Tokens.push_back(Text.take_front(Size));
      Text = Text.substr(Size);
    }
  }
  return Tokens;
}

Error LinkLineReader::addScriptEntry(StringRef Entry, StringRef ScriptFolder) {
  if (Entry.consume_front("-l"))
    return addLibrary(Entry);
  std::string Beside = (ScriptFolder + "/" + Entry).str();
  if (!sys::path::is_absolute(Entry) && sys::fs::exists(Beside))
    return addFile(Beside);
  if (sys::path::is_absolute(Entry) || sys::fs::exists(Entry))
    return addFile(Entry);
  return addLibrary((":" + Entry).str());
}

/// Reads the kind of script that stands in for a library, as libc.so does.
Error LinkLineReader::addScript(const MemoryBuffer &Script) {
  StringRef Path = Script.getBufferIdentifier();
  std::vector<StringRef> Tokens = scriptTokens(Script.getBuffer());
  SmallVector<StringRef> Commands;
  bool Outer = IfNeeded;
  for (size_t I = 0; I < Tokens.size(); ++I) {
    if (I + 1 < Tokens.size() && Tokens[I + 1] == "(" &&
        is_contained({"GROUP", "INPUT", "AS_NEEDED", "SEARCH_DIR",
                      "OUTPUT_FORMAT", "OUTPUT_ARCH"},
                     Tokens[I])) {
      Commands.push_back(Tokens[I++]);
    } else if (Commands.empty()) {
      return createStringError(Path +
                               " is not an object file, a library, or a "
                               "linker script that only lists libraries");
    } else if (Tokens[I] == ")") {
      Commands.pop_back();
    } else if (Commands.back() == "SEARCH_DIR") {
      Folders.push_back(Tokens[I].str());
    } else if (!Commands.back().starts_with("OUTPUT")) {
      IfNeeded = Outer || Commands.back() == "AS_NEEDED";
      if (Error E = addScriptEntry(Tokens[I], sys::path::parent_path(Path)))
        return E;
    }
  }
  IfNeeded = Outer;
  return Error::success();
}

Error LinkLineReader::applyOption(StringRef Option) {
  StringRef Name = Option.ltrim('-').split('=').first;
  if (Name == "Bstatic" || Name == "Bdynamic")
    PreferStatic = Name == "Bstatic";
  else if (Name == "whole-archive" || Name == "no-whole-archive")
    Whole = Name == "whole-archive";
  else if (Name == "as-needed" || Name == "no-as-needed")
    IfNeeded = Name == "as-needed";
  else if (is_contained({"static", "shared", "wrap", "defsym", "script"},
                        Name) ||
           Option.starts_with("-T"))
    return createStringError("the linker option " + Option +
                             " has no meaning in a JIT; leave it out");
  // The rest shape an executable file, and there is none.
  return Error::success();
}

Expected<LinkInputs> LinkLineReader::read(ArrayRef<std::string> Arguments) {
  // Every -L applies to every -l, wherever it stands.
  std::vector<std::string> Rest;
  for (size_t I = 0; I < Arguments.size(); ++I) {
    StringRef Argument = Arguments[I];
    auto Value = [&](StringRef Joined) {
      return Joined.empty() && I + 1 < Arguments.size() ? Arguments[++I]
                                                        : Joined.str();
    };
    if (Argument.starts_with("--rpath"))
      Argument = Argument.drop_front();
    if (Argument.consume_front("-L"))
      Folders.push_back(Value(Argument));
    else if (Argument.consume_front("-l"))
      Rest.push_back("-l" + Value(Argument));
    else if (Argument.split('=').first == "-rpath")
      Inputs.RunPaths.push_back(Value(Argument.split('=').second));
    else if (is_contained({"-o", "-m", "-z", "-u", "-e", "-dynamic-linker",
                           "-plugin", "-rpath-link", "-soname", "-Map"},
                          Argument))
      ++I;
    else
      Rest.push_back(Argument.str());
  }
  for (StringRef Argument : Rest)
    if (Error E = Argument.starts_with("-l")
                      ? addLibrary(Argument.drop_front(2))
                  : Argument.starts_with("-") ? applyOption(Argument)
                                              : addFile(Argument))
      return E;
  return std::move(Inputs);
}

Expected<LinkInputs> readLinkLine(ArrayRef<std::string> Arguments) {
  return LinkLineReader().read(Arguments);
}

} // namespace jitbench
