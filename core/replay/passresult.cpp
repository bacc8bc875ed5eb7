#include "core/replay/passresult.h"

#include "core/base/error.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <format>
#include <fstream>
#include <functional>
#include <numeric>

namespace rundiff::replay {
namespace {

using nlohmann::json;

/// In the order of Boundary.
constexpr auto probeBoundaryNames = std::to_array<std::string_view>(
    {"input", "output", "output_gradient", "input_gradient", "parameter_gradient", "update"});

template <typename T>
std::optional<T> readOptional(const json& object, const char* key)
{
    const auto entry = object.find(key);
    return entry == object.end() || entry->is_null() ? std::nullopt : std::optional(entry->get<T>());
}

TensorDifference parseDifference(const json& object)
{
    const double error = object.at("error");
    return {.error = error,
            .product = object.at("product"),
            .norm = object.at("norm"),
            .mismatchCount = object.at("mismatches"),
            .effectiveError = readOptional<double>(object, "effective_error"),
            .paddingError = readOptional<double>(object, "padding_error"),
            .typicalError = object.value("typical_error", error),
            .axes = object.value("axes", std::vector<std::vector<double>>())};
}

/// By the sizes of the batch's first input, which is [sample, position, ...] for a sequence model.
std::vector<AxisKind> inferAxisKinds(const std::vector<std::int64_t>& shape, const json& batch)
{
    std::vector<AxisKind> kinds(shape.size());
    if (shape.size() < 2) {
        return kinds;
    }
    const bool isSequence = batch.at("is_sequence");
    const bool isBatchMajor = shape.front() == batch.at("sample_count");
    if (isSequence) {
        const auto position = std::find(shape.begin() + isBatchMajor, shape.end(), batch.at("row_shape").at(0));
        kinds.back() = AxisKind::Channel;
        if (position != shape.end()) {
            kinds[position - shape.begin()] = AxisKind::Position;
        }
    } else if (isBatchMajor) {
        kinds[shape.size() == 3 && batch.at("row_shape").size() > 2 ? 2 : 1] = AxisKind::Channel;
    }
    if (isBatchMajor) {
        kinds.front() = AxisKind::Sample;
    }
    return kinds;
}

Measurement parseMeasurement(const json& object, const json& batches)
{
    const auto boundaryName = std::ranges::find(probeBoundaryNames, object.at("boundary").get<std::string>());
    Measurement measurement{.key = object.at("key"),
                            .boundary = static_cast<Boundary>(boundaryName - probeBoundaryNames.begin()),
                            .module = object.at("module"),
                            .slot = object.at("slot"),
                            .owner = readOptional<std::string>(object, "owner"),
                            .isData = object.value("is_data", false),
                            .hasOwnState = object.value("has_own_state", false),
                            .shape = object.at("shape"),
                            .weightNorm = object.value("weight_norm", 0.0),
                            .reference = parseDifference(object.at("reference")),
                            .operatorIndex = readOptional<std::size_t>(object, "operator")};
    measurement.elementCount =
        std::accumulate(measurement.shape.begin(), measurement.shape.end(), 1.0, std::multiplies<double>());
    measurement.axisKinds.resize(measurement.shape.size());
    if (object.contains("fp32")) {
        measurement.fp32 = parseDifference(object.at("fp32"));
    }
    if (const auto batchIndex = readOptional<std::size_t>(object, "batch")) {
        measurement.isTraining = batches.at(*batchIndex).at("is_training");
        measurement.axisKinds = inferAxisKinds(measurement.shape, batches.at(*batchIndex));
    }
    return measurement;
}

void addMeasurement(Measurement measurement, PassResult& result)
{
    const auto [entry, isNew] =
        result.measurementIndices.try_emplace({measurement.key, measurement.isTraining}, result.measurements.size());
    if (isNew) {
        result.measurements.push_back(std::move(measurement));
        return;
    }
    Measurement& total = result.measurements[entry->second];
    if (measurement.shape != total.shape) {
        // The bins of another shape have another meaning.
        measurement.reference.axes.clear();
        if (measurement.fp32) {
            measurement.fp32->axes.clear();
        }
    }
    total.reference.merge(measurement.reference);
    if (total.fp32 && measurement.fp32) {
        total.fp32->merge(*measurement.fp32);
    }
    total.elementCount += measurement.elementCount;
    total.weightNorm += measurement.weightNorm;
}

void addModuleFacts(const json& object, std::int64_t depthLimit, bool isFirstRank, ModuleFacts& facts)
{
    if (!facts.name && object.contains("name")) {
        facts.name = object.at("name");
        facts.className = object.at("class_name");
        facts.caller = readOptional<std::string>(object, "caller");
        facts.isAtDepthLimit = object.at("has_submodules") && object.at("depth").get<std::int64_t>() + 1 >= depthLimit;
    }
    if (isFirstRank) {
        facts.callCount = object.value("call_count", 0);
        facts.dropoutProbabilities = object.value("dropout", std::vector<double>());
        facts.differingArguments = object.value("differing_arguments", std::vector<std::string>());
    }
    facts.isOpaque |= object.contains("is_opaque");
    facts.usesRng |= object.contains("uses_rng");
    facts.overwritesInput |= object.contains("overwrites_input");
    facts.hasOwnState |= object.contains("has_own_state");
}

void addRankResults(const json& document, bool isFirstRank, PassResult& result)
{
    for (const json& object : document.at("measurements")) {
        Measurement measurement = parseMeasurement(object, document.at("batches"));
        measurement.operatorIndex = isFirstRank ? measurement.operatorIndex : std::nullopt;
        addMeasurement(std::move(measurement), result);
    }
    for (const auto& [name, object] : document.at("modules").items()) {
        addModuleFacts(object, document.at("depth_limit"), isFirstRank, result.modules[name]);
    }
    for (const json& batch : document.at("batches")) {
        result.hasUnmatchedBatch |= batch.at("is_training") && !batch.at("is_matched");
        result.hasSameLayout &= batch.at("is_identity").get<bool>();
    }
    result.flags.merge(document.at("flags").get<std::set<std::string>>());
    result.errors.merge(document.at("errors").get<std::set<std::string>>());
    if (!isFirstRank) {
        return;
    }
    for (const json& object : document.at("operators")) {
        result.operators.push_back({{object.at("name"), object.at("location"), object.at("text")},
                                    object.at("is_copy"),
                                    object.at("is_backward"),
                                    object.at("inputs"),
                                    object.at("sketches"),
                                    object.at("sample_sketches")});
    }
    result.reproducerError = readOptional<double>(document, "reproducer_error");
}

void addOptionalError(std::optional<double>& total, double totalError, const std::optional<double>& part,
                      double partError)
{
    if (total || part) {
        total = total.value_or(totalError) + part.value_or(partError);
    }
}

} // namespace

void TensorDifference::merge(const TensorDifference& other)
{
    addOptionalError(effectiveError, error, other.effectiveError, other.error);
    addOptionalError(paddingError, 0, other.paddingError, 0);
    error += other.error;
    product += other.product;
    norm += other.norm;
    mismatchCount += other.mismatchCount;
    typicalError += other.typicalError;
    if (axes.empty()) {
        axes = other.axes;
        return;
    }
    for (std::size_t axis = 0; axis < std::min(axes.size(), other.axes.size()); ++axis) {
        std::ranges::transform(axes[axis], other.axes[axis], axes[axis].begin(), std::plus());
    }
}

void TensorDifference::swapOperands()
{
    norm = std::max(0.0, norm + 2 * product + error);
    product = -product - error;
}

const Measurement* PassResult::findMeasurement(const Measurement& other) const
{
    const auto entry = measurementIndices.find({other.key, other.isTraining});
    return entry == measurementIndices.end() ? nullptr : &measurements[entry->second];
}

const ModuleFacts& PassResult::getFacts(const std::optional<std::string>& module) const
{
    static const ModuleFacts defaultFacts;
    const auto entry = module ? modules.find(*module) : modules.end();
    return entry == modules.end() ? defaultFacts : entry->second;
}

std::optional<PassResult> readPassResult(const std::filesystem::path& directory)
{
    PassResult result;
    for (int rank = 0, rankCount = 1; rank < rankCount; ++rank) {
        const std::filesystem::path file = directory / std::format("results{}.json", rank);
        std::ifstream input(file);
        if (!input) {
            return std::nullopt;
        }
        try {
            const json document = json::parse(input);
            rankCount = document.at("world_size");
            addRankResults(document, rank == 0, result);
        } catch (const json::exception& error) {
            throw Error(defineMessage("replay.results_damaged", "Cannot read the replay's results in %1: %2")
                            .arg(file, error.what()));
        }
    }
    return result;
}

} // namespace rundiff::replay
