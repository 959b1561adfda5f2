// Calls are written out in full, with no helper function between the loop and
// the benchmark, so that nothing is added even at -O0. In the patterns below $
// stands for the benchmark's prefix and # for a parameter's number.

#include "Harness.h"
#include "jitbench/ABI/Batch.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace jitbench {

constexpr char CommonPrelude[] = R"(
typedef void (*__jitbench_Serve)(void **, unsigned long, unsigned long);
static char __jitbench_name[] = "snippet";
static char *__jitbench_argv[] __attribute__((unused)) = {__jitbench_name, 0};
#ifdef __cplusplus
struct __jitbench_Words { char **At; template <class T> operator T *() const { return (T *)At; } };
#define __jitbench_words(N) __jitbench_Words{__jitbench_argv + N}
#else
#define __jitbench_words(N) (void *)(__jitbench_argv + N)
#endif
)";

constexpr char CxxPrelude[] = R"(
template <class> struct __jitbench_First;
template <class T> struct __jitbench_First<void(T)> { typedef T Type; };
template <class T> struct __jitbench_Bare { typedef T Type; };
template <class T> struct __jitbench_Bare<T &> : __jitbench_Bare<T> {};
template <class T> struct __jitbench_Bare<T &&> : __jitbench_Bare<T> {};
template <class T> struct __jitbench_Bare<const T> : __jitbench_Bare<T> {};
struct __jitbench_Place { void *At; };
inline void *operator new(decltype(sizeof 0), __jitbench_Place P) { return P.At; }
inline void operator delete(void *, __jitbench_Place) {}
)";

namespace {
class BenchmarkWriter {
public:
  BenchmarkWriter(const Signature &S, Language Kind, std::string &Out)
      : S(S), IsC(Kind == Language::C), Out(Out) {}
  void write();

private:
  std::string expand(StringRef Pattern, size_t Number = 0) const;
  /// Joins what \p PatternFor gives for each parameter, unless that is empty.
  std::string each(function_ref<StringRef(const Parameter &)> PatternFor,
                   StringRef Separator = "") const;
  bool any(Parameter::Passing How) const;
  bool anyFresh() const {
    return any(Parameter::Moved) || any(Parameter::InPlace);
  }
  bool isChainHead(const Parameter &P) const {
    return S.Chained && &P == S.Parameters.data();
  }

  void define(StringRef Suffix, StringRef Parameters,
              StringRef Attributes = "");
  void writeTypes();
  std::string initializer(const Parameter &P, size_t Number) const;
  void writeInputs();
  void writeLoop(Loop Kind);
  std::string hideArguments() const;
  std::string call(bool Twin) const;
  std::string keep(const std::string &Call) const;

  const Signature &S;
  bool IsC;
  std::string &Out;
};
} // namespace

static bool isFresh(const Parameter &P) {
  return P.How == Parameter::Moved || P.How == Parameter::InPlace;
}

std::string BenchmarkWriter::expand(StringRef Pattern, size_t Number) const {
  std::string Text;
  for (char C : Pattern)
    Text += C == '$'   ? S.Prefix
            : C == '#' ? std::to_string(Number)
                       : std::string(1, C);
  return Text;
}

std::string
BenchmarkWriter::each(function_ref<StringRef(const Parameter &)> PatternFor,
                      StringRef Separator) const {
  std::vector<std::string> Parts;
  for (auto [Number, P] : enumerate(S.Parameters))
    if (StringRef Pattern = PatternFor(P); !Pattern.empty())
      Parts.push_back(expand(Pattern, Number));
  return join(Parts, Separator);
}

bool BenchmarkWriter::any(Parameter::Passing How) const {
  return any_of(S.Parameters, [&](const Parameter &P) { return P.How == How; });
}

/// Opens a function whose symbol has a known name in any namespace, and which
/// GCC does not fold into another.
void BenchmarkWriter::define(StringRef Suffix, StringRef Parameters,
                             StringRef Attributes) {
  std::string Name = S.Prefix + Suffix.str();
  std::string Head =
      (Attributes + "static void " + Name + "(" + Parameters + ")").str();
  Out += Head + " __asm__(\"" + Name + "\") __attribute__((used, no_icf));\n" +
         Head + " {\n";
}

/// $_T# is a parameter's type, and $_V# the type of the value behind it.
void BenchmarkWriter::writeTypes() {
  for (auto [Number, P] : enumerate(S.Parameters))
    Out += "typedef __jitbench_First<void(" + P.Declaration + ")>::Type " +
           expand("$_T#;\ntypedef __jitbench_Bare<", Number) +
           (P.KeepsDefaultType ? "decltype(" + P.Default + ")"
                               : expand("$_T#", Number)) +
           expand(">::Type $_V#;\n", Number);
  if (!any(Parameter::InPlace))
    return;
  // The ABI passes such a value by address, so this cast changes only who
  // makes and destroys it.
  std::string Declared = each([](const Parameter &) { return "$_T#"; }, ", ");
  std::string Actual = each(
      [](const Parameter &P) {
        return P.How == Parameter::InPlace ? "$_V# &&" : "$_T#";
      },
      ", ");
  Out += expand("template <class R> R $_result(R (*)(" + Declared + "));\n") +
         expand("typedef decltype($_result(") + S.Callee + expand(")) $_R;\n") +
         expand("typedef $_R (*$_Declared)(" + Declared + "), (*$_Actual)(" +
                Actual + ");\n");
}

