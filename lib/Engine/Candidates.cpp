// The changes that --suggest tries. An edit is made to a copy of the source.

#include "Steps.h"
#include "jitbench/Target/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

static TriedChange withFlags(const Benchmark &S, const Flags &More,
                             const std::string &Assumes = "") {
  TriedChange Made{{join(More, " "), Assumes}, *S.From->From};
  append_range(Made.How.How.Own, More);
  return Made;
}

/// Lines \p First to \p Last of \p Text, counted from one.
static StringRef linesIn(StringRef Text, unsigned First, unsigned Last) {
  for (unsigned Line = 1; Line < First; ++Line)
    Text = Text.split('\n').second;
  StringRef Rest = Text;
  for (unsigned Line = First; Line <= Last; ++Line)
    Rest = Rest.split('\n').second;
  return Text.drop_back(Rest.size());
}

static void addEdits(const Benchmark &S, std::vector<TriedChange> &All) {
  const Recipe &R = *S.From->From;
  if (S.Source >= R.Sources.size() || S.ownLoop() ||
      R.Sources[S.Source].Path != S.Found.Where.File)
    return;
  StringRef Text = R.Sources[S.Source].Text,
            Own = linesIn(Text, S.Found.Where.Line, S.Found.LastLine);
  auto Insert = [&](TriedChange &In, StringRef Before, StringRef Words) {
    In.How.Sources[S.Source].Text.insert(Before.data() - Text.data(), Words);
  };
  auto PlaceOf = [&](StringRef At) {
    return (sys::path::filename(S.Found.Where.File) + ":" +
            Twine(Text.take_front(At.data() - Text.data()).count('\n') + 1))
        .str();
  };

  // From the last to the first, so that no insertion moves the next.
  TriedChange Together{{"", "these parameters never overlap each other, or "
                            "anything else that it uses"},
                       R};
  std::vector<std::string> Declared;
  for (const Shape &P : reverse(S.Found.Parameters)) {
    SmallVector<StringRef> Parts;
    if (P.Name.empty() || !P.Locator.empty() ||
        !Regex("[*&][[:space:]]*(const[[:space:]]+)?(" + Regex::escape(P.Name) +
               ")[[:space:]]*[,)=]")
             .match(Own, &Parts))
      continue;
    StringRef Name = Parts[2], Type = Own.take_front(Name.data() - Own.data());
    Type = Type.substr(Type.find_last_of("(,") + 1).ltrim();
    Declared.insert(Declared.begin(), (Type + "__restrict " + Name).str());
    All.push_back({{PlaceOf(Name) + ": " + Declared.front(),
                    "nothing else that it uses overlaps '" + P.Name + "'"},
                   R});
    Insert(All.back(), Name, "__restrict ");
    Insert(Together, Name, "__restrict ");
    Together.Offer.Change = PlaceOf(Name) + ": " + join(Declared, ", ");
  }
  if (Declared.size() > 1)
    All.push_back(Together);

  // The last loop is an innermost one.
  static const Regex Loop(".*[^[:alnum:]_]((for|while)[[:space:]]*\\()");
  if (SmallVector<StringRef> Parts; Loop.match(Own, &Parts)) {
    All.push_back(
        {{PlaceOf(Parts[1]) + ", before the loop: #pragma GCC unroll 8"}, R});
    Insert(All.back(), Parts[1], "_Pragma(\"GCC unroll 8\") ");
  }
}

std::string nativeFlag() {
  return targetFamily().processorFlag().str() + "native";
}

std::vector<TriedChange> candidatesFor(const Benchmark &S) {
  std::vector<TriedChange> All{
      withFlags(S, {"-O3"}),
      withFlags(S, {nativeFlag()},
                "the program runs only on processors like this one"),
      withFlags(S, {"-fno-math-errno"},
                "nothing reads errno after a mathematical function"),
      withFlags(
          S, {"-fassociative-math", "-fno-signed-zeros", "-fno-trapping-math"},
          "floating-point operations may be done in any order")};
  if (S.From->Jobs.size() > 1)
    All.push_back(withFlags(S, {"-flto"}));
  addEdits(S, All);
  return All;
}

std::vector<TriedChange> featureCandidates(const Benchmark &S) {
  std::vector<TriedChange> All;
  for (StringRef Name : targetFamily().helpfulFeatures())
    if (targetProcessor().has(Name))
      All.push_back(withFlags(S, {targetFamily().flagFor(Name, true)},
                              "the processor has " + Name.upper()));
  return All;
}

} // namespace jitbench
