#include "LinkLine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

namespace {
struct Option {
  StringRef Word, Name, Value;
};

class LinkLineReader {
public:
  Expected<LinkInputs> read(ArrayRef<std::string> Arguments);

private:
  Error addLibrary(StringRef Name);
  Error addFile(StringRef Path);
  Error addScript(const MemoryBuffer &Script);
  Error addScriptEntry(StringRef Entry, StringRef ScriptFolder);
  Error apply(const Option &O);

  LinkInputs Inputs;
  std::vector<std::string> Folders;
  StringSet<> Seen;
  struct State {
    bool PreferStatic = false, Whole = false, IfNeeded = false;
  } Now;
  SmallVector<State> Pushed;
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
    if (!Now.PreferStatic)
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
  // An archive may come again, to be taken whole.
  bool Whole = Now.Whole && Path.ends_with(".a");
  if (isStartFile(Path) ||
      !Seen.insert((Whole ? "whole:" : "") + Path.str()).second)
    return Error::success();
  auto File = MemoryBuffer::getFile(Path, false, false);
  if (!File)
    return createFileError(Path, File.getError());

  switch (identify_magic((*File)->getBuffer())) {
  case file_magic::elf_relocatable:
  case file_magic::bitcode:
    Inputs.Files.push_back({LinkInput::Object, std::move(*File)});
    break;
  case file_magic::archive:
    Inputs.Files.push_back(
        {Now.Whole ? LinkInput::WholeArchive : LinkInput::Archive,
         std::move(*File)});
    break;
  case file_magic::elf_shared_object:
    Inputs.Files.push_back(
        {Now.IfNeeded ? LinkInput::SharedIfNeeded : LinkInput::Shared,
         std::move(*File)});
    break;
  case file_magic::unknown:
    return addScript(**File);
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
  if (sys::path::is_absolute(Entry) && !Inputs.Sysroot.empty() &&
      ScriptFolder.starts_with(Inputs.Sysroot))
    return addFile(Inputs.Sysroot + Entry.str());
  if (sys::path::is_absolute(Entry) || sys::fs::exists(Entry))
    return addFile(Entry);
  return addLibrary((":" + Entry).str());
}

/// Reads the kind of script that stands in for a library, as libc.so does.
Error LinkLineReader::addScript(const MemoryBuffer &Script) {
  StringRef Path = Script.getBufferIdentifier();
  std::vector<StringRef> Tokens = scriptTokens(Script.getBuffer());
  SmallVector<StringRef> Commands;
  bool Outer = Now.IfNeeded;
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
      Now.IfNeeded = Outer || Commands.back() == "AS_NEEDED";
      if (Error E = addScriptEntry(Tokens[I], sys::path::parent_path(Path)))
        return E;
    }
  }
  Now.IfNeeded = Outer;
  return Error::success();
}

static bool isAmong(StringRef Name, StringRef Names) {
  return is_contained(split(Names, ' '), Name);
}

/// The options of ld and lld whose value may be the next word.
constexpr StringLiteral Valued =
    "Map audit auxiliary call-graph-ordering-file compress-debug-sections "
    "defsym "
    "depaudit dependency-file dynamic-linker dynamic-list entry error-limit "
    "exclude-libs export-dynamic-symbol export-dynamic-symbol-list filter fini "
    "format hash-style image-base init just-symbols keep-unique library "
    "library-path mllvm oformat orphan-handling output plugin plugin-opt "
    "require-defined retain-symbols-file rpath rpath-link script section-start "
    "soname sort-section symbol-ordering-file sysroot trace-symbol undefined "
    "undefined-glob unresolved-symbols version-script wrap Tbss Tdata Ttext "
    "Ttext-segment";
constexpr StringLiteral ValuedLetters = "AFILORTbefhlmouyz";
/// These would change the program. The rest shape a file, and there is none.
constexpr StringLiteral Refused =
    "F T Tbss Tdata Ttext Ttext-segment allow-multiple-definition audit "
    "auxiliary b "
    "call-graph-ordering-file defsym depaudit e entry f filter fini format "
    "init "
    "just-symbols r relocatable script section-start shared start-lib static "
    "symbol-ordering-file undefined-glob wrap";

/// Takes the first of \p Words, with its value. A file has no name.
static Option takeOption(ArrayRef<std::string> &Words) {
  StringRef Word = Words.consume_front();
  if (!Word.starts_with("-"))
    return {Word, "", Word};
  auto [Name, Value] = Word.ltrim('-').split('=');
  bool HasValue = isAmong(Name, Valued);
  // With one dash, a longer option wins over a letter and its value.
  bool IsLong =
      HasValue || Word.starts_with("--") ||
      (Name.size() > 1 && isAmong(Name, Refused)) ||
      isAmong(Name, "eh-frame-hdr emit-relocs enable-new-dtags end-group "
                    "end-lib export-dynamic fatal-warnings unique");
  if (!IsLong && !Name.empty() && ValuedLetters.contains(Name.front())) {
    Name = Word.substr(1, 1);
    Value = Word.substr(2);
    HasValue = true;
  }
  if (HasValue && Value.empty() && !Word.ends_with("=") && !Words.empty())
    Value = Words.consume_front();
  return {Word, Name.empty() ? Word : Name, Value};
}

Error LinkLineReader::apply(const Option &O) {
  auto Is = [&](StringRef Names) { return isAmong(O.Name, Names); };
  if (O.Name.empty())
    return addFile(O.Value);
  if (Is("l library"))
    return addLibrary(O.Value);
  if (Is(Refused) || (Is("z") && isAmong(O.Value, "execstack muldefs")) ||
      (Is("R") && sys::fs::is_regular_file(O.Value)))
    return createStringError("the linker option " + O.Word +
                             (O.Word == "-z" ? " " + O.Value.str() : "") +
                             " has no meaning in a JIT; leave it out");
  if (Is("Bstatic dn non_shared Bdynamic dy call_shared"))
    Now.PreferStatic = Is("Bstatic dn non_shared");
  else if (Is("whole-archive no-whole-archive"))
    Now.Whole = Is("whole-archive");
  else if (Is("as-needed no-as-needed"))
    Now.IfNeeded = Is("as-needed");
  else if (Is("u undefined require-defined"))
    Inputs.Undefined.push_back(O.Value.str());
  else if (Is("R rpath"))
    Inputs.RunPaths.push_back(O.Value.str());
  else if (Is("push-state"))
    Pushed.push_back(Now);
  else if (Is("pop-state") && Pushed.empty())
    return createStringError("--pop-state has no --push-state before it");
  else if (Is("pop-state"))
    Now = Pushed.pop_back_val();
  return Error::success();
}

Expected<LinkInputs> LinkLineReader::read(ArrayRef<std::string> Arguments) {
  // Every -L applies to every -l, wherever it stands.
  std::vector<Option> All;
  while (!Arguments.empty())
    if (const Option &O = All.emplace_back(takeOption(Arguments));
        isAmong(O.Name, "L library-path"))
      Folders.push_back(O.Value.str());
    else if (O.Name == "sysroot")
      Inputs.Sysroot = O.Value.rtrim('/');
  for (const Option &O : All)
    if (Error E = apply(O))
      return E;
  return std::move(Inputs);
}

Expected<LinkInputs> readLinkLine(ArrayRef<std::string> Arguments) {
  return LinkLineReader().read(Arguments);
}

} // namespace jitbench
