#include "HarnessPragma.h"
#include "Describe.h"
#include "LazyResult.h"
#include "Settables.h"
#include "TokenLog.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace jitbench {

namespace {
class HarnessPragma : public PragmaHandler {
public:
  HarnessPragma(CompilerInstance &Compiler, const CompileJob &Job, Unit &Result,
                std::string &Harness)
      : PragmaHandler("__jitbench_harness"), Compiler(Compiler), Job(Job),
        Result(Result), Harness(Harness), Tokens(Compiler.getPreprocessor()) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &Last) override;

private:
  std::vector<Signature> describeBenchmarks(const Discovery &Found);

  CompilerInstance &Compiler;
  const CompileJob &Job;
  Unit &Result;
  std::string &Harness;
  TokenLog Tokens;
};
} // namespace

std::vector<Signature>
HarnessPragma::describeBenchmarks(const Discovery &Found) {
  ASTContext &AST = Compiler.getASTContext();
  ASTNameGenerator Mangler(AST);
  llvm::Regex Filter(Job.Filter);
  // A name that repeats gains a place, which the filter may mean.
  llvm::StringMap<unsigned> Uses;
  for (const FunctionDecl *F : Found.Benchmarks)
    ++Uses[benchmarkName(*F)];
  std::vector<Signature> Signatures;
  for (FunctionDecl *F : Found.Benchmarks) {
    FoundBenchmark &B = Result.Benchmarks.emplace_back();
    B.Name = benchmarkName(*F);
    B.Where = locationOf(*F);
    B.LastLine = AST.getSourceManager().getPresumedLineNumber(F->getEndLoc());
    B.Symbol = Mangler.getName(F);
    if (!Job.Filter.empty() && !Filter.match(B.Name) && Uses[B.Name] == 1)
      continue;
    Signature &S = Signatures.emplace_back(describe(*F, Tokens, Job));
    B.Harness = S.Prefix = harness::Prefix + std::to_string(Signatures.size());
    B.Mode = S.Chained ? CallMode::Latency : CallMode::Throughput;
    B.ReturnsReference = S.Result == Signature::Reference;
    B.LazyResult = describeLazyResult(*F);
  }
  return Signatures;
}

void HarnessPragma::HandlePragma(Preprocessor &PP, PragmaIntroducer,
                                 Token &Last) {
  while (Last.isNot(tok::eod))
    PP.LexUnexpandedToken(Last);
  if (PP.getDiagnostics().hasUncompilableErrorOccurred())
    return;

  ASTContext &AST = Compiler.getASTContext();
  Result.Settables = findSettables(AST, PP, Job.SetNames);
  // A file that registers Google Benchmark benchmarks has exactly those.
  if (PP.isMacroDefined("JITBENCH_GOOGLE_BENCHMARK") &&
      (Tokens.mentions("RegisterBenchmarkInternal") ||
       Tokens.mentions("RegisterBenchmark")))
    return;

  // A static benchmark that this run leaves out is not "unused".
  Discovery Found = discover(AST, {});
  for (FunctionDecl *F : Found.Benchmarks)
    F->getMostRecentDecl()->addAttr(UnusedAttr::CreateImplicit(AST));
  if (!Job.Functions.empty())
    Found = discover(AST, Job.Functions);
  Result.Others = Found.Others;

  std::vector<InternalVariable> Variables;
  Variables.reserve(Found.InternalVariables.size());
  for (const VarDecl *V : Found.InternalVariables)
    Variables.push_back(describe(*V));
  Harness = writeHarness(describeBenchmarks(Found), Variables, Job.Kind);
  if (Job.SurveyOnly || !Job.Compiler.empty())
    return;

  FileID File = PP.getSourceManager().createFileID(
      llvm::MemoryBuffer::getMemBufferCopy(Harness, HarnessFileName),
      SrcMgr::C_System, 0, 0, Last.getLocation());
  PP.EnterSourceFile(File, nullptr, Last.getLocation());
}

void awaitHarnessTrigger(CompilerInstance &Compiler, const CompileJob &Job,
                         Unit &Result, std::string &Harness) {
  // The preprocessor owns its handlers.
  Compiler.getPreprocessor().AddPragmaHandler(
      new HarnessPragma(Compiler, Job, Result, Harness));
}

} // namespace jitbench
