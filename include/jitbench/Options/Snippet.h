// The inputs that make up one program.

#ifndef JITBENCH_LIB_DRIVER_SNIPPET_H
#define JITBENCH_LIB_DRIVER_SNIPPET_H

#include "jitbench/Driver/Options.h"

namespace jitbench {

constexpr uint64_t MaxSourceBytes = 16 << 20;

struct Source {
  std::string Path;
  std::string Text;
  Language Kind = Language::Cxx;
};

struct Snippet {
  /// Those of the command line, over those of the sources.
  Options Asked;
  /// How many of the first of Asked.CompilerFlags come from the sources.
  size_t FlagsFromSources = 0;
  std::vector<Source> Sources;
  /// Objects, archives and shared libraries.
  std::vector<std::string> Binaries;
};

/// "-" is standard input.
llvm::Expected<std::string> readFile(llvm::StringRef Path, uint64_t MaxBytes);
llvm::Expected<Source> readSource(llvm::StringRef Path);
bool isResultsFile(llvm::StringRef Path);
llvm::Expected<RunResults> loadResults(llvm::StringRef Path);

/// The sources below \p Folder, in order.
llvm::Expected<std::vector<std::string>> listSources(llvm::StringRef Folder);

/// The JITBENCH and EXPECT lines of all of them.
llvm::Expected<std::vector<ArgumentList>>
directivesOf(llvm::ArrayRef<Source> Sources);

/// \p Inputs take the place of those on \p CommandLine.
llvm::Expected<Snippet> readSnippet(llvm::ArrayRef<std::string> Inputs,
                                    const ArgumentList &CommandLine);

} // namespace jitbench

#endif
