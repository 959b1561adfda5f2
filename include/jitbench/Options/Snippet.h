// The inputs that make up one program.

#ifndef JITBENCH_OPTIONS_SNIPPET_H
#define JITBENCH_OPTIONS_SNIPPET_H

#include "jitbench/Options/Request.h"

namespace jitbench {

struct Source {
  std::string Path;
  std::string Text;
  Language Kind = Language::Cxx;
  /// The input that this file stands for: Path, but in another version.
  std::string Input;
};

/// A program that runs as it is gets this further source, with one empty
/// benchmark, whose process measures the clock rate between the runs.
constexpr char EmptySource[] = "<program>", EmptyFunction[] = "jitbench_empty";

struct Snippet {
  /// That of the command line, over that of the sources.
  Request Asked;
  std::vector<Source> Sources;
  std::vector<std::string> Warnings;
};

/// Nothing unless it is a source.
std::optional<Language> languageOf(llvm::StringRef Path);
/// An object, an archive or a shared library.
bool isBinary(llvm::StringRef Path);
bool isResultsFile(llvm::StringRef Path);
/// The sources below \p Folder, in order.
llvm::Expected<std::vector<std::string>> listSources(llvm::StringRef Folder);

/// "-" is standard input.
llvm::Expected<Source> readSource(llvm::StringRef Path);

/// Gives the file to read in place of another.
using PathMap = llvm::function_ref<std::string(llvm::StringRef)>;

/// \p Inputs take the place of those on \p CommandLine. Paths in directives
/// count from Source::Input.
llvm::Expected<Snippet> readSnippet(llvm::ArrayRef<std::string> Inputs,
                                    const ArgumentList &CommandLine,
                                    PathMap Map = {});

} // namespace jitbench

#endif
