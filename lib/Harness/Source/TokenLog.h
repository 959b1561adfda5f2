// The main file's tokens after macro expansion. The harness repeats default
// arguments at the end of the file, where macros may mean something else.

#ifndef JITBENCH_LIB_HARNESS_SOURCE_TOKENLOG_H
#define JITBENCH_LIB_HARNESS_SOURCE_TOKENLOG_H

#include "clang/Lex/Token.h"
#include "llvm/ADT/DenseMap.h"
#include <optional>
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace jitbench {

class TokenLog {
public:
  /// Starts watching \p PP, and must outlive its work.
  explicit TokenLog(clang::Preprocessor &PP);

  /// The text on both sides of the "=" of the parameter declared in \p Range;
  /// nothing if that is not in the main file.
  std::optional<std::pair<std::string, std::string>>
  splitParameter(clang::SourceRange Range) const;

  bool mentions(llvm::StringRef Name) const;

private:
  clang::Preprocessor &PP;
  std::vector<clang::Token> Tokens;
  llvm::DenseMap<clang::SourceLocation, size_t> Positions;
};

} // namespace jitbench

#endif
