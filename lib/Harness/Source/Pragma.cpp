// Adds the harness within the one parse of the snippet.

#include "Describe.h"
#include "Discover/Missing.h"

#include "jitbench/Harness/Harness.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace jitbench {

namespace {
class HarnessPragma : public PragmaHandler {
public:
  HarnessPragma(CompilerInstance &Compiler, const CompileJob &Job, Unit &Result,
                const HarnessOutput &Harness, bool Compiles)
      : PragmaHandler("__jitbench_harness"), Compiler(Compiler), Job(Job),
        Result(Result), Harness(Harness), Compiles(Compiles),
        Tokens(Compiler.getPreprocessor()) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &Last) override;

private:
  std::vector<Signature> describeBenchmarks(const Discovery &Found,
                                            ShapeBuilder &Shapes);
  std::vector<Variable> describeVariables(const Discovery &Found,
                                          ShapeBuilder &Shapes);
  void addMissing(const Candidate &C, ShapeBuilder &Shapes, Signature &S,
                  FoundBenchmark &B);
  void keepOnePart(std::vector<Signature> &Signatures);
  void complete(QualType Type, SourceLocation Where, unsigned Depth);
  void parseNext(StringRef Text, SourceLocation Where);

  CompilerInstance &Compiler;
  const CompileJob &Job;
  Unit &Result;
  const HarnessOutput &Harness;
  bool Compiles, Instantiated = false;
  TokenLog Tokens;
  std::vector<const VarDecl *> Unset;
};
} // namespace

/// Instantiates the classes that a function has so far only named.
void HarnessPragma::complete(QualType Type, SourceLocation Where,
                             unsigned Depth) {
  if (!Type->getPointeeType().isNull())
    Type = Type->getPointeeType();
  if (!Depth || !Type->isRecordType() ||
      !Compiler.getSema().isCompleteType(Where, Type))
    return;
  if (const auto *Instance =
          dyn_cast<ClassTemplateSpecializationDecl>(Type->getAsRecordDecl()))
    for (const TemplateArgument &Given :
         Instance->getTemplateArgs().asArray().take_front(2))
      if (Given.getKind() == TemplateArgument::Type)
        complete(Given.getAsType(), Where, Depth - 1);
}

/// \p Expression, unless it names a parameter that only other benchmarks have.
static std::string ifItApplies(const std::string &Expression,
                               const FunctionDecl &Own,
                               ArrayRef<Candidate> All) {
  ASTContext &AST = Own.getASTContext();
  for (StringRef Word : macroWords(Expression)) {
    auto Takes = [&](const FunctionDecl &F) {
      return llvm::any_of(F.parameters(), [&](const ParmVarDecl *P) {
        return P->getName() == Word;
      });
    };
    if (!Takes(Own) &&
        llvm::any_of(All,
                     [&](const Candidate &C) { return Takes(*C.Function); }) &&
        !AST.getTranslationUnitDecl()
             ->lookup(&AST.Idents.get(Word))
             .find_first<VarDecl>())
      return "";
  }
  return Expression;
}

static void addMacros(StringRef Text, Preprocessor &PP,
                      std::set<std::string> &Found) {
  for (StringRef Word : macroWords(Text))
    if (const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Word));
        Macro && Found.insert(Word.str()).second)
      for (const Token &Each : Macro->tokens())
        if (const IdentifierInfo *Inner = Each.getIdentifierInfo())
          addMacros(Inner->getName(), PP, Found);
}

static std::string locatorOfUnset(const CompileJob &Job, size_t Index) {
  return Job.Prefix + ("unset" + std::to_string(Index + 1));
}

/// Whichever benchmark uses one unset variable gets them all, so that those
/// that are compared have the same inputs.
void HarnessPragma::addMissing(const Candidate &C, ShapeBuilder &Shapes,
                               Signature &S, FoundBenchmark &B) {
  if (C.Function->isMain() || (Unset.empty() && !C.Posted))
    return;
  std::vector<const NamedDecl *> Used = findUsedBy(*C.Function);
  if (llvm::any_of(
          Unset, [&](const VarDecl *V) { return llvm::is_contained(Used, V); }))
    for (auto [Index, V] : llvm::enumerate(Unset))
      if (addVariable(*V, locatorOfUnset(Job, Index), Shapes, S, B)) {
        B.Posted = true;
        if (std::optional<StandIn> Own = standInFor(*V))
          B.StandIns.push_back(*Own);
      }
  for (const NamedDecl *D : Used)
    if (auto Own = B.Posted && Job.IsAlone && isa<FunctionDecl>(D)
                       ? standInFor(*D)
                       : std::nullopt)
      B.StandIns.push_back(*Own);
}

