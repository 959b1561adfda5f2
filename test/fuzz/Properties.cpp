#include "Properties.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Frontend/OneLiner.h"
#include "jitbench/Link/Layout.h"
#include "jitbench/Options/Request.h"
#include "jitbench/Report/Report.h"
#include "jitbench/Target/Target.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

/// A refusal is fine, if it says something.
static bool explains(Error Problem) {
  return !toString(std::move(Problem)).empty();
}

static bool sweepHolds(StringRef Input) {
  Expected<Sweep> Parsed = parseSweep(Input);
  if (!Parsed)
    return explains(Parsed.takeError());
  auto Points = expectedToOptional(expandSweeps(*Parsed));
  return Points && !Points->empty() && Points->size() <= MaxSweepPoints &&
         !is_contained(Parsed->Values, "");
}

static bool gateHolds(StringRef Input) {
  Expected<Gate> Parsed = parseGate(Input);
  if (!Parsed)
    return explains(Parsed.takeError());
  return std::isfinite(Parsed->Limit) && Parsed->Limit >= 0 &&
         !Parsed->Name.empty();
}

static bool unitsHold(StringRef Input) {
  return all_of(std::array{parseNumber(Input), parseDuration(Input),
                           parseFraction(Input), parseSize(Input)},
                [](std::optional<double> Value) {
                  return !Value || (std::isfinite(*Value) && *Value >= 0 &&
                                    !formatDuration(*Value).empty());
                });
}

static bool directivesHold(StringRef Input) {
  auto Lists = readDirectives(Input, "folder/file.cpp");
  if (!Lists)
    return explains(Lists.takeError());
  Expected<Request> Parsed = parseArguments(*Lists);
  if (!Parsed)
    return explains(Parsed.takeError());
  const Settings &S = Parsed->Sampling.Experiment;
  return S.MinSamples > 0 && S.MinSamples <= S.MaxSamples && S.Confidence > 0 &&
         S.Confidence < 1 && S.BatchNs > 0;
}

/// Each expression gets a function, and the code that was typed is still there.
static bool oneLinerHolds(StringRef Input) {
  std::string Text = writeOneLiners(Input.str(), {Input.str(), "x + 1"});
  auto [First, Last] = StringRef(Text).rsplit(expressionFunction(1));
  StringRef Rest = First.split(expressionFunction(0)).second;
  for (char C : make_filter_range(Input, isAlnum))
    if (Rest = Rest.substr(Rest.find(C)); !Rest.consume_front({&C, 1}))
      return false;
  return Last.contains("x + 1");
}

static std::string written(Format Kind, const RunResults &Results) {
  std::string Text;
  raw_string_ostream Out(Text);
  writeReport(Kind, Results, {.Activity = true, .Histogram = true}, Out);
  return Text;
}

/// Whatever is accepted can be shown in every format, and saved without loss.
static bool resultsHold(StringRef Input) {
  Expected<RunResults> Read = readResults(Input);
  if (!Read)
    return explains(Read.takeError());
  for (Format Kind : {Format::Table, Format::Csv, Format::Markdown,
                      Format::Gbench, Format::Lnt})
    written(Kind, *Read);
  std::string Saved = written(Format::Json, *Read);
  auto Again = expectedToOptional(readResults(Saved));
  return Again && written(Format::Json, *Again) == Saved &&
         !StringRef(written(Format::Html, *Read)).contains("<script");
}

/// Rewriting stays within the object, and sections within the image.
static bool objectHolds(StringRef Input) {
  Expected<std::vector<ElfObject>> Objects =
      copyObjects(MemoryBufferRef(Input, "input.o"));
  if (!Objects)
    return explains(Objects.takeError());
  if (Error E = choosePlacement(*Objects, {}).takeError())
    return explains(std::move(E));
  Expected<Layout> Placed = layOut(*Objects, 16, 1);
  if (!Placed)
    return explains(Placed.takeError());
  for (const ElfObject::Section &S : Objects->front().Sections)
    if (S.Header->sh_addr &&
        S.Header->sh_addr + S.Header->sh_size > Placed->Whole.Size)
      return false;
  Error Problem = targetFamily().relaxThreadLocals(
      Objects->front(),
      [](const ElfObject::Symbol &) { return std::optional<int64_t>(-64); });
  return !Problem || explains(std::move(Problem));
}

ArrayRef<Property> parserProperties() {
  static const Property All[] = {
      {"sweep", sweepHolds},        {"gate", gateHolds},
      {"units", unitsHold},         {"directives", directivesHold},
      {"one-liner", oneLinerHolds}, {"results", resultsHold},
      {"object", objectHolds}};
  return All;
}

} // namespace jitbench
