#include "core/train/data/sampler.h"

#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/randperm.h>

namespace rundiff::train {
namespace {

std::int64_t padToWorldSize(std::int64_t sampleCount, const RankConfig& rankConfig)
{
    return (sampleCount + rankConfig.worldSize - 1) / rankConfig.worldSize * rankConfig.worldSize;
}

/// Repeats `order` to `totalCount` indices and takes every worldSize-th, starting at the rank.
at::Tensor selectShard(const at::Tensor& order, std::int64_t totalCount, const RankConfig& rankConfig)
{
    return order.index_select(
        0, at::arange(totalCount).slice(0, rankConfig.rank, totalCount, rankConfig.worldSize).remainder(order.size(0)));
}

std::int64_t getEpochSeed(std::int64_t epoch, const Properties& settings, const RankConfig& rankConfig)
{
    if (rankConfig.worldSize == 1 && !getSetting<bool>(settings, setting::sameBatches)) {
        // A DataLoader samples its workers' seed from the global RNG, and then its sampler's seed.
        return at::empty({2}, at::kLong).random_()[1].item<std::int64_t>();
    }
    return getSetting<std::int64_t>(settings, setting::seed) +
           (getSetting<bool>(settings, setting::setEpoch) ? epoch : 0);
}

} // namespace

at::Tensor makeTrainingShard(std::int64_t sampleCount, std::int64_t epoch, const Properties& settings,
                             const RankConfig& rankConfig)
{
    const at::Tensor order =
        getSetting<bool>(settings, setting::shuffle)
            ? at::randperm(sampleCount, at::detail::createCPUGenerator(getEpochSeed(epoch, settings, rankConfig)),
                           at::kLong)
            : at::arange(sampleCount);
    return selectShard(order, padToWorldSize(sampleCount, rankConfig), rankConfig);
}

at::Tensor makeValidationShard(std::int64_t sampleCount, const Properties& settings, const RankConfig& rankConfig)
{
    return selectShard(at::arange(sampleCount),
                       getSetting<bool>(settings, setting::padValidation) ? padToWorldSize(sampleCount, rankConfig)
                                                                          : sampleCount,
                       rankConfig);
}

std::int64_t countStepsPerEpoch(std::int64_t sampleCount, const Properties& settings, const RankConfig& rankConfig)
{
    return padToWorldSize(sampleCount, rankConfig) / getSetting<std::int64_t>(settings, setting::batchSize);
}

} // namespace rundiff::train