std::vector<Signature> HarnessPragma::describeBenchmarks(const Discovery &Found,
                                                         ShapeBuilder &Shapes) {
  constexpr unsigned MaxNesting = 4;
  ASTContext &AST = Compiler.getASTContext();
  ASTNameGenerator Mangler(AST);
  llvm::Regex Filter(Job.Filter);
  // A name that repeats gains a place, which the filter may mean.
  llvm::StringMap<unsigned> Uses;
  for (const Candidate &C : Found.Benchmarks)
    ++Uses[C.Name];

  std::vector<Signature> Signatures;
  for (const Candidate &C : Found.Benchmarks) {
    const FunctionDecl &F = *C.Function,
                       *Pattern = F.getTemplateInstantiationPattern();
    FoundBenchmark &B = Result.Benchmarks.emplace_back();
    B.Name = C.Name;
    B.Where = locationOf(F);
    B.LastLine = AST.getSourceManager().getPresumedLineNumber(
        (Pattern ? *Pattern : F).getEndLoc());
    B.Symbol = Mangler.getName(&F);
    B.Posted = C.Posted;
    if (!Job.Filter.empty() && !Filter.match(B.Name) && Uses[B.Name] == 1)
      continue;
    if (C.Posted) {
      complete(F.getReturnType(), F.getLocation(), MaxNesting);
      for (const ParmVarDecl *P : F.parameters())
        complete(P->getType(), F.getLocation(), MaxNesting);
    }
    checkDefaults(Compiler.getSema(), F);
    Signature S = describe(C, Tokens, Job, Shapes, B);
    addMissing(C, Shapes, S, B);
    if (!Job.Answers && !S.MadeUpSize)
      B.Parameters.clear();
    // See AllowInlining among the passes.
    if (Harness.UsesProfile)
      S.Attributes += "__attribute__((no_profile_instrument_function)) ";
    if (!B.Unsuitable.empty())
      continue;
    B.Harness = S.Prefix = Job.Prefix + std::to_string(Signatures.size() + 1);
    B.Mode = S.Chained ? CallMode::Latency : CallMode::Throughput;
    B.ReturnsReference = S.Result == Signature::Reference;
    B.LazyResult = describeLazyResult(F);
    S.Bytes = ifItApplies(Job.Bytes, F, Found.Benchmarks);
    S.Items = ifItApplies(Job.Items, F, Found.Benchmarks);
    addMacros(S.Bytes + " " + S.Items, Compiler.getPreprocessor(), S.Macros);
    Signatures.push_back(std::move(S));
  }
  return Signatures;
}

std::vector<Variable> HarnessPragma::describeVariables(const Discovery &Found,
                                                       ShapeBuilder &Shapes) {
  ASTNameGenerator Mangler(Compiler.getASTContext());
  std::vector<Variable> Variables;
  for (auto [Index, V] : llvm::enumerate(Unset))
    if (llvm::any_of(Result.Benchmarks, std::mem_fn(&FoundBenchmark::Posted)))
      Variables.emplace_back(describe(*V)).Locator = locatorOfUnset(Job, Index);
  for (const VarDecl *V : Found.Variables) {
    bool IsAnswer =
        Job.Answers && !Found.Benchmarks.empty() &&
        !Compiler.getSourceManager().isInSystemHeader(V->getLocation());
    // No harness can name a static local.
    std::string Locator;
    if (!V->isStaticLocal() && (IsAnswer || !V->isExternallyVisible())) {
      Locator =
          Job.Prefix + ("variable" + std::to_string(Variables.size() + 1));
      Variables.emplace_back(describe(*V)).Locator = Locator;
    }
    if (!IsAnswer)
      continue;
    Shape &Read = Result.Variables.emplace_back(
        Shapes.forReading(V->getMostRecentDecl()->getType()));
    Read.Name = benchmarkName(*V);
    Read.Locator = Locator;
    Read.Symbol = Mangler.getName(V);
    if (!V->isStaticLocal())
      continue;
    const auto &Owner = cast<FunctionDecl>(*V->getDeclContext());
    Read.Name = benchmarkName(Owner) + "::" + V->getNameAsString();
    if (Job.Kind == Language::C)
      Read.Symbol = Owner.getNameAsString() + "." + V->getNameAsString();
  }
  return Variables;
}

