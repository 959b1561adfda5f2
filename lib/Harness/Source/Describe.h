// Works out from the AST how the harness is to call a function.

#ifndef JITBENCH_LIB_HARNESS_SOURCE_DESCRIBE_H
#define JITBENCH_LIB_HARNESS_SOURCE_DESCRIBE_H

#include "Discover/Discover.h"
#include "Writer.h"
#include "clang/AST/Type.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/DenseMap.h"
#include <optional>
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
class Sema;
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

class ShapeBuilder {
public:
  ShapeBuilder(clang::ASTContext &AST, std::string Prefix)
      : AST(AST), Prefix(std::move(Prefix)) {}

  /// Nothing if no value of \p Type can be made up.
  std::optional<Shape> forMaking(clang::QualType Type);
  /// Whatever cannot be read is Opaque.
  Shape forReading(clang::QualType Type);

  /// A name that holds at the end of the file; empty if there is none.
  std::string spell(clang::QualType Type) const;

  /// Those that the shapes so far need of the harness.
  std::vector<ClassFunctions> Classes;

private:
  using Built = std::optional<Shape>;

  Built build(clang::QualType Type);
  Built buildPlain(clang::QualType Type);
  Built buildEnum(const clang::EnumDecl &Enum);
  Built buildPointer(clang::QualType Pointee);
  Built buildArray(clang::QualType Element, uint64_t Count, uint64_t Size);
  Built buildRecord(const clang::RecordDecl &Record);
  Built buildMembers(const clang::RecordDecl &Record);
  Built buildContainer(const clang::CXXRecordDecl &Class,
                       ClassFunctions::Style How);
  /// \p Holder is a pointer to \p Function, or a std::function.
  Built buildCallback(clang::QualType Holder, clang::QualType Function);
  Built buildConstructed(const clang::CXXRecordDecl &Class);
  Built
  buildRow(llvm::ArrayRef<std::pair<std::string, clang::QualType>> Members);
  Built opaque(uint64_t Size) const;
  uint64_t sizeOf(clang::QualType Type) const;
  std::string functionsFor(ClassFunctions Wanted);

  clang::ASTContext &AST;
  std::string Prefix;
  bool Making = false;
  /// The records that are being built, and the innermost that a pointer leads
  /// to.
  std::vector<const clang::RecordDecl *> Open;
  const clang::RecordDecl *Pointee = nullptr;
  unsigned NodesLeft = 0;
  /// The pointers that have led to what is being read.
  unsigned Depth = 0;
};

bool isCopyable(const clang::CXXRecordDecl &Class);

class ShapeBuilder;
class TokenLog;

/// Fills in all that \p Found says of inputs and answers.
Signature describe(const Candidate &C, const TokenLog &Tokens,
                   const CompileJob &Job, ShapeBuilder &Shapes,
                   FoundBenchmark &Found);
/// Whether the harness repeats the text of the default argument of \p P.
bool repeatsDefault(const clang::FunctionDecl &F, const clang::ParmVarDecl &P);
/// Raises an error if a later declaration would change a default argument.
void checkDefaults(clang::Sema &Semantics, const clang::FunctionDecl &F);
Variable describe(const clang::VarDecl &V);
/// Makes \p V a further input. False if it cannot be made up.
bool addVariable(const clang::VarDecl &V, const std::string &Locator,
                 ShapeBuilder &Shapes, Signature &S, FoundBenchmark &Found);

/// Gives none if a value of \p Type needs more than \p Most within \p User.
Pieces registersFor(clang::QualType Type, const clang::FunctionDecl &User,
                    unsigned Most);

std::vector<UsedLibrary> findLibraries(clang::Preprocessor &PP,
                                       const TokenLog &Tokens);
/// What, at the end of a source, leaves the running of its BENCHMARKs to
/// jitbench's adapter. Empty where it has no Catch2 that allows for that.
std::string takeOverCatch2(clang::ASTContext &AST);

} // namespace jitbench

#endif
