// A project's compile_commands.json.

#ifndef JITBENCH_FRONTEND_DATABASE_H
#define JITBENCH_FRONTEND_DATABASE_H

#include "jitbench/Frontend/Flags.h"
#include "llvm/ADT/StringSet.h"
#include <memory>

namespace clang::tooling {
class CompilationDatabase;
} // namespace clang::tooling

namespace jitbench {

struct DatabaseEntry {
  /// Those that Clang knows, and those that only GCC may.
  Flags Common, ForGCC;
  std::string Compiler;
  /// The entry says so, whatever the file's extension is.
  bool IsCxx = false;
};

class Database {
public:
  struct Listed {
    /// Both are absolute. The object may be unknown.
    std::string Source, Object;
  };

  /// \p Place is the file, or its folder.
  static llvm::Expected<Database> open(llvm::StringRef Place);

  /// From the \p Text of one, with each word and path as \p Respell gives it.
  static llvm::Expected<Database>
  respelled(llvm::StringRef Text, const std::string &Folder,
            llvm::function_ref<std::string(llvm::StringRef)> Respell);

  /// For \p Source, or for the most similar file. Of several configurations,
  /// the optimized one.
  llvm::Expected<DatabaseEntry> entryFor(llvm::StringRef Source) const;
  std::vector<Listed> list() const;

  /// Where the file is.
  std::string Folder;

private:
  static llvm::Expected<Database> read(llvm::StringRef Text,
                                       const std::string &Folder);

  std::shared_ptr<clang::tooling::CompilationDatabase> Inferring;
  /// Inferring owns it.
  const clang::tooling::CompilationDatabase *Exact = nullptr;
};

/// What a source seems to define, going by its own tokens alone.
struct DefinedNames {
  /// Functions with a body, and variables; and the classes that they are of.
  llvm::StringSet<> All;
  /// The functions among them that have no qualifier.
  llvm::StringSet<> Functions;
  /// Outside any conditional.
  bool HasMain = false;
};
DefinedNames guessDefinitions(const std::string &Text);

} // namespace jitbench

#endif