/// The other parts' benchmarks keep their inputs and one call. Without those a
/// static helper could lose a caller, and be specialized for the rest.
void HarnessPragma::keepOnePart(std::vector<Signature> &Signatures) {
  unsigned Part = Harness.ChoosePart(Result.Benchmarks);
  llvm::StringSet<> Elsewhere;
  for (const FoundBenchmark &B : Result.Benchmarks)
    if (B.Part != Part)
      Elsewhere.insert(B.Harness);
  for (Signature &S : Signatures)
    S.Brief |= Elsewhere.contains(S.Prefix);
}

void HarnessPragma::parseNext(StringRef Text, SourceLocation Where) {
  FileID File = Compiler.getSourceManager().createFileID(
      llvm::MemoryBuffer::getMemBufferCopy(Text, HarnessFileName),
      SrcMgr::C_System, 0, 0, Where);
  Compiler.getPreprocessor().EnterSourceFile(File, nullptr, Where);
}

void HarnessPragma::HandlePragma(Preprocessor &PP, PragmaIntroducer,
                                 Token &Last) {
  while (Last.isNot(tok::eod))
    PP.LexUnexpandedToken(Last);
  if (PP.getDiagnostics().hasUncompilableErrorOccurred())
    return;

  ASTContext &AST = Compiler.getASTContext();
  if (std::string Text = std::exchange(Instantiated, true)
                             ? ""
                             : instantiateRequested(AST, Job.Functions);
      !Text.empty())
    return parseNext("#line 1 \"<--function>\"\n" + Text + HarnessTrigger,
                     Last.getLocation());
  Result.Settables = findSettables(AST, PP, Job);
  // A file that registers Google Benchmark benchmarks has exactly those.
  if (PP.isMacroDefined("JITBENCH_GOOGLE_BENCHMARK") &&
      (Tokens.mentions("RegisterBenchmarkInternal") ||
       Tokens.mentions("RegisterBenchmark")))
    return;

  std::string TakeOver;
  if (Job.TakesOver) {
    Result.Libraries = findLibraries(PP, Tokens);
    TakeOver = takeOverCatch2(AST);
  }
  if (llvm::any_of(Result.Libraries, std::mem_fn(&UsedLibrary::HasLoops))) {
    Harness.Text = TakeOver;
    return Compiles ? parseNext(Harness.Text, Last.getLocation()) : void();
  }

  // A static benchmark that this run leaves out is not "unused".
  Discovery Found = discover(AST, {}, Job.MayMakeUp);
  for (const Candidate &C : Found.Benchmarks) {
    C.Function->getMostRecentDecl()->addAttr(UnusedAttr::CreateImplicit(AST));
    Result.Usual.push_back(C.Name);
  }
  if (!Job.Functions.empty())
    Found = discover(AST, Job.Functions, true);
  Result.Others = Found.Others;
  Result.DisplacesMain = Found.DisplacesMain;

  Unset = findUnsetVariables(AST, Job.IsAlone);
  ShapeBuilder Shapes(AST, Job.Prefix);
  std::vector<Signature> Signatures = describeBenchmarks(Found, Shapes);
  std::vector<Variable> Variables = describeVariables(Found, Shapes);
  keepOnePart(Signatures);
  Harness.Text =
      writeHarness(Signatures, Variables, Shapes.Classes, Job.Kind) + TakeOver;
  // One that cannot be made up can still be set.
  for (const Candidate &C : Found.Benchmarks)
    for (const ParmVarDecl *P : C.Function->parameters())
      if (C.Posted && llvm::is_contained(Job.SetNames, P->getName()) &&
          (!P->hasDefaultArg() || isa<CXXMethodDecl>(C.Function) ||
           C.Function->isTemplateInstantiation()))
        Result.Settables.push_back(
            {.Name = P->getName().str(),
             .Owner = C.Name,
             .Bits = P->getType()->isIntegerType()
                         ? AST.getIntWidth(P->getType()) -
                               P->getType()->isSignedIntegerType()
                         : 0,
             .MadeUp = true,
             .BareWords = isString(P->getType()) ? bareWords(AST, PP, Job)
                                                 : std::vector<std::string>()});
  if (Compiles)
    parseNext(Harness.Text, Last.getLocation());
}

void awaitHarnessTrigger(CompilerInstance &Compiler, const CompileJob &Job,
                         Unit &Result, const HarnessOutput &Harness,
                         bool Compiles) {
  // The preprocessor owns its handlers.
  Compiler.getPreprocessor().AddPragmaHandler(
      new HarnessPragma(Compiler, Job, Result, Harness, Compiles));
}

} // namespace jitbench
