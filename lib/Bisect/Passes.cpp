// A shortened pipeline makes slow code whatever is at fault, which hides the
// cause among bystanders. So one side's pipeline is stopped after some step,
// and the other side compiles that IR to the end. Every program is then fully
// optimized, and two neighbours differ in one step alone.

#include "jitbench/Analysis/Diff.h"
#include "jitbench/Analysis/Remarks.h"
#include "jitbench/Bisect/Bisect.h"
#include "jitbench/Bisect/Search.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/Report/Wording/Messages.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <cmath>
#include <list>

using namespace llvm;

namespace jitbench {

static Message describeRatio(double Ratio, Metric By) {
  return {By == Metric::Time ? msg::TakesAsLong : msg::ExecutesAsMany,
          formatNumber(Ratio)};
}

namespace {

/// A step of one side's pipeline that makes the difference.
struct Culprit {
  const Benchmark *Side;
  std::vector<std::string> Passes;
  /// From one; zero for a difference that is there before the first.
  size_t Step;
};

struct PassBisection : Bisection {
  Unit compile(const Benchmark &Side, const Flags &More, bool EmitIR) const;
  Unit irAfter(const Benchmark &Side, size_t Limit) const;
  const Benchmark *link(const Benchmark &Side, const Unit &Compiled);
  const Benchmark *finish(const Benchmark &Side, const Unit &IR);
  std::optional<double> ratio(const Benchmark *Base, const Benchmark *Other);

  void chooseSource();
  Message blameRequiredPasses();
  std::optional<Culprit> search(const Benchmark &Side);
  Message confirm(const Culprit &Found);
  Message searchBothAtOnce();
  Message run();

  const Benchmark &otherThan(const Benchmark &Side) const {
    return &Side == &Own ? Baseline : Own;
  }
  /// By at least half of the whole difference.
  bool isSlower(double Ratio) const { return Ratio > std::sqrt(FullRatio); }

  std::vector<Listing> &Listings;