std::string BenchmarkWriter::initializer(const Parameter &P,
                                         size_t Number) const {
  if (P.CopiesDefault)
    return expand("(static_cast<const $_V# &>(", Number) + P.Default + "))";
  return P.Default.starts_with("{") ? P.Default : "(" + P.Default + ")";
}

void BenchmarkWriter::writeInputs() {
  if (anyFresh()) {
    Out += expand("struct $_Slot {\n") + each([](const Parameter &P) {
             return isFresh(P) ? "alignas($_V#) char A#[sizeof($_V#)];\n" : "";
           }) +
           "};\n";
    // One expression, so that the temporaries of default arguments live until
    // __next returns.
    define(harness::Make, expand("$_Slot *__slot, void (*__next)(void)"),
           S.Attributes);
    for (auto [Number, P] : enumerate(S.Parameters))
      if (isFresh(P))
        Out +=
            expand("(void)::new (__jitbench_Place{__slot->A#}) $_V#", Number) +
            initializer(P, Number) + ",\n";
    Out += "__next();\n}\n";
    define(harness::Drop, expand("$_Slot *__slot"));
    Out += each([](const Parameter &P) {
             return isFresh(P) ? "(($_V# *)__slot->A#)->~$_V#();\n" : "";
           }) +
           "}\n";
  }

  // Measuring happens inside this call, so that the temporaries of default
  // arguments live as long as they would in a call of the benchmark.
  Out += S.Attributes + expand("static void $_with(__jitbench_Serve __serve");
  for (auto [Number, P] : enumerate(S.Parameters))
    if (!isFresh(P))
      Out += expand(", $_T# __a# = ", Number) + P.Default;
  Out += ") {\nvoid *__shared[] = {" + each([](const Parameter &P) {
           return isFresh(P) ? "0, " : "(void *)__builtin_addressof(__a#), ";
         }) +
         "0};\n__serve(__shared, " +
         expand(anyFresh() ? "sizeof($_Slot), alignof($_Slot)" : "0, 1") +
         ");\n}\n";
  define(harness::Enter, "__jitbench_Serve __serve", S.Attributes);
  Out += expand("$_with(__serve);\n}\n");
}

/// The operands by which asm reads, or with "+" also changes, a variable.
static std::string operands(const Pieces &Registers, StringRef Mode,
                            const std::string &Name,
                            const std::string &Address) {
  std::vector<std::string> Parts;
  for (const Piece &P : Registers)
    Parts.push_back("\"" + Mode.str() + P.Constraint + "\"(" +
                    (P.Type.empty()
                         ? Name
                         : "*(__jitbench_" + P.Type + " *)((char *)" + Address +
                               " + " + std::to_string(P.Offset) + ")") +
                    ")");
  return join(Parts, ", ");
}

std::string BenchmarkWriter::hideArguments() const {
  std::string Text;
  for (auto [Number, P] : enumerate(S.Parameters)) {
    std::string Name = expand("__a#", Number),
                Operands = "\"+r\"(" + Name + ")";
    if (isFresh(P))
      continue;
    if (P.How == Parameter::Local || isChainHead(P))
      Operands = P.Registers.empty() || P.Registers[0].Constraint == 'f'
                     ? "\"+m\"(" + Name + ")"
                     : operands(P.Registers, "+", Name,
                                "__builtin_addressof(" + Name + ")");
    Text += "__asm__ __volatile__(\"\" : " + Operands + ");\n";
  }
  return Text;
}

std::string BenchmarkWriter::call(bool Twin) const {
  std::string Arguments = each(
      [&](const Parameter &P) {
        if (P.MustCopy && P.How == Parameter::Local)
          return "__a#";
        if (P.MustCopy && P.How == Parameter::Moved && !Twin)
          return "*($_V# *)__slot->A#";
        if (isChainHead(P))
          return P.How == Parameter::Shared ? "__a#"
                                            : "static_cast<$_V# &&>(__a#)";
        if (isFresh(P))
          return "static_cast<$_V# &&>(*($_V# *)__slot->A#)";
        return P.How == Parameter::Local ? "static_cast<$_V# &&>(__a#)"
                                         : "*__a#";
      },
      ", ");
  if (Twin)
    return expand("$_twin(") + Arguments + ")";
  const char *ForMain[] = {"", "1", "1, __jitbench_words(0)",
                           "1, __jitbench_words(0), __jitbench_words(1)"};
  return (any(Parameter::InPlace) ? expand("(($_Actual)($_Declared)") : "(") +
         S.Callee + ")(" + Arguments + ForMain[S.MainArguments] + ")";
}

