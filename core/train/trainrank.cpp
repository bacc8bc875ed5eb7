#include "core/train/trainrank.h"

#include "core/base/error.h"
#include "core/settings/recipes.h"
#include "core/settings/settingnames.h"
#include "core/train/data/sampler.h"
#include "core/train/distributed/dataparallel.h"
#include "core/train/models/layers.h"
#include "core/train/systeminfo.h"
#include "core/train/trainer.h"

#include <iostream>

namespace rundiff::train {
namespace {

struct RecipeFactories {
    Dataset (*loadData)(const Properties& settings);
    ModelFactory* makeModel;
};

RecipeFactories getRecipeFactories(const std::string& recipe)
{
    const std::map<std::string, RecipeFactories> factories{
        {"mlp", {loadImages, makeMlp}},       {"lenet", {loadImages, makeLenet}},
        {"resnet", {loadImages, makeResnet}}, {"preact", {loadImages, makePreact}},
        {"lstm", {loadAddingTask, makeLstm}}, {"vae", {loadImages, makeVae}},
        {"gpt", {loadText, makeGpt}},         {"two-heads", {loadImages, makeTwoHeads}},
    };
    return factories.at(recipe);
}

/// For a flag that not every recipe has.
bool isFlagEnabled(const Properties& settings, const std::string& flag)
{
    return settings.contains(flag) && getSetting<bool>(settings, flag);
}

Properties resolveRequestSettings(const TrainingRequest& request, const RankConfig& rankConfig)
{
    Properties requestedSettings = request.settings;
    const Value& requestedWorldSize =
        requestedSettings.emplace(setting::worldSize, std::int64_t{rankConfig.worldSize}).first->second;
    if (!isSameValue(requestedWorldSize, std::int64_t{rankConfig.worldSize})) {
        throw Error(defineMessage("training.world_size_mismatch",
                                  "world_size is %1, but the number of started ranks is %2. Start multiple ranks with "
                                  "`rundiff train`, torchrun or srun.")
                        .arg(toString(requestedWorldSize), rankConfig.worldSize));
    }
    return resolveSettings(findRecipe(request.recipe), requestedSettings);
}

journal::Writer openJournal(const TrainingRequest& request, const Properties& settings,
                            const DeviceConfig& deviceConfig, const RankConfig& rankConfig)
{
    std::error_code error;
    if (std::filesystem::create_directories(request.journalDirectory, error); error) {
        throw Error(defineMessage("training.create_directory_failed", "Cannot create the journal directory %1: %2")
                        .arg(request.journalDirectory, error));
    }
    journal::Writer journal(journal::makeFilePath(request.journalDirectory, rankConfig.rank));
    if (rankConfig.rank == 0) {
        journal.writeRecipe(request.recipe);
        journal.writeProperties(journal::Section::Settings, settings);
        journal.writeProperties(journal::Section::Packages, describePackages(deviceConfig));
        journal.writeProperties(journal::Section::Hardware, describeHardware(deviceConfig, rankConfig));
    }
    journal.writeProgress(0);
    return journal;
}

/// LibTorch appends a stack trace and developer notes to its error messages.
std::string getFirstLine(const std::exception& error)
{
    const std::string_view message = error.what();
    return std::string(message.substr(0, message.find('\n')));
}

void trainAndCloseJournal(const RankContext& context, journal::Writer& journal)
{
    try {
        trainRank(context, journal);
        context.group.shutDown();
    } catch (const UnusedParametersError& error) {
        journal.writeProperties(journal::Section::SuggestedSettings, {{setting::findUnusedParameters, true}});
        journal.writeEnd(RunStatus::Failed, error.getMessage());
        // All ranks fail here. The barrier lets each record its error before the launcher kills the rest.
        context.group.shutDown();
        throw;
    } catch (const Error& error) {
        journal.writeEnd(RunStatus::Failed, error.getMessage());
        throw;
    } catch (const std::exception& error) {
        journal.writeEnd(RunStatus::Failed, getFirstLine(error));
        throw;
    }
    journal.writeEnd(RunStatus::Finished);
}

void prepareAndTrain(const TrainingRequest& request)
{
    const RankConfig rankConfig = readRankConfig(request.rendezvousFile);
    const Properties settings = resolveRequestSettings(request, rankConfig);
    const DeviceConfig deviceConfig = setUpDevice(settings, rankConfig);
    const RecipeFactories factories = getRecipeFactories(request.recipe);

    Dataset data = factories.loadData(settings);
    if (countStepsPerEpoch(data.training.size(), settings, rankConfig) == 0) {
        throw Error(defineMessage("training.batch_size_too_large", "batch_size %1 exceeds the %2 training samples.")
                        .arg(toString(settings.at(setting::batchSize)), data.training.size()));
    }
    at::manual_seed(getSetting<std::int64_t>(settings, setting::seed) +
                    (isFlagEnabled(settings, setting::seedPerRank) ? rankConfig.rank : 0));
    // Initialize on the CPU, so that a seed gives the same weights on every device.
    const std::shared_ptr<Model> model = factories.makeModel(settings, data);
    model->to(deviceConfig.device);
    data.training = data.training.to(deviceConfig.device);
    data.validation = data.validation.to(deviceConfig.device);

    std::cerr << describeRank(deviceConfig, rankConfig) << '\n';
    const ProcessGroup group(rankConfig, deviceConfig.device, deviceConfig.backend);
    if (isFlagEnabled(settings, setting::syncBatchnorm) && group.getWorldSize() > 1) {
        BatchNorm::enableSynchronization(*model, group);
    }
    journal::Writer journal = openJournal(request, settings, deviceConfig, rankConfig);
    trainAndCloseJournal({settings, rankConfig, group, data, *model}, journal);
}

} // namespace

void runTraining(const TrainingRequest& request)
{
    try {
        prepareAndTrain(request);
    } catch (const c10::Error& error) {
        std::cerr << error.what() << '\n';
        throw Error(getFirstLine(error));
    }
}

} // namespace rundiff::train
