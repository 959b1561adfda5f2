// Which registers can hold a value, as asm constraints.

#include "Describe.h"
#include "jitbench/Target/Target.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace jitbench {

using ValueKind = Target::ValueKind;
constexpr unsigned WordBytes = 8;

namespace {
/// Cuts a value at its members, so that none has to be packed or moved.
class Splitter {
public:
  Splitter(const ASTContext &AST, unsigned Most) : AST(AST), Most(Most) {}
  bool split(QualType Type, uint64_t Offset);

  Pieces Found;

private:
  uint64_t sizeOf(QualType Type) const {
    return AST.getTypeSizeInChars(Type).getQuantity();
  }
  bool add(ValueKind Which, const char *Type, uint64_t Offset) {
    Found.push_back({targetFamily().constraintFor(Which, WordBytes, {}), Type,
                     static_cast<unsigned>(Offset)});
    return Found.size() <= Most;
  }
  bool splitIntegers(uint64_t Size, uint64_t Offset);
  bool splitRepeated(QualType Element, uint64_t Size, uint64_t Offset);
  bool splitRecord(const RecordDecl &Record, uint64_t Offset);

  const ASTContext &AST;
  unsigned Most;
};
} // namespace

bool Splitter::splitIntegers(uint64_t Size, uint64_t Offset) {
  const char *Types[] = {"char", "short", "int", "long"};
  for (uint64_t End = Offset + Size; Offset < End;) {
    unsigned Log = llvm::Log2_64(std::min<uint64_t>(End - Offset, WordBytes));
    if (!add(ValueKind::Integer, Types[Log], Offset))
      return false;
    Offset += 1U << Log;
  }
  return true;
}

bool Splitter::splitRepeated(QualType Element, uint64_t Size, uint64_t Offset) {
  for (uint64_t At = 0; At < Size; At += sizeOf(Element))
    if (!split(Element, Offset + At))
      return false;
  return true;
}

bool Splitter::splitRecord(const RecordDecl &Record, uint64_t Offset) {
  const ASTRecordLayout &Layout = AST.getASTRecordLayout(&Record);
  if (Record.isUnion() || llvm::any_of(Record.fields(), [](const FieldDecl *F) {
        return F->isBitField();
      }))
    return splitIntegers(Layout.getSize().getQuantity(), Offset);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&Record))
    for (const CXXBaseSpecifier &Base : Class->bases()) {
      const CXXRecordDecl *Part = Base.getType()->getAsCXXRecordDecl();
      if (!splitRecord(*Part,
                       Offset + Layout.getBaseClassOffset(Part).getQuantity()))
        return false;
    }
  return llvm::all_of(Record.fields(), [&](const FieldDecl *F) {
    return split(F->getType(),
                 Offset + Layout.getFieldOffset(F->getFieldIndex()) / 8);
  });
}

bool Splitter::split(QualType Type, uint64_t Offset) {
  if (Type->isReferenceType())
    return splitIntegers(WordBytes, Offset);
  if (const RecordDecl *Record = Type->getAsRecordDecl())
    return splitRecord(*Record, Offset);
  if (const ArrayType *Array = AST.getAsArrayType(Type))
    return splitRepeated(Array->getElementType(), sizeOf(Type), Offset);
  if (const auto *Complex = Type->getAs<ComplexType>())
    return splitRepeated(Complex->getElementType(), sizeOf(Type), Offset);
  if (Type->isRealFloatingType() && sizeOf(Type) >= sizeof(float))
    return sizeOf(Type) <= WordBytes &&
           add(ValueKind::Float, sizeOf(Type) == WordBytes ? "double" : "float",
               Offset);
  return !Type->isVectorType() && splitIntegers(sizeOf(Type), Offset);
}

static std::optional<ValueKind> kindOf(QualType Type, uint64_t Size) {
  if (Type->isSpecificBuiltinType(BuiltinType::LongDouble))
    return ValueKind::LongDouble;
  if (Type->isVectorType())
    return ValueKind::Vector;
  if (Type->isRealFloatingType() && Size >= sizeof(float))
    return ValueKind::Float;
  if ((Type->isIntegralOrEnumerationType() || Type->isPointerType()) &&
      !Type->isBitIntType() && Size <= WordBytes)
    return ValueKind::Integer;
  return std::nullopt;
}

Pieces registersFor(QualType Type, const FunctionDecl &User, unsigned Most) {
  const ASTContext &AST = User.getASTContext();
  uint64_t Size = AST.getTypeSizeInChars(Type).getQuantity();
  if (std::optional<ValueKind> Whole = kindOf(Type, Size)) {
    llvm::StringMap<bool> Features;
    AST.getFunctionFeatureMap(Features, &User);
    char Constraint = targetFamily().constraintFor(*Whole, Size, Features);
    return Constraint ? Pieces{{Constraint}} : Pieces();
  }

  // A value that its own code can find by address has to be in memory.
  const RecordDecl *Record = Type->getAsRecordDecl();
  Splitter S(AST, Most);
  if ((Record && !Record->canPassInRegisters()) || !S.split(Type, 0))
    return {};
  return S.Found;
}

} // namespace jitbench