/// Makes the result count, and everything in memory unknown.
std::string BenchmarkWriter::keep(const std::string &Call) const {
  auto Barrier = [](const std::string &Operands) {
    return "__asm__ __volatile__(\"\" : : " + Operands + " : \"memory\");";
  };
  if (S.Result == Signature::Nothing)
    return Call + "; " + Barrier("");
  if (S.Chained)
    return "__a0 = " + Call + "; " + Barrier("");
  const Pieces &Registers = S.ResultRegisters;
  if (Registers.size() == 1 && Registers[0].Type.empty())
    return Barrier(operands(Registers, "", Call, ""));
  std::string Address = IsC ? "&__r" : "__builtin_addressof(__r)";
  return (IsC ? "{ __auto_type __r = " : "{ auto &&__r = ") + Call + "; " +
         Barrier(Registers.empty() ? "\"r\"(" + Address + ")"
                                   : operands(Registers, "", "__r", Address)) +
         " }";
}

void BenchmarkWriter::writeLoop(Loop Kind) {
  define(harness::Loops[static_cast<int>(Kind)],
         expand(anyFresh()
                    ? "void **__shared, $_Slot *__slot, unsigned long __left"
                    : "void **__shared, void *__slot, unsigned long __left"),
         S.Attributes);
  // In locals, the inputs are out of the memory clobber's reach.
  Out += each([&](const Parameter &P) {
    if (P.How == Parameter::Local || isChainHead(P))
      return "$_V# __a#(*($_V# *)__shared[#]);\n";
    return isFresh(P) ? ""
                      : "auto *__a# = __builtin_addressof(($_T#) * ($_V# "
                        "*)__shared[#]);\n";
  });

  std::string Copy = hideArguments();
  if (Kind == Loop::Empty)
    Copy += call(true) + "; __asm__ __volatile__(\"\" : : : \"memory\");";
  else
    Copy += keep(call(false));
  Copy += anyFresh() ? " ++__slot;\n" : "\n";
  Out += "#pragma GCC unroll 1\ndo {\n";
  for (unsigned I = 0; I < callsPerIteration(Kind); ++I)
    Out += Copy;
  Out += "} while (--__left);\n" + (S.Chained ? hideArguments() : "") + "}\n";
}

void BenchmarkWriter::write() {
  writeTypes();
  writeInputs();
  std::string TwinParameters = each(
      [](const Parameter &P) { return isFresh(P) ? "$_V# &&" : "$_T#"; }, ", ");
  Out += S.Attributes + expand("static void $_twin(") +
         (TwinParameters.empty() ? "void" : TwinParameters) + ") {}\n";
  for (Loop Kind : {Loop::Single, Loop::Few, Loop::Many, Loop::Empty})
    writeLoop(Kind);
}

/// Undefines every word of \p Text that the snippet could have made a macro.
static std::string undefineWords(StringRef Text) {
  const std::set<StringRef> NeverMacros = {
      "defined", "and",    "and_eq", "bitand", "bitor", "compl",
      "not",     "not_eq", "or",     "or_eq",  "xor",   "xor_eq"};
  auto InWord = [](char C) { return isAlnum(C) || C == '_' || !isASCII(C); };
  std::set<StringRef> Words;
  while (!(Text = Text.drop_until(InWord)).empty()) {
    StringRef Word = Text.take_while(InWord);
    Text = Text.drop_front(Word.size());
    if (!isDigit(Word[0]) && Word[0] != '_' && isASCII(Word) &&
        !NeverMacros.count(Word))
      Words.insert(Word);
  }
  std::string Directives;
  for (StringRef Word : Words)
    Directives += "#undef " + Word.str() + "\n";
  return Directives;
}

std::string writeHarness(ArrayRef<Signature> Benchmarks,
                         ArrayRef<InternalVariable> Variables, Language Kind) {
  std::string Text = std::string("#pragma pack()\n") + CommonPrelude;
  for (const char *Type : {"char", "short", "int", "long", "float", "double"})
    Text += std::string("typedef ") + Type + " __jitbench_" + Type +
            " __attribute__((may_alias, aligned(1)));\n";
  if (Kind == Language::Cxx)
    Text += CxxPrelude;

  auto Within = [&](const Scopes &Enclosing, auto Write) {
    Text += join(Enclosing, "\n") + "\n";
    Write();
    Text += std::string(Enclosing.size(), '}') + "\n";
  };
  for (size_t I = 0; I < Variables.size(); ++I)
    Within(Variables[I].Enclosing, [&] {
      Text += "__attribute__((used)) static void __jitbench_escape" +
              std::to_string(I) +
              "(void) { __asm__ __volatile__(\"\" : : \"r\"(" +
              (Kind == Language::C ? "&(" : "__builtin_addressof(") +
              Variables[I].Name + "))); }";
    });
  for (const Signature &S : Benchmarks)
    Within(S.Enclosing, [&] { BenchmarkWriter(S, Kind, Text).write(); });
  return "#pragma clang diagnostic ignored \"-Weverything\"\n" +
         undefineWords(Text) + Text;
}

} // namespace jitbench
