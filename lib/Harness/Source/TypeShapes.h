// The shapes of C and C++ types.

#ifndef JITBENCH_LIB_HARNESS_SOURCE_TYPESHAPES_H
#define JITBENCH_LIB_HARNESS_SOURCE_TYPESHAPES_H

#include "Writer.h"
#include "clang/AST/Type.h"

namespace jitbench {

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
};

bool isCopyable(const clang::CXXRecordDecl &Class);

} // namespace jitbench

#endif
