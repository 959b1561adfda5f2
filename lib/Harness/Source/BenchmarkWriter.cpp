// The harness of one benchmark. Calls are written out in full, with no helper
// function between the loop and the benchmark, so that nothing is added even at
// -O0. In the patterns below $ stands for the benchmark's prefix, # for a
// parameter's number and @ for its place in the slot.

#include "Writer.h"
#include "jitbench/ABI/Batch.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitbench {

namespace {
class BenchmarkWriter {
public:
  BenchmarkWriter(const Signature &S, Language Kind, std::string &Out)
      : S(S), IsC(Kind == Language::C), Out(Out) {}
  /// What does not name the benchmark. Unless \p Model is empty, its functions
  /// are aliases of that harness's.
  void writeCommon(const std::string &Model);
  /// The rest, which follows that.
  void writeCalls();

private:
  std::string expand(StringRef Pattern, size_t Number = 0) const;
  /// Joins what \p PatternFor gives for each parameter, unless that is empty.
  std::string each(function_ref<StringRef(const Parameter &)> PatternFor,
                   StringRef Separator = "") const;
  bool any(Parameter::Passing How) const;
  /// Whether a default argument is made for every call.
  bool anyFresh() const;
  bool usesSlots() const { return anyFresh() || S.MadeUpSize; }
  std::string addressOf(const std::string &Name) const {
    return (IsC ? "&(" : "__builtin_addressof(") + Name + ")";
  }
  bool isLoadedOnce(const Parameter &P) const {
    return Steady || isChainHead(P);
  }
  bool isChainHead(const Parameter &P) const {
    return S.Chained && &P == S.Parameters.data();
  }

  void define(StringRef Suffix, StringRef Parameters,
              StringRef Attributes = "");
  void writeTypes();
  std::string initializer(const Parameter &P, size_t Number) const;
  void writeSlot();
  void writeEnter();
  void writeTwin();
  std::string declareInputs(bool Twin) const;
  std::string loadArguments() const;
  std::string hideArguments(bool Twin) const;
  void writeLoop(Loop Kind);
  void writeCall();
  std::string call(bool Twin) const;
  std::string keep(const std::string &Call) const;

  const Signature &S;
  bool IsC;
  std::string &Out;
  /// Whether the loop that is being written loads its inputs only once.
  bool Steady = false;
};
} // namespace

static bool liesInSlot(const Parameter &P) {
  return P.How == Parameter::Moved || P.How == Parameter::InPlace;
}

static bool isFresh(const Parameter &P) { return liesInSlot(P) && !P.Offset; }

static std::string declareAlias(const std::string &Prefix,
                                const std::string &Model, const char *Suffix) {
  std::string Name = Prefix + Suffix, Target = Model + Suffix;
  return "static __typeof__(" + Target + ") " + Name + " __asm__(\"" + Name +
         "\") __attribute__((used, alias(\"" + Target + "\")));\n";
}

bool BenchmarkWriter::anyFresh() const { return any_of(S.Parameters, isFresh); }

