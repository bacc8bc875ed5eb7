#include "core/train/data/dataset.h"

#include "core/base/error.h"
#include "core/settings/settingnames.h"
#include "core/settings/settings.h"
#include "core/train/data/corpus.h"
#include "core/train/data/images.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/_unique.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/rand.h>
#include <ATen/ops/randint.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>

namespace rundiff::train {
namespace {

/// An epoch is 50 steps at the default batch size.
constexpr int generatedTrainingCount = 3200;
/// Not divisible by 2, 3 or 4 ranks, so that `pad_validation` has an effect.
constexpr int generatedValidationCount = 1001;

/// Empty when the data is to be generated.
std::filesystem::path getDataDirectory(const Properties& settings)
{
    std::filesystem::path directory = getSetting<std::string>(settings, setting::data);
    if (!directory.empty() && !std::filesystem::is_directory(directory)) {
        throw Error(
            defineMessage("data.directory_not_found", "The data directory %1 does not exist. Check the setting data.")
                .arg(directory));
    }
    return directory;
}

at::Tensor toByteTensor(std::string& bytes)
{
    return at::from_blob(bytes.data(), {std::ssize(bytes)}, at::kByte);
}

Samples toSamples(Images& images)
{
    return {toByteTensor(images.pixels).to(at::kFloat).div_(255).view({-1, 1, images.rowCount, images.columnCount}),
            toByteTensor(images.labels).to(at::kLong)};
}

Dataset splitDataset(std::int64_t trainingSize, const Samples& samples)
{
    return {{samples.inputs.slice(0, 0, trainingSize), samples.targets.slice(0, 0, trainingSize)},
            {samples.inputs.slice(0, trainingSize), samples.targets.slice(0, trainingSize)}};
}

} // namespace

Samples Samples::selectRows(const at::Tensor& indices) const
{
    return {inputs.index_select(0, indices), targets.index_select(0, indices)};
}

Dataset loadImages(const Properties& settings)
{
    const std::filesystem::path directory = getDataDirectory(settings);
    ImageSet images =
        directory.empty() ? generateDigits(generatedTrainingCount, generatedValidationCount) : readMnist(directory);
    Dataset data{toSamples(images.training), toSamples(images.validation)};
    data.classCount = data.training.targets.max().maximum(data.validation.targets.max()).item<std::int64_t>() + 1;
    return data;
}

Dataset loadAddingTask(const Properties& settings)
{
    constexpr std::int64_t sampleCount = generatedTrainingCount + generatedValidationCount;
    const std::int64_t length = getLayerSizes(settings)[1];
    const at::Generator generator = at::detail::createCPUGenerator(0);
    const at::Tensor numbers = at::rand({sampleCount, length}, generator);
    const at::Tensor mask = at::zeros({sampleCount, length});
    // One marked position in each half, which forces a long-range dependency.
    mask.scatter_(1, at::randint(0, length / 2, {sampleCount, 1}, generator), 1);
    mask.scatter_(1, at::randint(length / 2, length, {sampleCount, 1}, generator), 1);
    return splitDataset(generatedTrainingCount, {at::stack({numbers, mask}, 2), numbers.mul(mask).sum(1, true)});
}

Dataset loadText(const Properties& settings)
{
    const std::filesystem::path directory = getDataDirectory(settings);
    const std::int64_t contextLength = getLayerSizes(settings)[3];
    std::string text =
        directory.empty()
            ? generateAdditionText((generatedTrainingCount + generatedValidationCount) * contextLength + 1)
            : readCorpus(directory);
    const std::int64_t sampleCount = (std::ssize(text) - 1) / contextLength;
    if (sampleCount < 2) {
        throw Error(defineMessage("data.text_too_short",
                                  "%1 has %2 bytes of text, too few for two sequences of context length %3.")
                        .arg(directory, text.size(), contextLength));
    }
    const auto [vocabulary, tokens] = at::_unique(toByteTensor(text), true, true);
    const Samples samples{tokens.narrow(0, 0, sampleCount * contextLength).view({sampleCount, contextLength}),
                          tokens.narrow(0, 1, sampleCount * contextLength).view({sampleCount, contextLength})};
    Dataset data = splitDataset(directory.empty() ? generatedTrainingCount : sampleCount * 9 / 10, samples);
    data.classCount = vocabulary.size(0);
    return data;
}

} // namespace rundiff::train
