#include "core/compare/trace/gaintest.h"

#include "core/compare/align/alignment.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <utility>

namespace rundiff::tracing {
namespace {

auto selectBaselineSamples(const auto& series)
{
    return series.samples | std::views::take(series.samples.size() - series.shiftedSampleCount);
}

auto selectShiftedSamples(const auto& series)
{
    return series.samples | std::views::drop(series.samples.size() - series.shiftedSampleCount);
}

double computeSampleMedian(const auto& samples, const auto& getValue)
{
    std::vector<double> values;
    std::ranges::transform(samples, std::back_inserter(values), getValue);
    return values.empty() ? 0 : computeMedian(values);
}

/// Equal for a site in all layers of a stack.
TraceSite removeLayerIndices(TraceSite site)
{
    std::erase_if(site.module, [](char character) { return character >= '0' && character <= '9'; });
    return site;
}

} // namespace

GainTest::GainTest(const TracePair& pair, const ProducerTable& producers) : m_producers(producers)
{
    m_series.reserve(pair.getSiteCount());
}

void GainTest::addSample(std::uint64_t key, const SiteInfo* info, const Producer* producer, const Sample& sample)
{
    SiteSeries& series = m_series[key];
    // Of several micro-batches, the first represents the step.
    if (!series.samples.empty() && series.samples.back().position.step == sample.position.step) {
        return;
    }
    series.info = info;
    series.producer = producer;
    series.samples.push_back(sample);
    if (series.samples.size() > gain::baselineSampleCount + gain::shiftedSampleCount) {
        series.samples.pop_front();
    }
    if (series.samples.size() >= gain::shiftedSampleCount) {
        m_extendedSeries.push_back(&series);
    }
}

void GainTest::addTensor(Position position, const TensorComparison& tensor, const Distance& distance,
                         const InputSummary& inputs, const RoundingModel& rounding)
{
    if (!hasComparableNorm(tensor)) {
        return;
    }
    const double error = distance.relativeError;
    const Producer& producer = m_producers.getProducer(tensor);
    addSample(std::uint64_t{tensor.siteIndex} << 16 | tensor.updateIndex, &tensor.getSiteInfo(), &producer,
              {.position = position,
               .gain = computeLogNormRatio(tensor) - inputs.logNormRatio,
               .amplification = error / std::max(inputs.error, rounding.unit),
               .inputError = inputs.error,
               .isExact = inputs.hasExactNorm && hasExactNorm(tensor),
               .isLargeError = error > 2 * std::max(rounding.tolerance, float16Rounding.tolerance) &&
                               !tensor.hasFlag(TensorRecord::NonSmooth) && !tensor.hasFlag(TensorRecord::UsesRng) &&
                               !distance.isSparse && producer.module,
               .normA = tensor.a.fingerprint.norm,
               .normB = tensor.b.fingerprint.norm,
               .distance = distance});
}

void GainTest::addUpdate(Position position, const TensorComparison& tensor, const Distance& distance, double inputError)
{
    constexpr std::uint64_t updateKey = std::uint64_t{1} << 48;
    addSample(updateKey | tensor.updateIndex, &tensor.getSiteInfo(), nullptr,
              {.position = position,
               .gain = std::log(distance.ratio),
               .inputError = inputError,
               .normA = tensor.a.fingerprint.norm,
               .normB = tensor.b.fingerprint.norm,
               .distance = distance});
}

double GainTest::computeInputFactor(const SiteSeries& series)
{
    const auto baselineSamples = selectBaselineSamples(series);
    const Sample& onset = series.getOnset();
    if (onset.position.step != (baselineSamples.empty() ? 0 : baselineSamples.back().position.step + 1)) {
        return gain::sparseInputFactor;
    }
    // The measured noise does not apply if the inputs' error rose too.
    const bool isMeasured = onset.isExact && baselineSamples.size() >= gain::minMeasuredSampleCount &&
                            std::ranges::any_of(baselineSamples, [&](const Sample& sample) {
                                return onset.inputError < 1.5 * sample.inputError;
                            });
    return isMeasured ? gain::measuredInputFactor : gain::unmeasuredInputFactor;
}

GainTest::Evidence GainTest::findGainShift(const SiteSeries& series)
{
    const auto baselineSamples = selectBaselineSamples(series);
    const auto shiftedSamples = selectShiftedSamples(series);
    const Sample& onset = shiftedSamples.front();
    const double error = onset.distance.relativeError;
    // A norm cannot shift by much more than the error.
    if (2 * error < gain::minSuspectShift || (series.producer && onset.inputError > gain::maxInputError)) {
        return Evidence::None;
    }
    const double baseline = computeSampleMedian(baselineSamples, &Sample::gain);
    const double sign = onset.gain > baseline ? 1 : -1;
    double shift = std::abs(onset.gain - baseline);
    for (const Sample& sample : shiftedSamples) {
        // A return towards equal gains only shows that the baseline was an outlier.
        shift = std::min({shift, sign * (sample.gain - baseline), sign * sample.gain});
    }
    // An independent error on one side adds half its square to the log norm.
    double noise = std::max(computeInputFactor(series) * onset.inputError, onset.distance.isScaled ? 0 : error * error);
    for (const Sample& sample : baselineSamples) {
        noise = std::max(noise, gain::minNoiseRatio * std::abs(sample.gain - baseline));
    }
    if (shift <= noise) {
        return Evidence::None;
    }
    if (!series.producer) {
        return shift > gain::minUpdateShift ? Evidence::Fault : Evidence::None;
    }
    if (shift > (baselineSamples.size() < gain::minMeasuredSampleCount ? gain::minInitialShift : gain::minShift)) {
        return Evidence::Fault;
    }
    return shift > gain::minSuspectShift && onset.isExact && series.producer->isLeaf &&
                   series.info->site.role != TensorRole::Gradient
               ? Evidence::Suspect
               : Evidence::None;
}

/// The median over the same site in at least two other layers.
std::optional<double> GainTest::findSiblingAmplification(const SiteSeries& series) const
{
    const TraceSite pattern = removeLayerIndices(series.info->site);
    std::vector<double> amplifications;
    for (const SiteSeries* sibling : m_extendedSeries) {
        if (sibling != &series && sibling->info->className == series.info->className &&
            removeLayerIndices(sibling->info->site) == pattern) {
            amplifications.push_back(computeSampleMedian(selectShiftedSamples(*sibling), &Sample::amplification));
        }
    }
    return amplifications.size() < 2 ? std::nullopt : std::optional(computeMedian(amplifications));
}

GainTest::Evidence GainTest::findAmplificationShift(const SiteSeries& series) const
{
    const auto baselineSamples = selectBaselineSamples(series);
    const auto shiftedSamples = selectShiftedSamples(series);
    const auto exceedsBaseline = [&](double baseline) {
        // From the second step on, the inputs include the fault's effect on the weights.
        const double minAmplification = gain::minAmplificationRatio * std::max(baseline, 1.0);
        return shiftedSamples.front().amplification > minAmplification &&
               std::ranges::all_of(shiftedSamples, [&](const Sample& sample) {
                   return sample.isLargeError && 2 * sample.amplification > minAmplification;
               });
    };
    if (!exceedsBaseline(1) || series.getOnset().inputError > gain::maxInputError ||
        computeInputFactor(series) == gain::sparseInputFactor) {
        return Evidence::None;
    }
    if (!baselineSamples.empty()) {
        const double baseline = std::ranges::max(baselineSamples | std::views::transform(&Sample::amplification));
        return exceedsBaseline(baseline) ? Evidence::Fault : Evidence::None;
    }
    // Attention and the sums of parameter gradients cancel to a degree that differs between layers.
    if (series.info->site.role == TensorRole::Gradient) {
        return Evidence::None;
    }
    const std::optional<double> baseline = series.producer->isLeaf ? findSiblingAmplification(series) : std::nullopt;
    return baseline && exceedsBaseline(*baseline) ? Evidence::Fault : Evidence::Suspect;
}

TraceDivergence GainTest::makeShiftDivergence(const SiteSeries& series)
{
    const Sample& onset = series.getOnset();
    const SiteInfo& info = *series.info;
    TraceDivergence divergence{.location = {onset.position.step, {}, onset.normA, onset.normB, info.site.phase},
                               .site = info,
                               .distance = onset.distance,
                               .inputError = onset.inputError,
                               .test = TraceDivergence::Test::Gain,
                               .sequenceIndex = onset.position.sequenceIndex};
    if (info.site.phase == Phase::Gradient) {
        divergence.location.module = info.site.module;
    } else if (series.producer) {
        divergence.location.module = series.producer->module;
        divergence.isInOpaqueRegion = series.producer->isOpaque;
    }
    // The inputs' error hides a factor from the sketch, but not from the norm.
    if (const double ratio = std::exp(onset.gain);
        !onset.distance.isScaled && std::abs(onset.gain) > 0.7 * onset.distance.relativeError) {
        divergence.distance.ratio = ratio;
        divergence.distance.isScaled = true;
    }
    return divergence;
}

std::optional<TraceDivergence> GainTest::findUnconfirmedShift()
{
    std::optional<TraceDivergence> firstShift;
    for (auto& [key, series] : m_series) {
        for (std::size_t count = 1; count < gain::shiftedSampleCount && count <= series.samples.size(); ++count) {
            series.shiftedSampleCount = count;
            if (std::max(findGainShift(series), findAmplificationShift(series)) != Evidence::Fault) {
                continue;
            }
            const auto getPosition = [](const TraceDivergence& shift) {
                return std::pair(shift.location.step, shift.sequenceIndex);
            };
            if (TraceDivergence shift = makeShiftDivergence(series);
                !firstShift || getPosition(shift) < getPosition(*firstShift)) {
                firstShift = std::move(shift);
            }
        }
        series.shiftedSampleCount = gain::shiftedSampleCount;
    }
    return firstShift;
}

GainShifts GainTest::collectShifts()
{
    GainShifts shifts;
    std::vector<const SiteSeries*> shiftedSeries;
    std::set<std::string_view> modulesWithGradients;
    std::set<std::string_view> modulesWithShiftedGradients;
    for (const SiteSeries* series : m_extendedSeries) {
        const Evidence evidence = std::max(findGainShift(*series), findAmplificationShift(*series));
        const bool isShifted = evidence == Evidence::Fault;
        if (isShifted) {
            shiftedSeries.push_back(series);
        } else if (evidence == Evidence::Suspect && !shifts.suspect) {
            shifts.suspect = makeShiftDivergence(*series);
        }
        if (series->info->site.phase == Phase::Gradient) {
            modulesWithGradients.insert(series->info->site.module);
            if (isShifted) {
                modulesWithShiftedGradients.insert(series->info->site.module);
            }
        }
    }
    m_extendedSeries.clear();
    std::ranges::sort(shiftedSeries, {}, [](const SiteSeries* series) {
        const Position& onset = series->getOnset().position;
        return std::tuple(onset.step, series->info->site.phase, onset.sequenceIndex);
    });
    for (const SiteSeries* series : shiftedSeries) {
        DivergencePoint& location = shifts.faults.emplace_back(makeShiftDivergence(*series)).location;
        if (location.phase == Phase::Gradient && modulesWithShiftedGradients.size() > 1 &&
            2 * modulesWithShiftedGradients.size() > modulesWithGradients.size()) {
            location.module.reset();
        }
    }
    return shifts;
}

} // namespace rundiff::tracing