std::string BenchmarkWriter::expand(StringRef Pattern, size_t Number) const {
  std::string Text;
  for (char C : Pattern)
    Text += C == '$'   ? S.Prefix
            : C == '#' ? std::to_string(Number)
            : C != '@' ? std::string(1, C)
            : S.Parameters[Number].Offset
                ? "(__slot->M + " +
                      std::to_string(*S.Parameters[Number].Offset) + ")"
                : "__slot->A" + std::to_string(Number);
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

void BenchmarkWriter::define(StringRef Suffix, StringRef Parameters,
                             StringRef Attributes) {
  Out += openFunction(S.Prefix + Suffix.str(), Parameters, Attributes);
}

/// $_T# is a parameter's type, and $_V# the type of the value behind it.
void BenchmarkWriter::writeTypes() {
  for (auto [Number, P] : enumerate(S.Parameters))
    if (P.Offset)
      Out += "typedef __typeof__(" + P.Declaration +
             expand(") $_V#;\ntypedef $_V# " + P.Reference + "$_T#;\n", Number);
    else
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

void BenchmarkWriter::writeSlot() {
  if (usesSlots())
    Out += "typedef struct {\n" +
           (S.MadeUpSize ? "char M[" + std::to_string(S.MadeUpSize) +
                               "] __attribute__((aligned(" +
                               std::to_string(S.MadeUpAlign) + ")));\n"
                         : "") +
           each([](const Parameter &P) {
             return isFresh(P) ? "alignas($_V#) char A#[sizeof($_V#)];\n" : "";
           }) +
           expand("} $_Slot;\n");
  else
    Out += expand("typedef void $_Slot;\n");
  if (anyFresh()) {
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
}

/// Measuring happens inside this call, so that the temporaries of default
/// arguments live as long as they would in a call of the benchmark.
void BenchmarkWriter::writeEnter() {
  Out += S.Attributes + expand("static void $_with(__jitbench_Serve __serve");
  for (auto [Number, P] : enumerate(S.Parameters))
    if (isMadeOnce(P))
      Out += expand(", $_T# __a# = ", Number) + P.Default;
  Out += ") {\nvoid *__shared[] = {" + each([](const Parameter &P) {
           return isMadeOnce(P) ? "(void *)__builtin_addressof(__a#), " : "0, ";
         }) +
         "0};\n__serve(__shared, " +
         expand(usesSlots() ? "sizeof($_Slot), __alignof__($_Slot)" : "0, 1") +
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

/// In locals, the inputs are out of the memory clobber's reach.
std::string BenchmarkWriter::declareInputs(bool Twin) const {
  return each([&](const Parameter &P) {
    if (P.Offset)
      return isLoadedOnce(P) && !Twin ? "$_V# __a# = *($_V# *)@;\n" : "";
    if (P.How == Parameter::Local || isChainHead(P))
      return "$_V# __a#(*($_V# *)__shared[#]);\n";
    return isFresh(P) ? ""
                      : "auto *__a# = __builtin_addressof(($_T#) * ($_V# "
                        "*)__shared[#]);\n";
  });
}

std::string BenchmarkWriter::loadArguments() const {
  return each([&](const Parameter &P) {
    return P.How == Parameter::Referred ? "$_V# *__a# = *($_V# **)@;\n"
           : P.How == Parameter::Loaded && !isLoadedOnce(P)
               ? "$_V# __a# = *($_V# *)@;\n"
               : "";
  });
}

std::string BenchmarkWriter::hideArguments(bool Twin) const {
  std::string Text;
  for (auto [Number, P] : enumerate(S.Parameters)) {
    std::string Name = expand("__a#", Number),
                Operands = "\"+r\"(" + Name + ")";
    bool InMemory = P.Registers.empty() || P.Registers[0].Constraint == 'f';
    if (liesInSlot(P) || (P.Offset && Twin) ||
        (P.How == Parameter::Loaded && InMemory && !isLoadedOnce(P)))
      continue;
    if (P.How == Parameter::Local || P.How == Parameter::Loaded ||
        isChainHead(P))
      Operands = InMemory ? "\"+m\"(" + Name + ")"
                          : operands(P.Registers, "+", Name, addressOf(Name));
    Text += "__asm__ __volatile__(\"\" : " + Operands + ");\n";
  }
  return Text;
}

std::string BenchmarkWriter::call(bool Twin) const {
  auto Pass = [&](const Parameter &P) {
    if (P.Offset && Twin)
      return "";
    if (P.How == Parameter::Referred)
      return "static_cast<$_T#>(*__a#)";
    if (P.How == Parameter::Loaded || (P.MustCopy && P.How == Parameter::Local))
      return "__a#";
    if (P.MustCopy && P.How == Parameter::Moved && !Twin)
      return "*($_V# *)@";
    if (isChainHead(P))
      return P.How == Parameter::Shared ? "__a#" : "static_cast<$_V# &&>(__a#)";
    if (liesInSlot(P))
      return "static_cast<$_V# &&>(*($_V# *)@)";
    return P.How == Parameter::Local ? "static_cast<$_V# &&>(__a#)" : "*__a#";
  };
  std::string Arguments = each(
      [&](const Parameter &P) {
        return S.OnObject && &P == S.Parameters.data() ? "" : Pass(P);
      },
      ", ");
  if (Twin)
    return expand("$_twin(") + Arguments + ")";
  for (unsigned I = 0; I < S.MainArguments; ++I)
    Arguments +=
        I ? expand(", __jitbench_words(#)", I) : "(int)(long)__shared[0]";
  return expand(any(Parameter::InPlace) ? "(($_Actual)($_Declared)" : "(") +
         (S.OnObject ? expand(Pass(S.Parameters[0])) : "") + S.Callee + ")(" +
         Arguments + ")";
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
  std::string Address = addressOf("__r");
  return (IsC ? "{ __auto_type __r = " : "{ auto &&__r = ") + Call + "; " +
         Barrier(Registers.empty() ? "\"r\"(" + Address + ")"
                                   : operands(Registers, "", "__r", Address)) +
         " }";
}

void BenchmarkWriter::writeLoop(Loop Kind) {
  bool Twin = Kind == Loop::Empty;
  define(harness::Loops[static_cast<int>(Kind)] +
             std::string(Steady ? harness::Steady : ""),
         expand("void **__shared, $_Slot *__slot, unsigned long __left"),
         S.Attributes);
  std::string Copy = Twin ? hideArguments(true) + call(true) +
                                "; __asm__ __volatile__(\"\" : : : \"memory\");"
                          : "{\n" + loadArguments() + hideArguments(false) +
                                keep(call(false)) + " }";
  Copy += usesSlots() && !Steady ? " ++__slot;\n" : "\n";
  Out += declareInputs(Twin) + "#pragma GCC unroll 1\ndo {\n";
  for (unsigned I = 0; I < callsPerIteration(Kind); ++I)
    Out += Copy;
  Out += "} while (--__left);\n";
  if (S.Chained)
    Out += "{\n" + (Twin ? "" : loadArguments()) + hideArguments(Twin) + "}\n";
  Out += "}\n";
}

void BenchmarkWriter::writeCall() {
  define(harness::Call,
         expand("void **__shared, $_Slot *__slot, void (*__report)(void **)"),
         S.Attributes);
  Out += declareInputs(false) + "void *__where[] = {" +
         each([](const Parameter &P) {
           return P.How == Parameter::Local
                      ? "(void *)__builtin_addressof(__a#), "
                  : P.How == Parameter::Shared ? "(void *)__a#, "
                                               : "@, ";
         }) +
         "0};\n__report(__where);\n" + loadArguments();
  if (S.Result == Signature::Nothing)
    Out += call(false) + ";\n";
  else
    Out += (IsC ? "__auto_type __r = " : "auto &&__r = ") + call(false) +
           ";\n__where[" + std::to_string(S.Parameters.size()) +
           "] = (void *)" + addressOf("__r") + ";\n";
  Out += "__report(__where);\n}\n";
}

void BenchmarkWriter::writeTwin() {
  std::string TwinParameters = each(
      [](const Parameter &P) {
        return P.Offset ? "" : isFresh(P) ? "$_V# &&" : "$_T#";
      },
      ", ");
  Out += S.Attributes + expand("static void $_twin(") +
         (TwinParameters.empty() ? "void" : TwinParameters) + ") {}\n";
  writeLoop(Loop::Empty);
}

void BenchmarkWriter::writeCommon(const std::string &Model) {
  auto Share = [&](const char *Suffix, void (BenchmarkWriter::*Write)()) {
    if (Model.empty())
      (this->*Write)();
    else
      Out += declareAlias(S.Prefix, Model, Suffix);
  };
  writeTypes();
  writeSlot();
  Share(harness::Enter, &BenchmarkWriter::writeEnter);
  if (!S.Brief)
    Share(harness::Loops[static_cast<int>(Loop::Empty)],
          &BenchmarkWriter::writeTwin);
}

void BenchmarkWriter::writeCalls() {
  writeLoop(Loop::Single);
  if (S.Brief)
    return;
  writeLoop(Loop::Few);
  writeLoop(Loop::Many);
  Steady = S.MadeUpSize && all_of(S.Parameters, [](const Parameter &P) {
             return P.Offset
                        ? P.How == Parameter::Loaded && !P.Registers.empty()
                        : isMadeOnce(P);
           });
  if (Steady)
    for (Loop Kind : {Loop::Single, Loop::Few, Loop::Many})
      writeLoop(Kind);
  Signature Unchained = S;
  Unchained.Chained = false;
  if (S.Reports)
    BenchmarkWriter(Unchained, IsC ? Language::C : Language::Cxx, Out)
        .writeCall();
}

std::string writeBenchmark(const Signature &S, Language Kind,
                           StringMap<std::string> &Models) {
  Signature Nameless = S;
  Nameless.Prefix.clear();
  std::string Common = join(S.Enclosing, ""), Text;
  BenchmarkWriter(Nameless, Kind, Common).writeCommon("");
  auto [Model, IsFirst] = Models.try_emplace(Common, S.Prefix);
  BenchmarkWriter Writer(S, Kind, Text);
  Writer.writeCommon(IsFirst ? "" : Model->second);
  Writer.writeCalls();
  return Text;
}

} // namespace jitbench
