// The options that override a preset.

#include "Parsing.h"
#include "jitbench/ABI/Protocol.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Options/Sweep.h"
#include <random>

using namespace llvm;
using namespace jitbench::option;

namespace jitbench {

constexpr unsigned MaxSampleCount = 1'000'000;

Expected<unsigned> readCount(StringRef Text, unsigned Least, unsigned Most) {
  unsigned Count = 0;
  if (Text.trim().getAsInteger(10, Count) || Count < Least || Count > Most)
    return createStringError("needs a whole number from " + Twine(Least) +
                             " to " + formatCount(Most));
  return Count;
}

Expected<double> readDuration(StringRef Text) {
  constexpr double WeekNs = 7 * 86400e9;
  if (std::optional<double> Ns = parseDuration(Text);
      Ns && *Ns > 0 && *Ns <= WeekNs)
    return *Ns;
  return createStringError("needs a time with its unit, above zero and within "
                           "a week, as in 200us or 1s");
}

Expected<double> readSize(StringRef Text) {
  if (std::optional<double> Bytes = parseSize(Text);
      Bytes && *Bytes > 0 && *Bytes < 0x1p60)
    return *Bytes;
  return createStringError("needs a size with its unit, as in 512M or 2G");
}

Expected<double> readFraction(StringRef Text) {
  std::optional<double> Value = parseFraction(Text);
  if (!Value)
    return createStringError("needs a fraction, as in 0.05 or 5%");
  if (*Value >= 1 && !Text.contains('%'))
    return createStringError(
        "needs a fraction below 1, or a percent sign, as in 0.05 or 5%");
  return *Value;
}

Expected<std::vector<unsigned>> readThreads(StringRef Text) {
  std::vector<unsigned> Counts;
  // The list's own errors would speak of --set.
  for (const std::string &Value :
       expectedToOptional(parseSweep("threads=" + Text.str()))
           .value_or(Sweep{"", {""}})
           .Values)
    if (errorToBool(readCount(Value, 1, protocol::MaxThreads)
                        .moveInto(Counts.emplace_back())))
      return createStringError("needs different counts from 1 to " +
                               Twine(protocol::MaxThreads) +
                               ", as in 1,2,4 or 1..16*2");
  return Counts;
}

static Expected<double> readProperFraction(StringRef Text) {
  Expected<double> Value = readFraction(Text);
  if (Value && (*Value <= 0 || *Value > 0.999999))
    return createStringError("must lie between 0 and 100%");
  return Value;
}

Error blame(const GivenOption &Culprit, Error Problem) {
  return Problem ? createStringError(Culprit.Spelling + " " +
                                     toString(std::move(Problem)))
                 : Error::success();
}

static Error readMinTime(StringRef Text, Settings &S) {
  if (Text.consume_back("x"))
    return readCount(Text, 1, UINT32_MAX).moveInto(S.FixedCalls);
  if (Error E = readDuration(parseNumber(Text) ? Text.str() + "s" : Text.str())
                    .moveInto(S.MinTimeNs))
    return E;
  S.MaxSamples = MaxSampleCount;
  if (S.TimeLimitNs)
    S.TimeLimitNs = *S.TimeLimitNs + S.MinTimeNs;
  return Error::success();
}

static Error applyCount(const GivenOption &Given, Settings &S) {
  Expected<unsigned> Count = readCount(Given.Value, 1, MaxSampleCount);
  if (!Count)
    return Count.takeError();
  if (Given.Id != OPT_max_samples) {
    S.MinSamples = S.TrustedSamples = *Count;
    S.MaxSamples = std::max(S.MaxSamples, *Count);
  }
  if (Given.Id != OPT_min_samples) {
    S.MaxSamples = *Count;
    S.MinSamples = std::min(S.MinSamples, *Count);
    S.TrustedSamples = std::min(S.TrustedSamples, *Count);
  }
  return Error::success();
}

static Error apply(const GivenOption &Given, Settings &S) {
  StringRef Text = Given.Value;
  switch (Given.Id) {
  case OPT_warmups:
    return readCount(Text, 0, MaxSampleCount).moveInto(S.Warmups);
  case OPT_samples:
  case OPT_min_samples:
  case OPT_max_samples:
    return applyCount(Given, S);
  case OPT_seed:
    return readCount(Text, 0, UINT32_MAX).moveInto(S.Seed);
  case OPT_margin:
    S.LoosestMargin.reset();
    return readProperFraction(Text).moveInto(S.Margin);
  case OPT_confidence:
    return readProperFraction(Text).moveInto(S.Confidence);
  case OPT_noise:
    return readProperFraction(Text).moveInto(S.NoiseThreshold);
  case OPT_statistic:
    return readWord<Statistic>(Text).moveInto(S.Reported);
  case OPT_compensation:
    return readWord<Compensation>(Text).moveInto(S.Method);
  case OPT_predictor:
    return readWord<Predictor>(Text).moveInto(S.Branches);
  case OPT_batch_time:
    S.AdaptBatch = false;
    return readDuration(Text).moveInto(S.BatchNs);
  case OPT_metric:
    return readWord<Metric>(Text).moveInto(S.Compared);
  case OPT_time_limit:
    S.ExtendsGates = false;
    return readDuration(Text).moveInto(S.TimeLimitNs);
  case OPT_benchmark_min_time:
    return readMinTime(Text, S);
  default:
    return Error::success();
  }
}

/// A count gives way to one in a later list, but not to one beside it.
static Error checkCounts(ArrayRef<GivenOption> Given) {
  for (const GivenOption &Low : Given)
    for (const GivenOption &High : Given)
      if (Low.List == High.List && Low.Id != High.Id &&
          is_contained({OPT_min_samples, OPT_samples}, Low.Id) &&
          is_contained({OPT_max_samples, OPT_samples}, High.Id) &&
          parseNumber(Low.Value) > parseNumber(High.Value))
        return createStringError(Low.Spelling + " is more than " +
                                 High.Spelling);
  return Error::success();
}

Expected<Settings> readSettings(ArrayRef<GivenOption> Given) {
  Experiment Preset = Experiment::Auto;
  for (const GivenOption &Option : Given)
    if (Error E =
            Option.Id == OPT_experiment
                ? blame(Option,
                        readWord<Experiment>(Option.Value).moveInto(Preset))
                : Error::success())
      return E;
  Settings S = presetSettings(Preset);
  // One for the whole run, however often its options are read.
  static const uint32_t Seed = std::random_device()();
  S.Seed = Seed;
  for (const GivenOption &Option : Given)
    if (Error E = blame(Option, apply(Option, S)))
      return E;
  if (Error E = checkCounts(Given))
    return E;
  if (S.MinSamples == S.MaxSamples &&
      any_of(Given, [](const GivenOption &Option) {
        return Option.Id == OPT_samples;
      }))
    S.Margin.reset();
  return S;
}

} // namespace jitbench
