#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

#include <algorithm>

namespace rundiff {
namespace {

using enum SettingType;

/// The first choice is the default.
Setting makeChoiceSetting(std::string_view name, std::vector<std::string_view> choices, TranslatableString label,
                          TranslatableString help)
{
    return {.name = name,
            .type = Choice,
            .defaultValue = std::string(choices.front()),
            .label = label,
            .help = help,
            .choices = std::move(choices)};
}

/// Ordered so that the most common causes of divergence come first.
std::vector<Setting> makeTrainingSettings()
{
    return {
        {setting::inplace, Flag, false, translate("Settings", "In-place operations"),
         translate("Settings", "Let activations and dropout overwrite their input.")},
        {setting::findUnusedParameters, Flag, false, translate("Settings", "Find unused parameters"),
         translate("Settings", "Let DDP detect parameters that receive no gradient; otherwise they are an error.")},
        {setting::syncBatchnorm, Flag, false, translate("Settings", "Synchronize batch norm"),
         translate("Settings", "Compute batch norm statistics across all ranks instead of per rank.")},
        {setting::setEpoch, Flag, true, translate("Settings", "Reshuffle each epoch"),
         translate("Settings", "Call the sampler's set_epoch(); otherwise every epoch has the same sample order.")},
        {setting::worldSize, Integer, std::int64_t{1}, translate("Settings", "Ranks"),
         translate("Settings", "Number of DDP processes. Each batch is sharded across them."), 1, 4096},
        {setting::seed, Integer, std::int64_t{0}, translate("Settings", "Seed"),
         translate("Settings", "RNG seed for weight initialization, sample order, dropout and noise.")},
        {setting::steps, Integer, std::int64_t{1000}, translate("Settings", "Steps"),
         translate("Settings", "Number of training steps, each on one global batch."), 1},
        {setting::batchSize, Integer, std::int64_t{64}, translate("Settings", "Batch size"),
         translate("Settings", "Global batch size: samples per step across all ranks."), 1},
        {setting::accumulate, Integer, std::int64_t{1}, translate("Settings", "Micro-batches"),
         translate("Settings", "Gradient accumulation steps: micro-batches per rank and step."), 1},
        makeChoiceSetting(setting::optimizer, {"sgd", "adam", "adamw"}, translate("Settings", "Optimizer"),
                          translate("Settings", "As in torch.optim.")),
        {setting::lr, Number, 0.05, translate("Settings", "Learning rate"),
         translate("Settings", "The optimizer's base learning rate.")},
        {setting::momentum, Number, 0.9, translate("Settings", "Momentum"),
         translate("Settings", "SGD's momentum, or Adam's first beta."), 0, 0.9999},
        {setting::weightDecay, Number, 0.0, translate("Settings", "Weight decay"),
         translate("Settings", "L2 penalty added to the gradient; decoupled weight decay for adamw.")},
        makeChoiceSetting(setting::schedule, {"constant", "linear", "cosine", "step", "warmup"},
                          translate("Settings", "Schedule"), translate("Settings", "Learning rate schedule.")),
        {setting::clipNorm, Number, 0.0, translate("Settings", "Clip gradient norm"),
         translate("Settings", "Maximum gradient norm per optimizer. 0 disables clipping.")},
        makeChoiceSetting(
            setting::lossReduction, {"mean", "sum"}, translate("Settings", "Loss reduction"),
            translate("Settings",
                      "Backpropagate the mean or the sum of a rank's per-sample losses. The mean is always logged.")),
        {setting::tbptt, Integer, std::int64_t{0}, translate("Settings", "Truncate backpropagation"),
         translate("Settings", "Time steps after which the recurrent state is detached. 0 disables truncation.")},
        {setting::shuffle, Flag, true, translate("Settings", "Shuffle"),
         translate("Settings", "Shuffle the training samples.")},
        {setting::sameBatches, Flag, true, translate("Settings", "Rank-invariant batches"),
         translate(
             "Settings",
             "Use the same sample order for every world_size; otherwise a single rank shuffles as DataLoader does.")},
        {setting::seedPerRank, Flag, true, translate("Settings", "Per-rank seed"),
         translate("Settings",
                   "Add the rank to the seed; otherwise all ranks sample the same dropout masks and noise.")},
        {setting::padValidation, Flag, false, translate("Settings", "Pad validation"),
         translate("Settings", "Pad the validation set to a multiple of world_size, as DistributedSampler does.")},
        {setting::syncMetrics, Flag, true, translate("Settings", "Synchronize metrics"),
         translate("Settings", "Reduce logged metrics across all ranks; otherwise only rank 0 is logged.")},
    };
}

/// Device, numerics, logging, data and tracing.
std::vector<Setting> makeRuntimeSettings()
{
    return {
        makeChoiceSetting(setting::device, {"auto", "cpu", "cuda"}, translate("Settings", "Device"),
                          translate("Settings", "auto selects a GPU if one is available.")),
        makeChoiceSetting(
            setting::precision, {"fp32", "bf16", "fp16"}, translate("Settings", "Precision"),
            translate(
                "Settings",
                "bf16 and fp16 use autocast; fp16 also uses loss scaling. A command accepts only fp32, which disables autocast and 16-bit casts.")),
        {setting::tf32, Flag, false, translate("Settings", "TF32"),
         translate("Settings", "Allow TF32 for matrix multiplications and convolutions on the GPU.")},
        {setting::deterministic, Flag, false, translate("Settings", "Deterministic algorithms"),
         translate("Settings", "Use only bitwise reproducible algorithms.")},
        {setting::cudaGraph, Flag, false, translate("Settings", "CUDA graph"),
         translate("Settings",
                   "Capture the forward and backward pass once and replay it. Requires a GPU and a single rank.")},
        makeChoiceSetting(
            setting::backend, {"auto", "gloo", "nccl"}, translate("Settings", "Backend"),
            translate("Settings",
                      "Process group backend. auto selects NCCL if each rank has its own GPU, otherwise Gloo.")),
        {setting::bucketCapMb, Number, 25.0, translate("Settings", "Bucket size (MB)"),
         translate("Settings", "Size of a DDP gradient bucket for all-reduce, in megabytes.")},
        {setting::threads, Integer, std::int64_t{1}, translate("Settings", "Threads"),
         translate("Settings", "CPU threads per rank."), 1, 1024},
        {setting::evalEvery, Integer, std::int64_t{100}, translate("Settings", "Evaluate every"),
         translate("Settings",
                   "Validation interval in steps; the last step is also validated. 0 disables validation.")},
        {setting::logEvery, Integer, std::int64_t{1}, translate("Settings", "Log every"),
         translate("Settings", "Logging interval in steps; the first and last step are also logged."), 1},
        {setting::data, Directory, std::string(), translate("Settings", "Data"),
         translate("Settings",
                   "Directory of MNIST-format files, optionally gzipped; .txt files for gpt. Empty: synthetic data.")},
        {setting::sizes, Sizes, std::string(), translate("Settings", "Sizes"),
         translate("Settings", "Comma-separated layer sizes. Their meaning depends on the recipe."), 1, 65536},
        {setting::trace, Flag, true, translate("Settings", "Trace"),
         translate("Settings", "Record tensor fingerprints that locate a divergence by step, phase, module and rank.")},
        {setting::traceSteps, Steps, std::string(), translate("Settings", "Steps to trace in full"),
         translate("Settings", "A:B also stores per-module fingerprints for steps A to B.")},
    };
}

std::vector<Setting> makeCommandSettings()
{
    return {
        {.name = setting::compile,
         .type = Choice,
         .defaultValue = std::string("false"),
         .label = translate("Settings", "Compiler back end"),
         .help = translate("Settings", "Overrides the back end of the script's torch.compile calls."),
         .choices = {"false", "eager", "aot_eager", "inductor"},
         .scope = SettingScope::Commands},
        {.name = setting::traceCompiled,
         .type = Flag,
         .defaultValue = false,
         .label = translate("Settings", "Trace compiled code"),
         .help = translate("Settings", "Trace the modules inside torch.compile regions. This changes operator fusion."),
         .scope = SettingScope::Commands},
        {.name = setting::python,
         .type = Program,
         .defaultValue = std::string(),
         .label = translate("Settings", "Python"),
         .help =
             translate("Settings", "Interpreter of another Python environment. Its directory is prepended to PATH."),
         .scope = SettingScope::Commands},
    };
}

} // namespace

std::span<const Setting> getSettingTable()
{
    static const std::vector<Setting> table = [] {
        std::vector<Setting> settings = makeTrainingSettings();
        std::ranges::move(makeRuntimeSettings(), std::back_inserter(settings));
        std::ranges::move(makeCommandSettings(), std::back_inserter(settings));
        for (const std::string_view name :
             {setting::seed, setting::inplace, setting::findUnusedParameters, setting::syncBatchnorm,
              setting::deterministic, setting::tf32, setting::threads, setting::worldSize, setting::steps,
              setting::sameBatches, setting::trace, setting::traceSteps, setting::precision}) {
            std::ranges::find(settings, name, &Setting::name)->scope = SettingScope::Both;
        }
        for (const std::string_view name :
             {setting::threads, setting::worldSize, setting::accumulate, setting::backend, setting::bucketCapMb,
              setting::device, setting::deterministic, setting::tf32, setting::precision, setting::cudaGraph,
              setting::findUnusedParameters, setting::syncBatchnorm, setting::inplace, setting::sameBatches,
              setting::syncMetrics, setting::lossReduction}) {
            std::ranges::find(settings, name, &Setting::name)->onlyChangesRounding = true;
        }
        return settings;
    }();
    return table;
}

} // namespace rundiff