  /// The source whose compilation is searched.
  size_t Source = 0;
  Programs Kept;
  std::list<Benchmark> Built;
  std::map<std::pair<const Benchmark *, const Benchmark *>,
           std::optional<double>>
      Ratios;
};

} // namespace

static Flags limitTo(size_t Limit) {
  return {"-mllvm", "-opt-bisect-limit=" + std::to_string(Limit)};
}

Unit PassBisection::compile(const Benchmark &Side, const Flags &More,
                            bool EmitIR) const {
  CompileJob Job = Side.From->Jobs[Source];
  append_range(Job.Flags, More);
  // Numbered values would all change with one of them.
  Job.Flags.emplace_back("-fno-discard-value-names");
  Job.EmitIR = EmitIR;
  Job.KeepIR = false;
  return compileAll(Job, Cache(), Tools.Interrupted).front();
}

Unit PassBisection::irAfter(const Benchmark &Side, size_t Limit) const {
  return compile(Side, limitTo(Limit), true);
}

/// Null if it fails. Most steps change nothing, and give a program that is
/// known.
const Benchmark *PassBisection::link(const Benchmark &Side,
                                     const Unit &Compiled) {
  Benchmark S = Side;
  if (Compiled.Failed ||
      errorToBool(Tools.withObject(*Side.From, Source, Compiled.Object)
                      .moveInto(Kept.emplace_back())))
    return nullptr;
  S.From = Kept.back().get();
  for (const Benchmark *Known : {&Own, &Baseline})
    if (areIdentical(S, *Known))
      return Known;
  auto Known = find_if(
      Built, [&](const Benchmark &Other) { return areIdentical(S, Other); });
  return Known != Built.end() ? &*Known : &Built.emplace_back(S);
}

/// Has \p Side compile \p IR in place of its source.
const Benchmark *PassBisection::finish(const Benchmark &Side, const Unit &IR) {
  const CompileJob &Model = Side.From->Jobs[Source];
  return IR.Failed
             ? nullptr
             : link(Side, compileAll(CompileJob{.Path = Model.Path,
                                                .Text = IR.Object,
                                                .Kind = Language::IR,
                                                .Flags = Model.Flags,
                                                .Compiler = Model.Compiler,
                                                .Passes = Model.Passes,
                                                .IsLibrary = true},
                                     Cache(), Tools.Interrupted)
                              .front());
}

std::optional<double> PassBisection::ratio(const Benchmark *Base,
                                           const Benchmark *Other) {
  if (!Base || !Other || Tools.Interrupted())
    return std::nullopt;
  if (Base == Other)
    return 1;
  auto [Known, IsNew] = Ratios.try_emplace({Base, Other});
  // A step has only to tell no difference from the whole of it.
  if (IsNew)
    Known->second = RatioOf(*Base, *Other, std::pow(FullRatio, 0.25) - 1);
  return Known->second;
}

/// The one whose object makes the baseline slowest, when it is the variant's.
void PassBisection::chooseSource() {
  Source = Own.Source;
  size_t Sources =
             std::min(Own.From->Units.size(), Baseline.From->Units.size()),
         Best = Source;
  double Most = 1;
  for (Source = 0; Sources > 1 && Source < Sources; ++Source)
    if (double Ratio = ratio(&Baseline, link(Baseline, Own.From->Units[Source]))
                           .value_or(0);
        Ratio > Most) {
      Most = Ratio;
      Best = Source;
    }
  Source = Best;
}

/// The bodies of functions, without metadata and without the harness's further
/// copies of the same code.
static std::string bodiesIn(StringRef Module) {
  static const Regex Repeats("__jitbench_.*_(few|many|empty|call|steady)");
  std::string Text;
  bool Within = false;
  for (StringRef Line : split(Module, '\n')) {
    Within |= Line.starts_with("define ") && !Repeats.match(Line);
    if (Within && !Line.trim().empty())
      Text += Line.substr(0, std::min({Line.find(", !"), Line.find(" !dbg"),
                                       Line.find(" ; preds")}))
                  .rtrim()
                  .str() +
              "\n";
    Within &= Line != "}";
  }
  return Text;
}

static Listing listChange(const Message &Title, const Unit &Before,
                          const Unit &After) {
  constexpr size_t MaxLines = 80;
  std::string Changes =
      diffText(bodiesIn(Before.Object), bodiesIn(After.Object));
  auto Lines = to_vector(split(StringRef(Changes).rtrim(), '\n'));
  std::string Shown = join(ArrayRef(Lines).take_front(MaxLines), "\n");
  return {word(Title),
          Changes.empty() ? word(msg::OnlyAttributes)
          : Lines.size() > MaxLines
              ? word({msg::MoreLines, Shown, Lines.size() - MaxLines})
              : Shown + "\n"};
}

/// No limit stops a pass that calls itself required, as a plugin's often does.
Message PassBisection::blameRequiredPasses() {
  CompileJob Without = Own.From->Jobs[Source];
  erase_if(Without.Flags, [&](const std::string &Flag) {
    return Flag.starts_with("-fpass-plugin=") &&
           !is_contained(Baseline.From->Jobs[Source].Flags, Flag);
  });
  if (Without.Flags == Own.From->Jobs[Source].Flags || !Without.Passes.empty())
    return {};
  if (Without.Compiler.empty())
    Without.Compiler = builtinCompilerProgram();
  BuiltProgram Program{.Jobs = Own.From->Jobs};
  Program.Jobs[Source] = Without;
  Benchmark Plain{.From = &Program};

  Flags Listing = limitTo(0);
  append_range(Listing, Flags{"-Xclang", "-fdebug-pass-manager"});
  std::set<std::string> Names =
      readPassNames(compile(Own, Listing, true).Diagnostics);
  for (const std::string &Usual :
       readPassNames(compile(Plain, Listing, true).Diagnostics))
    Names.erase(Usual);
  std::optional<double> Ratio =
      Names.empty() ? std::nullopt
                    : ratio(link(Own, compile(Plain, {}, false)), &Own);
  if (!Ratio || !isSlower(*Ratio))
    return {};
  // The plugin may have optional passes too, which went with it.
  auto NameOf = [](StringRef Step) { return Step.split(" on ").first.str(); };
  auto OptionalOf = [&](const Benchmark &Side) {
    std::set<std::string> Found;
    for (StringRef Step : readPasses(irAfter(Side, NoLimit).Diagnostics))
      Found.insert(NameOf(Step));
    return Found;
  };
  std::set<std::string> Added =
      set_difference(OptionalOf(Own), OptionalOf(Plain));
  if (std::optional<Culprit> Found = Added.empty() ? std::nullopt : search(Own);
      Found && Found->Step &&
      Added.contains(NameOf(Found->Passes[Found->Step - 1])))
    return confirm(*Found);
  Listings.push_back(listChange(msg::PluginTitle, compile(Plain, {}, true),
                                compile(Own, {}, true)));
  return {msg::AtPlugin, join(Names, ", "), describeRatio(*Ratio, By)};
}

/// In the variant's pipeline, the step that makes the code slow for good; in
/// the baseline's, the one that makes it fast for good.
std::optional<Culprit> PassBisection::search(const Benchmark &Side) {
  auto Carries = [&](const Unit &IR) -> std::optional<bool> {
    std::optional<double> Ratio = ratio(&Baseline, finish(otherThan(Side), IR));
    return Ratio ? std::optional(isSlower(*Ratio) == (&Side == &Own))
                 : std::nullopt;
  };
  auto CarriesAfter = [&](size_t Limit) {
    return Carries(irAfter(Side, Limit));
  };
  Unit Whole = irAfter(Side, NoLimit);
  if (Carries(Whole) != true)
    return std::nullopt;
  Culprit Found{&Side, readPasses(Whole.Diagnostics), 0};
  std::optional<bool> AtOnce = CarriesAfter(0);
  std::optional<size_t> Step =
      AtOnce == true ? 0
      : AtOnce       ? findFirst(Found.Passes.size(), CarriesAfter)
                     : std::nullopt;
  if (!Step)
    return std::nullopt;
  Found.Step = *Step;
  return Found;
}

static Message describeStep(PassList Passes, size_t Step) {
  static const Regex Harness("__jitbench_[0-9_]+[a-z_]+");
  return {msg::PassNumber, Step, Passes.size(),
          Harness.sub(word(msg::TimingLoop), Passes[Step - 1])};
}

Message PassBisection::confirm(const Culprit &Found) {
  const Benchmark &Side = *Found.Side;
  if (!Found.Step) {
    Listings.push_back(
        listChange(msg::FrontEndTitle, irAfter(Baseline, 0), irAfter(Own, 0)));
    return msg::AtFrontEnd;
  }
  Unit Before = irAfter(Side, Found.Step - 1),
       After = irAfter(Side, Found.Step);
  const Benchmark *Off = finish(otherThan(Side), Before),
                  *On = finish(otherThan(Side), After);
  bool Harms = &Side == &Own;
  Listings.push_back(listChange(Harms ? msg::PassTitle : msg::BaselinePassTitle,
                                Before, After));

  // What the search has timed has been chosen for its time, so this is anew.
  Ratios.clear();
  std::optional<double> Ratio = Harms ? ratio(Off, On) : ratio(On, Off);
  Message Evidence = msg::StepNotTimed;
  if (Ratio)
    Evidence = {isSlower(*Ratio) ? msg::StepConfirmed : msg::StepShared,
                Message(Harms ? msg::WithStep : msg::WithoutStep,
                        describeRatio(*Ratio, By))};
  return {Harms ? msg::AtHarmfulPass : msg::AtMissedPass,
          describeStep(Found.Passes, Found.Step), Evidence};
}

/// For the code generator, and for compilers that cannot read each other's IR.
Message PassBisection::searchBothAtOnce() {
  auto Limited = [&](const Benchmark &Side, size_t Limit) {
    return compile(Side, limitTo(Limit), false);
  };
  std::vector<std::string> Passes =
      readPasses(Limited(Own, NoLimit).Diagnostics);
  std::optional<size_t> Step = findSlowingPass(
      readPasses(Limited(Baseline, NoLimit).Diagnostics), Passes, FullRatio,
      [&](size_t BaselineLimit, size_t OwnLimit) {
        return ratio(link(Baseline, Limited(Baseline, BaselineLimit)),
                     link(Own, Limited(Own, OwnLimit)));
      });
  if (!Step)
    return msg::NoPassLimit;
  return *Step ? Message(msg::FallsBehind, describeStep(Passes, *Step))
               : msg::AtNoPass;
}

Message PassBisection::run() {
  for (const Benchmark *Side : {&Baseline, &Own})
    if (const std::string &Compiler = Side->From->From->How.Compiler;
        !Compiler.empty() && !clangMajorOf(Compiler))
      return {msg::NotClang, Compiler};
  chooseSource();
  const CompileJob &Job = Own.From->Jobs[Source];
  if (Job.Text != Baseline.From->Jobs[Source].Text)
    return {msg::OtherSource, Job.Path};
  if (Job.LinkTime)
    return searchBothAtOnce();
  auto Placed = [&](const Message &Found) {
    return Own.From->Jobs.size() > 1 ? Message(msg::InSource, Found, Job.Path)
                                     : Found;
  };
  if (Message Found = blameRequiredPasses())
    return Placed(Found);
  // Whatever follows the first difference may be only its effect.
  std::optional<Culprit> Gain = search(Baseline), Harm = search(Own);
  if (Gain && Harm &&
      !comesFirst(Gain->Passes, Gain->Step, Harm->Passes, Harm->Step))
    Gain.reset();
  if (Gain || Harm)
    return Placed(confirm(Gain ? *Gain : *Harm));
  return searchBothAtOnce();
}

Message bisectPasses(const Bisection &Task, std::vector<Listing> &Listings) {
  return PassBisection{Task, Listings}.run();
}

} // namespace jitbench
