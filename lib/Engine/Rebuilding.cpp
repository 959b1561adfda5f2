// Builds a program again in another way, and finds its benchmarks there.

#include "Steps.h"
#include "jitbench/Insight/Insight.h"

using namespace llvm;

namespace jitbench {

Selection onlyAt(Selection Asked, const SweepPoint &Point) {
  for (Sweep &Each : Asked.Sweeps)
    for (const Assignment &Set : Point)
      if (Set.Name == Each.Name)
        Each.Values = {Set.Value};
  return Asked;
}

std::optional<Benchmark> findCounterpart(const Benchmark &Own,
                                         const Programs &Made, RunState &Run) {
  std::unique_ptr<Host> Where = Run.Where->forOtherPrograms();
  if (Made.empty() || errorToBool(Where->link(*Made.front()).takeError()))
    return std::nullopt;
  for (const Case &C :
       expectedToOptional(
           selectCases(Made, onlyAt(Run.Asked.Choosing, Own.From->Point),
                       *Where, Run.List))
           .value_or(std::vector<Case>()))
    if (C.Result.Name == Own.Id.name() &&
        C.id().Occurrence == Own.Id.Occurrence)
      return *C.Of;
  return std::nullopt;
}

Expected<Recipe> trainedRecipe(const BuiltProgram &Model, RunState &Run) {
  Selection Only = onlyAt(Run.Asked.Choosing, Model.Point);
  Only.InOneProgram = true;
  BuildLog Log;
  Expected<Recipe> Recording = forTraining(*Model.From);
  Expected<Programs> Made = Recording ? Run.Tools.build(*Recording, Only, Log)
                                      : Recording.takeError();
  if (!Made)
    return Made.takeError();
  std::unique_ptr<Host> Where = Run.Where->forOtherPrograms();
  if (Error E = Where->link(*Made->front()).takeError())
    return E;
  Expected<std::vector<Case>> All = selectCases(*Made, Only, *Where, Run.List);
  if (!All)
    return All.takeError();
  fitInputs(*All, {}, *Where);
  std::vector<std::string> Recorded;
  for (const Case &C : *All)
    if (C.Of->Found.Unsuitable.empty() &&
        Recorded.emplace_back(train(*C.Of, *Where)).empty())
      return createStringError("--pgo: '" + C.title() +
                               "' failed while its profile was recorded; run "
                               "it without --pgo to see why");
  if (Recorded.empty())
    return createStringError("--pgo: there is no benchmark to train on");
  return withProfiles(*Model.From, Recorded);
}

Error buildWithProfiles(RunState &Run) {
  for (std::shared_ptr<BuiltProgram> &B : Run.Compared) {
    if (!B->From->How.Pgo || B->From->Profile)
      continue;
    BuildLog Log;
    Expected<Recipe> Trained = trainedRecipe(*B, Run);
    Expected<Programs> Made =
        Trained ? Run.Tools.build(*Trained,
                                  onlyAt(Run.Asked.Choosing, B->Point), Log)
                : Trained.takeError();
    if (!Made)
      return Made.takeError();
    std::ranges::replace(Run.Built, B, Made->front());
    B = Made->front();
  }
  return Error::success();
}

} // namespace jitbench
