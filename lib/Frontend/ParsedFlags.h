// A command line, split into flags by Clang's option table.

#ifndef JITBENCH_LIB_FRONTEND_PARSEDFLAGS_H
#define JITBENCH_LIB_FRONTEND_PARSEDFLAGS_H

#include "jitbench/Frontend/Flags.h"
#include "clang/Options/Options.h"
#include "llvm/Option/Option.h"

namespace jitbench {

struct ParsedFlag {
  llvm::opt::Option Kind;
  /// The arguments that it was written as.
  llvm::ArrayRef<std::string> Words;
  /// Its last value, if it has any.
  std::string Value;

  /// Whether it is one of these options, or in one of these groups.
  template <typename... Identifiers> bool is(Identifiers... Options) const {
    return (Kind.matches(Options) || ...);
  }
  bool isKnown() const {
    return !is(clang::options::OPT_UNKNOWN) &&
           !Kind.hasFlag(clang::options::Unsupported);
  }
  void appendTo(Flags &List) const {
    List.insert(List.end(), Words.begin(), Words.end());
  }
};

/// A last flag that lacks its value comes out as unknown.
std::vector<ParsedFlag> parseFlags(llvm::ArrayRef<std::string> Arguments);

} // namespace jitbench

#endif
