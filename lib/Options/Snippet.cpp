#include "jitbench/Options/Snippet.h"
#include "Parsing.h"
#include "jitbench/Frontend/OneLiner.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

std::optional<Language> languageOf(StringRef Path) {
  return StringSwitch<std::optional<Language>>(sys::path::extension(Path))
      .Cases({".cpp", ".cc", ".cxx", ".c++", ".C", ".CPP"}, Language::Cxx)
      .Case(".c", Language::C)
      .Cases({".ll", ".bc"}, Language::IR)
      .Cases({".s", ".S"}, Language::Assembly)
      .Default(std::nullopt);
}

bool isResultsFile(StringRef Path) {
  return Path.ends_with_insensitive(".json");
}

bool isBinary(StringRef Path) {
  return is_contained({".o", ".a", ".so", ".ld"}, sys::path::extension(Path)) ||
         (!languageOf(Path) && sys::path::filename(Path).contains(".so."));
}

Expected<Source> readSource(StringRef Path) {
  constexpr uint64_t MaxSourceBytes = 16 << 20;
  Source S{Path == "-" ? "<stdin>" : Path.str(), "",
           languageOf(Path).value_or(Language::Cxx)};
  if (Error E = readFile(Path, MaxSourceBytes).moveInto(S.Text))
    return E;
  if (hasUTF16ByteOrderMark({S.Text.data(), S.Text.size()}))
    return createStringError("'" + S.Path + "' is in UTF-16; save it as UTF-8");
  if (S.Text.starts_with("\x7f"
                         "ELF"))
    return createStringError(
        "'" + S.Path + "' is machine code, not a source; name an object .o");
  if (S.Kind == Language::IR && S.Text.starts_with("\xEF\xBB\xBF"))
    S.Text.erase(0, 3);
  return S;
}

Expected<std::vector<std::string>> listSources(StringRef Folder) {
  std::vector<std::string> Paths;
  std::error_code Problem;
  for (sys::fs::recursive_directory_iterator
           It(Folder, Problem, /*follow_symlinks=*/false),
       End;
       It != End && !Problem; It.increment(Problem)) {
    StringRef Name = sys::path::filename(It->path());
    if (Name.starts_with(".") || Name == "CMakeFiles" || Name == "Inputs")
      It.no_push();
    else if (languageOf(Name).value_or(Language::Assembly) !=
             Language::Assembly)
      Paths.push_back(It->path());
  }
  if (Problem)
    return createFileError(Folder, Problem);
  if (Paths.empty())
    return createStringError("'" + Folder + "' holds no C++, C or IR sources");
  sort(Paths);
  return Paths;
}

static Error addInput(StringRef Input, PathMap Map, Snippet &S) {
  std::string Path = Map ? Map(Input) : Input.str();
  if (isBinary(Path)) {
    return sys::fs::exists(Path)
               ? Error::success()
               : createFileError(Path,
                                 std::make_error_code(
                                     std::errc::no_such_file_or_directory));
  }
  Error Problem = readSource(Path).moveInto(S.Sources.emplace_back());
  S.Sources.back().Input = Input == "-" ? S.Sources.back().Path : Input;
  return Problem;
}

/// They follow a C++ source, if there is one, or else a C source that they use.
static void addOneLiners(Snippet &S) {
  const Selection &Code = S.Asked.Choosing;
  auto Host = find_if(
      S.Sources, [](const Source &File) { return File.Kind == Language::Cxx; });
  if (Host == S.Sources.end())
    Host = find_if(S.Sources, [&](const Source &File) {
      return File.Kind == Language::C &&
             needsCSource(Code.Setup, Code.Expressions, File.Text);
    });
  std::string Text =
      writeOneLiners(Code.Setup, Code.Expressions,
                     Host != S.Sources.end() && Host->Kind == Language::C);
  if (Host == S.Sources.end())
    S.Sources.push_back(
        {"<command line>", Text, Language::Cxx, "<command line>"});
  else
    Host->Text += "\n\n" + Text;
  for (size_t I = 0; I < S.Asked.Choosing.Expressions.size(); ++I)
    S.Asked.Choosing.Functions.push_back(expressionFunction(I));
}

static Error addDirectives(Snippet &S, std::vector<ArgumentList> &Lists) {
  const Source &File = S.Sources.back();
  if (identify_magic(File.Text) == file_magic::bitcode)
    return Error::success();
  append_range(S.Warnings, findStrayDirectives(File.Text, File.Path));
  Expected<std::vector<ArgumentList>> Own =
      readDirectives(File.Text, File.Input);
  if (!Own)
    return Own.takeError();
  for (const ArgumentList &List : *Own)
    if (Error E = expandResponseFiles(Lists.emplace_back(List)))
      return E;
  return Error::success();
}

Expected<Snippet> readSnippet(ArrayRef<std::string> Inputs,
                              const ArgumentList &CommandLine, PathMap Map) {
  Snippet S;
  std::vector<ArgumentList> Lists;
  for (const std::string &Path : Inputs) {
    if (Error E = addInput(Path, Map, S))
      return E;
    if (Error E = isBinary(Path) ? Error::success() : addDirectives(S, Lists))
      return E;
  }
  Expected<Request> Typed = parseArguments(CommandLine);
  if (!Typed)
    return Typed.takeError();
  if (any_of(S.Sources, [](const Source &File) {
        return StringRef(File.Text).contains("benchmark/") ||
               StringRef(File.Text).contains("benchmark::");
      }))
    append_range(Lists, googleVariables());
  Lists.push_back(CommandLine);
  if (Error E = parseArguments(Lists).moveInto(S.Asked))
    return E;

  append_range(S.Warnings, S.Asked.Warnings);
  if (S.Asked.Action == Command::List)
    limitForListing(S.Asked, *Typed);

  // A JITBENCH line may name further inputs, and those come first.
  for (const std::string &Path :
       ArrayRef(S.Asked.Inputs).drop_back(Typed->Inputs.size()))
    if (none_of(Inputs, [&](const std::string &Given) {
          return sys::fs::equivalent(Given, Path);
        }))
      if (Error E = addInput(Path, Map, S))
        return E;
  S.Asked.Inputs = Inputs;
  if (!S.Asked.Choosing.Expressions.empty())
    addOneLiners(S);
  if (const auto &Variants = S.Asked.Building.Variants;
      S.Sources.empty() && !Variants.empty())
    for (const std::string &Path : Variants.front().Sources)
      if (Error E = addInput(Path, Map, S))
        return E;
  if (!S.Asked.Choosing.InProgram.empty() &&
      (!S.Sources.empty() || !S.Asked.Building.Target.empty()))
    S.Sources.push_back(
        {EmptySource, "void " + std::string(EmptyFunction) + "(void) {}\n",
         S.Sources.empty() || S.Sources.front().Kind != Language::C
             ? Language::Cxx
             : Language::C,
         EmptySource});
  if (S.Sources.empty())
    return createStringError(
        "there is no source file to find benchmarks in; see --help");
  return S;
}

} // namespace jitbench
