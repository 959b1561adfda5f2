// From words to a Request.

#include "Parsing.h"
#include "jitbench/ABI/PerfEvent.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Options/Request.h"
#include "jitbench/Options/Snippet.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"
#include <unistd.h>

using namespace llvm;
using namespace jitbench::option;

namespace jitbench {

namespace {
class Parser {
public:
  explicit Parser(ArrayRef<ArgumentList> Lists) : Lists(Lists) {}
  Expected<Request> parse();

private:
  Error split(size_t List);
  Error apply(const GivenOption &Option);
  Error setFilter(StringRef Pattern, bool MayExclude);
  Error addSweep(StringRef Text);
  Error addVariant(StringRef Text, StringRef Folder);
  Error addCounters(StringRef Text);

  ArrayRef<ArgumentList> Lists;
  std::vector<GivenOption> Given;
  Request O;
  std::optional<Format> Named;
  std::vector<Output> Saved;
  bool NoCache = false, TimeIdentical = false;
  Output GoogleFile{"", Format::Gbench};
};
} // namespace

static Error unknownOption(StringRef Word, const std::string &Prefix) {
  std::string Nearest;
  StringRef Name = Word.split('=').first;
  if (table().findExact(Name, Nearest, opt::Visibility()))
    return createStringError(
        Prefix + Name + (Name == Word ? " needs a value" : " takes no value"));
  bool Close = table().findNearest(Name, Nearest, opt::Visibility()) <= 2;
  return createStringError(
      Prefix + "unknown option " + Word +
      (Close ? "; did you mean " + Nearest + "?" : "; see --help"));
}

/// Sorts the words of one list into our options, compiler flags and inputs.
Error Parser::split(size_t List) {
  const auto &[Words, Folder, Origin, IsFromFile] = Lists[List];
  std::string Prefix = Origin.empty() ? "" : Origin + ": ";
  std::vector<const char *> Pointers;
  Pointers.reserve(Words.size());
  for (const std::string &Word : Words)
    Pointers.push_back(Word.c_str());
  opt::InputArgList Arguments(Pointers.data(),
                              Pointers.data() + Pointers.size());
  auto AddFlags = [&](ArrayRef<std::string> Own) {
    append_range(O.Building.CompilerFlags, rebaseFlags(Own, Folder));
    append_range(O.Building.LinkFlags, rebaseFlags(Own, Folder));
  };

  for (unsigned Next = 0; Next < Words.size();) {
    unsigned First = Next;
    StringRef Word = Words[First];
    if (Word == "--") {
      AddFlags(ArrayRef(Words).drop_front(First + 1));
      break;
    }
    if (Word == "-" || !Word.starts_with("-")) {
      O.Inputs.push_back(rebasePath(Words[Next++], Folder));
      if (isBinary(Word))
        O.Building.LinkFlags.push_back(O.Inputs.back());
      continue;
    }
    std::unique_ptr<opt::Arg> A =
        table().ParseOneArg(Arguments, Next, opt::Visibility());
    if (!A)
      return createStringError(Prefix + Word + " needs a value");
    if (auto Id = static_cast<ID>(A->getOption().getID()); Id != OPT_UNKNOWN) {
      Given.push_back({Id, A->getNumValues() ? A->getValue() : "",
                       Prefix + (Next - First > 1 ? Words[First] + " '" +
                                                        Words[First + 1] + "'"
                                                  : Words[First]),
                       List});
      continue;
    }
    // Clang takes almost any long option for one of its warnings or features.
    bool MayBeFlag = !Word.starts_with("--") ||
                     is_contained({"--std", "--stdlib", "--target", "--sysroot",
                                   "--gcc-toolchain", "--gcc-install-dir",
                                   "--include", "--param", "--coverage"},
                                  Word.split('=').first);
    size_t Length =
        MayBeFlag ? flagLength(ArrayRef(Words).drop_front(First)) : 0;
    if (!Length)
      return unknownOption(Word, Prefix);
    AddFlags(ArrayRef(Words).slice(First, Length));
    Next = First + Length;
  }
  return Error::success();
}

Error Parser::setFilter(StringRef Pattern, bool MayExclude) {
  O.Choosing.FilterExcludes = MayExclude && Pattern.consume_front("-");
  O.Choosing.Filter = MayExclude && Pattern == "all" ? "." : Pattern;
  if (std::string Problem;
      !O.Choosing.Filter.empty() && !Regex(O.Choosing.Filter).isValid(Problem))
    return createStringError("is not a regular expression: " + Problem);
  return Error::success();
}

Error Parser::addSweep(StringRef Text) {
  Expected<Sweep> Parsed = parseSweep(Text);
  if (!Parsed)
    return Parsed.takeError();
  erase_if(O.Choosing.Sweeps,
           [&](const Sweep &Earlier) { return Earlier.Name == Parsed->Name; });
  O.Choosing.Sweeps.push_back(*Parsed);
  return expandSweeps(O.Choosing.Sweeps).takeError();
}

Error Parser::addVariant(StringRef Text, StringRef Folder) {
  Variant V;
  if (Error E = parseVariant(Text, Folder).moveInto(V))
    return E;
  if (any_of(O.Building.Variants,
             [&](const Variant &Earlier) { return Earlier.Label == V.Label; }))
    return createStringError("repeats the label '" + V.Label +
                             "'; write LABEL=FLAGS");
  O.Building.Variants.push_back(V);
  return Error::success();
}

Error Parser::addCounters(StringRef Text) {
  std::vector<std::string> Known;
  for (const PerfEvent &E : PerfEvents)
    Known.emplace_back(E.Name);
  for (StringRef Name : llvm::split(Text, ','))
    if (Name = Name.trim(); Name == "all")
      O.Insight.Events = Known;
    else if (!is_contained(Known, Name))
      return createStringError("names no event in '" + Name +
                               "'; choose from all, " + join(Known, ", "));
    else if (!is_contained(O.Insight.Events, Name))
      O.Insight.Events.push_back(Name.str());
  return Error::success();
}

static Expected<Format> readGoogleFormat(StringRef Text) {
  if (Text == "console" || Text == "json" || Text == "csv")
    return Text == "console" ? Format::Table
           : Text == "json"  ? Format::Gbench
                             : Format::Csv;
  return createStringError("must be one of console, json, csv");
}

constexpr std::pair<ID, Command> Commands[] = {
    {OPT_list_only, Command::List},
    {OPT_benchmark_list, Command::List},
    {OPT_once, Command::Once},
    {OPT_debugger, Command::Once},
    {OPT_in_program_any, Command::Functions},
    {OPT_watch, Command::Watch},
    {OPT_check_machine, Command::CheckMachine},
    {OPT_clear_cache, Command::ClearCache},
    {OPT_print_lit_dir, Command::PrintLitDir},
    {OPT_print_features, Command::PrintFeatures},
    {OPT_serve, Command::Serve},
    {OPT_help, Command::Help},
    {OPT_help_format, Command::Help},
    {OPT_version, Command::Version}};

Error Parser::apply(const GivenOption &Option) {
  constexpr unsigned MaxRepetitions = 1000;
  const std::string &Text = Option.Value, &Folder = Lists[Option.List].Folder;
  const std::pair<ID, bool &> Switches[] = {
      {OPT_latency, O.Choosing.Latency},
      {OPT_bisect, O.Comparing.Bisect},
      {OPT_explain, O.Insight.Explain},
      {OPT_suggest, O.Insight.Suggest},
      {OPT_pgo, O.Building.Pgo},
      {OPT_profile, O.Insight.Profile},
      {OPT_assembly, O.Insight.Assembly},
      {OPT_ir, O.Insight.IR},
      {OPT_show_output, O.Running.ShowOutput},
      {OPT_perf_map, O.Running.PerfMap},
      {OPT_debugger, O.Running.Debugger},
      {OPT_activity, O.Writing.Shown.Activity},
      {OPT_histogram, O.Writing.Shown.Histogram},
      {OPT_time_report, O.Writing.TimeReport},
      {OPT_no_cache, NoCache},
      {OPT_long_rows, O.Writing.Shown.Long},
      {OPT_cold, O.Choosing.Regime.Cold},
      {OPT_percentiles, O.Choosing.Regime.Percentiles},
      {OPT_time_identical, TimeIdentical},
      {OPT_build_costs, O.Insight.BuildCosts}};
  for (auto [Id, Flag] : Switches)
    Flag |= Id == Option.Id;
  const std::pair<ID, std::string &> Texts[] = {
      {OPT_passes, O.Building.Passes},
      {OPT_host, O.Host},
      {OPT_cmake_target, O.Building.Target},
      {OPT_baseline, O.Comparing.Baseline},
      {OPT_bytes, O.Choosing.Regime.Bytes},
      {OPT_items, O.Choosing.Regime.Items},
      {OPT_revision, O.Writing.Shown.Revision},
      {OPT_lnt_machine, O.Writing.Shown.Machine}};
  for (auto [Id, Value] : Texts)
    Value = Id == Option.Id ? Text : Value;
  for (auto [Id, Action] : Commands)
    if (Id == Option.Id && O.Action != Command::Help)
      O.Action = Action;
  if (Text.empty() &&
      is_contained({OPT_baseline, OPT_against, OPT_function, OPT_o, OPT_p,
                    OPT_e, OPT_compiler, OPT_in_program, OPT_cmake_target,
                    OPT_bytes, OPT_items, OPT_host},
                   Option.Id))
    return createStringError("needs a value");

  std::optional<std::string> Within;
  if (Lists[Option.List].IsFromFile)
    Within = Folder.empty() ? "." : Folder;
  switch (Option.Id) {
  case OPT_setup:
    O.Choosing.Setup.push_back(Text);
    break;
  case OPT_p:
    O.Building.BuildFolder = rebasePath(Text, Folder);
    break;
  case OPT_compiler:
    O.Building.Compiler =
        StringRef(Text).contains('/') ? rebasePath(Text, Folder) : Text;
    break;
  case OPT_program_args:
    return splitWords(Text).moveInto(O.Running.Arguments);
  case OPT_program_input:
    O.Running.Input = rebasePath(Text, Folder);
    if (!sys::fs::is_regular_file(O.Running.Input) ||
        access(O.Running.Input.c_str(), R_OK))
      return createStringError("needs a regular file that can be read, since "
                               "each call reads it anew");
    break;
  case OPT_in_program:
    if (!is_contained(O.Choosing.InProgram, Text))
      O.Choosing.InProgram.push_back(Text);
    break;
  case OPT_function:
    O.Choosing.Functions.push_back(Text);
    break;
  case OPT_against:
    O.Comparing.Against =
        Text.starts_with("git:") ? Text : rebasePath(Text, Folder);
    break;
  case OPT_lnt_unit:
    if (!is_contained({"s", "ms", "us", "µs", "ns"}, Text))
      return createStringError("must be one of s, ms, us, ns");
    O.Writing.Shown.UnitNs = parseDuration("1" + Text).value_or(1);
    break;
  case OPT_o:
    Saved.push_back({rebasePath(Text, Folder), {}, Within});
    break;
  case OPT_benchmark_out:
    GoogleFile.Path = rebasePath(Text, Folder);
    GoogleFile.Within = Within;
    break;
  case OPT_benchmark_list_if:
    O.Action = meansTrue(Text) ? Command::List : O.Action;
    break;
  case OPT_filter:
  case OPT_benchmark_filter:
    return setFilter(Text, Option.Id == OPT_benchmark_filter);
  case OPT_set_values:
    return addSweep(Text);
  case OPT_threads:
    return readThreads(Text).moveInto(O.Choosing.Regime.Threads);
  case OPT_variant:
    return addVariant(Text, Folder);
  case OPT_counters:
    return addCounters(Text);
  case OPT_expect:
    return parseGate(Text, O.Choosing.Expressions)
        .moveInto(O.Comparing.Gates.emplace_back());
  case OPT_check_results:
    return readWord<ResultCheck>(Text).moveInto(O.Comparing.CheckResults);
  case OPT_help_format:
    return readWord<HelpFormat>(Text).moveInto(O.Writing.Help);
  case OPT_exit_status:
    return readWord<StatusScheme>(Text).moveInto(O.Writing.Statuses);
  case OPT_fail_if_slower:
    return readFraction(Text).moveInto(O.Comparing.FailIfSlower);
  case OPT_repetitions:
  case OPT_benchmark_repetitions:
    return readCount(Text, 1, MaxRepetitions).moveInto(O.Sampling.Repetitions);
  case OPT_timeout:
    return readDuration(Text).moveInto(O.Running.TimeoutNs);
  case OPT_memory_limit:
    return readSize(Text).moveInto(O.Running.MemoryLimit);
  case OPT_cache_size:
    return readSize(Text).moveInto(O.Building.CacheBytes);
  case OPT_format:
    return readWord<Format>(Text).moveInto(Named);
  case OPT_benchmark_format:
    return readGoogleFormat(Text).moveInto(O.Writing.Printed);
  case OPT_benchmark_out_format:
    return readGoogleFormat(Text).moveInto(GoogleFile.Kind);
  default:
    break;
  }
  return Error::success();
}

Expected<Request> Parser::parse() {
  for (size_t List = 0; List < Lists.size(); ++List)
    if (Error E = split(List))
      return E;
  for (const GivenOption &Option : std::exchange(Given, {})) {
    std::vector<GivenOption> Own{Option};
    if (Option.Id == OPT_benchmark_other ||
        Option.Id == OPT_benchmark_verbosity)
      if (Error E = blame(
              Option, translateGoogleOption(Option, O.Google).moveInto(Own)))
        return E;
    append_range(Given, Own);
  }
  // These make up one list, which the command line replaces as a whole.
  for (ID Id : {OPT_variant, OPT_function, OPT_counters}) {
    auto From = [&](bool CommandLine) {
      return [=, this](const GivenOption &Option) {
        return Option.Id == Id &&
               Lists[Option.List].Origin.empty() == CommandLine;
      };
    };
    if (any_of(Given, From(true)))
      erase_if(Given, From(false));
  }
  limitFileOptions(Given, Lists, O);
  // Gates may name these before they are given.
  for (const GivenOption &Option : Given)
    if (Option.Id == OPT_e)
      O.Choosing.Expressions.push_back(Option.Value);
  for (const GivenOption &Option : Given)
    if (Error E = blame(Option, apply(Option)))
      return E;
  if (Error E = readSettings(Given).moveInto(O.Sampling.Experiment))
    return E;
  if (Error E = chooseFormats(Saved, Named, O.Writing))
    return E;
  if (!GoogleFile.Path.empty())
    O.Writing.Files.push_back(GoogleFile);
  O.Building.CacheBytes *= !NoCache;
  // A history would have gaps, and a view of the samples nothing to show.
  O.Comparing.TimesIdentical =
      TimeIdentical || O.Action != Command::Measure ||
      O.Writing.writes(Format::Lnt) || O.Writing.writes(Format::Gbench) ||
      O.Writing.Shown.Activity || O.Writing.Shown.Histogram ||
      none_of(O.Inputs, [](const std::string &Path) {
        return sys::fs::is_directory(Path);
      });
  derive(O);
  if (Error E = checkCombinations(O, Given, Lists))
    return E;
  return O;
}

Expected<Request> parseArguments(ArrayRef<ArgumentList> Lists) {
  return Parser(Lists).parse();
}

} // namespace jitbench
