#include "core/replay/classifier.h"

#include "core/replay/errorprofile.h"
#include "core/replay/replaythresholds.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace rundiff::replay {
namespace {

/// Which pass was compared with which.
struct ErrorSource {
    const PassResult* pass = nullptr;
    bool isAgainstFp32 = false;
    /// The pass itself has the fp32 result, to whose norm the error is relative. A 16-bit update may be zero.
    bool isFp32Pass = false;
    /// The factor that most parameters' gradients share, as from clipping, and their median mean square.
    double gradientFactor = 1;
    double gradientMeanSquare = 0;

    const TensorDifference* findDifference(const Measurement& key) const
    {
        const Measurement* measurement = pass ? pass->findMeasurement(key) : nullptr;
        if (!measurement || (isAgainstFp32 && !measurement->fp32)) {
            return nullptr;
        }
        return isAgainstFp32 ? &*measurement->fp32 : &measurement->reference;
    }
};

double computeMedian(std::vector<double> values)
{
    std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
    return values[values.size() / 2];
}

ErrorSource makeErrorSource(const std::optional<PassResult>& pass, bool isAgainstFp32, bool isFp32Pass = false)
{
    ErrorSource source{pass ? &*pass : nullptr, isAgainstFp32, isFp32Pass};
    std::vector<double> factors;
    std::vector<double> meanSquares;
    for (const Measurement& measurement : pass ? std::span(pass->measurements) : std::span<const Measurement>()) {
        const TensorDifference* difference = source.findDifference(measurement);
        if (measurement.boundary == Boundary::ParameterGradient && difference && difference->norm > 0) {
            factors.push_back(1 + difference->product / difference->norm);
            meanSquares.push_back(difference->norm / measurement.elementCount);
        }
    }
    if (!factors.empty()) {
        source.gradientFactor = computeMedian(std::move(factors));
        source.gradientMeanSquare = computeMedian(std::move(meanSquares));
    }
    return source;
}

/// The relative error of the part `sum` of the squared error.
std::optional<double> computeError(const ErrorSource& source, const Measurement& measurement,
                                   double TensorDifference::* sum = &TensorDifference::error)
{
    const TensorDifference* difference = source.findDifference(measurement);
    if (!difference) {
        return std::nullopt;
    }
    if (measurement.boundary != Boundary::ParameterGradient) {
        const double normChange = source.isFp32Pass ? 2 * difference->product + difference->error : 0;
        return computeRelativeError(*difference, difference->*sum, std::max(difference->norm + normChange, 0.0));
    }
    const double offset = source.gradientFactor - 1;
    const double residual = difference->error - 2 * offset * difference->product + offset * offset * difference->norm;
    const double minNorm =
        std::pow(thresholds::minGradientShare, 2) * source.gradientMeanSquare * measurement.elementCount;
    const double error = computeRelativeError(*difference, std::max(residual, 0.0),
                                              std::pow(source.gradientFactor, 2) * std::max(difference->norm, minNorm));
    return std::max(0.0, error - thresholds::factorResidualShare * std::abs(offset / source.gradientFactor));
}

bool isParameter(const Measurement& measurement)
{
    return measurement.boundary >= Boundary::ParameterGradient;
}

Phase getMeasurementPhase(const Measurement& measurement)
{
    if (measurement.boundary == Boundary::Update) {
        return Phase::Update;
    }
    if (measurement.boundary >= Boundary::OutputGradient) {
        return Phase::Backward;
    }
    return !measurement.isTraining ? Phase::Eval : measurement.isData ? Phase::Data : Phase::Forward;
}

class Classifier {
public:
    Classifier(const RoundResults& results, const ClassifierOptions& options)
        : m_results(results),
          m_options(options),
          m_follower(results.nativeB ? *results.nativeB : results.fp32A.value()),
          m_native(makeErrorSource(results.nativeB, false)),
          m_precisionA(makeErrorSource(results.fp32A ? results.fp32A : results.fp32B, false, true)),
          m_precisionB(makeErrorSource(results.nativeB, true)),
          m_function(options.unit == thresholds::float32Unit
                         ? m_native
                         : makeErrorSource(results.fp32B ? results.fp32A : results.fp32B, true))
    {
        for (const Measurement& measurement : m_follower.measurements) {
            if (measurement.boundary == Boundary::OutputGradient) {
                m_modulesWithGradient.insert(measurement.module);
            } else if (measurement.boundary == Boundary::Output && measurement.owner == measurement.module) {
                m_modulesWithInputs.insert(measurement.module);
            }
        }
    }

    std::vector<ClassifiedFinding> classifyAll()
    {
        addDropoutFinding();
        std::vector<ClassifiedFinding> gradientFindings;
        for (const Measurement& measurement : m_follower.measurements) {
            ClassifiedFinding entry = classifyMeasurement(measurement);
            if (measurement.boundary == Boundary::ParameterGradient) {
                gradientFindings.push_back(std::move(entry));
                continue;
            }
            if (measurement.boundary == Boundary::Update) {
                addGradientFindings(std::exchange(gradientFindings, {}));
            }
            addFinding(std::move(entry));
        }
        addGradientFindings(std::move(gradientFindings));
        return std::move(m_findings);
    }

private:
    bool hasFact(const std::optional<std::string>& module, bool ModuleFacts::* fact) const
    {
        return m_results.reference.getFacts(module).*fact || m_follower.getFacts(module).*fact;
    }

    /// A parameter's gradient is due to the innermost module that had A's inputs and output gradient.
    std::optional<std::string> findOwner(const Measurement& measurement) const
    {
        if (measurement.boundary != Boundary::ParameterGradient) {
            return measurement.boundary == Boundary::Update ? std::nullopt : measurement.owner;
        }
        for (std::string name = measurement.module;; name.resize(name.rfind('.') == name.npos ? 0 : name.rfind('.'))) {
            if (m_modulesWithInputs.contains(name) && m_modulesWithGradient.contains(name)) {
                return name;
            }
            if (name.empty()) {
                return std::nullopt;
            }
        }
    }

    double computeRoundingBound(const Measurement& measurement, const Finding& finding) const
    {
        double bound = isParameter(measurement) ? thresholds::maxParameterRoundingError : thresholds::maxRoundingError;
        bound *= finding.isRegion ? thresholds::regionFactor : 1;
        if (measurement.boundary == Boundary::Update) {
            const double weightRatio =
                measurement.reference.norm > 0 ? std::sqrt(measurement.weightNorm / measurement.reference.norm) : 0;
            return bound + thresholds::weightRoundingFactor * thresholds::float32Unit * weightRatio;
        }
        const double lostUnits =
            std::min(finding.precisionErrorA.value_or(0), finding.precisionErrorB.value_or(0)) / m_options.unit;
        return std::max(bound, thresholds::conditioningFactor * lostUnits * thresholds::float32Unit);
    }

    /// Returns the source of the deciding error.
    const ErrorSource* classifyFunction(const Measurement& measurement, Finding& finding) const
    {
        const double bound = computeRoundingBound(measurement, finding);
        if (finding.fp32Error.value_or(0) > bound) {
            finding.error = *finding.fp32Error;
            const bool isClear = finding.error > thresholds::functionFactor * bound;
            finding.kind = isClear ? FindingKind::OtherFunction : FindingKind::Unresolved;
            finding.unresolvedReason = isClear ? UnresolvedReason::None : UnresolvedReason::NearTolerance;
            const TensorDifference& difference = *m_function.findDifference(measurement);
            const double effectiveError =
                difference.effectiveError.value_or(isPaddingOnly(difference) ? 0 : difference.error);
            if (!isParameter(measurement) && !difference.mismatchCount &&
                effectiveError <= bound * bound * difference.norm) {
                finding.kind = FindingKind::Harmless;
            }
            return &m_function;
        }
        if (!m_precisionA.pass && !m_function.pass && !isParameter(measurement) &&
            finding.error > thresholds::minNativeFaultUnits * m_options.unit) {
            finding.kind = FindingKind::OtherFunction;
            return &m_native;
        }
        return nullptr;
    }

    const ErrorSource* classifyPrecision(const Measurement& measurement, Finding& finding) const
    {
        const auto errorA = computeError(m_precisionA, measurement, &TensorDifference::typicalError);
        const auto errorB = computeError(m_precisionB, measurement, &TensorDifference::typicalError);
        if (!m_results.nativeB) {
            // Cancellation is normal in a gradient, and only another side shows how much.
            const bool isForward = measurement.boundary <= Boundary::Output;
            finding.isBLessPrecise = false;
            finding.error = finding.precisionErrorA.value_or(0);
            const bool isFault = isForward && errorA > thresholds::minSingleRunPrecisionUnits * m_options.unit;
            finding.kind = isFault ? FindingKind::LessPrecise : FindingKind::Rounding;
            return isFault ? &m_precisionA : nullptr;
        }
        if (!errorA || !errorB ||
            std::max(*errorA, *errorB) <= std::max(thresholds::precisionRatio * std::min(*errorA, *errorB),
                                                   thresholds::minPrecisionUnits * m_options.unit)) {
            return nullptr;
        }
        finding.kind = FindingKind::LessPrecise;
        finding.isBLessPrecise = *errorB > *errorA;
        finding.error = *(finding.isBLessPrecise ? finding.precisionErrorB : finding.precisionErrorA);
        const ErrorSource& source = finding.isBLessPrecise ? m_precisionB : m_precisionA;
        const TensorDifference& difference = *source.findDifference(measurement);
        if (difference.effectiveError.value_or(difference.error) <
            (1 - thresholds::minExplainedShare) * difference.error) {
            finding.kind = FindingKind::Harmless;
        }
        return &source;
    }

    UnresolvedReason findUnresolvedReason(const Measurement& measurement, const std::optional<std::string>& owner) const
    {
        const bool hasOtherSamples = m_follower.hasUnmatchedBatch && isParameter(measurement);
        if (measurement.isData || hasOtherSamples ||
            (m_hasOtherData && !owner && measurement.boundary != Boundary::Update)) {
            return UnresolvedReason::DataDiffers;
        }
        if (hasFact(owner, &ModuleFacts::usesRng)) {
            return UnresolvedReason::RandomNumbers;
        }
        const auto hasOwnState = [&](const auto& entry) {
            // A module that is no boundary is part of its caller.
            return entry.second.hasOwnState && (entry.first == owner || !entry.second.name);
        };
        const bool isUnshared = measurement.hasOwnState || std::ranges::any_of(m_follower.modules, hasOwnState);
        return isUnshared && !m_options.hasEqualState ? UnresolvedReason::StateNotShared : UnresolvedReason::None;
    }

    Finding makeFinding(const std::optional<std::string>& owner) const
    {
        const ModuleFacts& facts = m_follower.getFacts(owner);
        return {.module = facts.name,
                .moduleInA = owner,
                .className = facts.className,
                .isRegion = hasFact(owner, &ModuleFacts::isOpaque) || hasFact(owner, &ModuleFacts::isAtDepthLimit) ||
                            (owner && std::ranges::count(m_options.regions, *owner) > 0),
                .differingArguments = facts.differingArguments};
    }

    ClassifiedFinding classifyMeasurement(const Measurement& measurement)
    {
        const std::optional<std::string> owner = findOwner(measurement);
        Finding finding = makeFinding(owner);
        finding.phase = getMeasurementPhase(measurement);
        finding.boundary = measurement.boundary;
        finding.boundaryModule = m_follower.getFacts(measurement.module).name.value_or(measurement.module);
        finding.slot = measurement.slot;
        finding.nativeError = computeError(m_native, measurement);
        finding.fp32Error = computeError(m_function, measurement);
        finding.precisionErrorA = computeError(m_precisionA, measurement);
        finding.precisionErrorB = computeError(m_precisionB, measurement);
        finding.error = std::max(finding.nativeError.value_or(0), finding.fp32Error.value_or(0));
        const ErrorSource* source = classifyFunction(measurement, finding);
        if (!finding.isFault() && finding.kind != FindingKind::Harmless) {
            const ErrorSource* precisionSource = classifyPrecision(measurement, finding);
            source = precisionSource ? precisionSource : source;
        }
        if (finding.kind >= FindingKind::Unresolved) {
            // The passes may split the batch differently, so the shape must be that of the source.
            describeErrorProfile(*source->pass->findMeasurement(measurement), *source->findDifference(measurement),
                                 finding);
            finding.inPlaceCallee = findInPlaceCallee(owner);
            if (const UnresolvedReason reason = findUnresolvedReason(measurement, owner);
                reason != UnresolvedReason::None) {
                finding.kind = FindingKind::Unresolved;
                finding.unresolvedReason = reason;
            }
            m_hasOtherData |= measurement.isData;
        }
        return {std::move(finding), owner, &measurement};
    }

    std::optional<std::string> findInPlaceCallee(const std::optional<std::string>& owner) const
    {
        for (const auto& [name, facts] : m_follower.modules) {
            if (facts.name && facts.caller == owner &&
                facts.overwritesInput != m_results.reference.getFacts(name).overwritesInput) {
                return facts.name;
            }
        }
        return std::nullopt;
    }

    void addFinding(ClassifiedFinding entry)
    {
        const Finding& finding = entry.finding;
        if (finding.error == 0 || (m_options.hasSelection && !entry.owner)) {
            return;
        }
        // The backward pass of another function differs too.
        const auto forward = m_indices.find({entry.owner, Phase::Forward});
        if (finding.phase == Phase::Backward && forward != m_indices.end() &&
            m_findings[forward->second].finding.isFault()) {
            return;
        }
        const auto [index, isNew] = m_indices.try_emplace({entry.owner, finding.phase}, m_findings.size());
        if (!isNew) {
            Finding& previous = m_findings[index->second].finding;
            const bool isWorse = finding.kind == previous.kind ? !finding.isFault() && finding.error > previous.error
                                                               : finding.kind > previous.kind;
            if (!isWorse) {
                return;
            }
            // An error of 0 marks the entry as superseded, so that the list stays in execution order.
            previous.error = 0;
            previous.kind = FindingKind::Rounding;
            index->second = m_findings.size();
        }
        m_findings.push_back(std::move(entry));
    }

    /// What affects most parameters, such as clipping or a missing all-reduce, is no fault of their modules.
    void addGradientFindings(std::vector<ClassifiedFinding> entries)
    {
        const auto isFault = [](const ClassifiedFinding& entry) { return entry.finding.isFault(); };
        const auto faultCount = static_cast<std::size_t>(std::ranges::count_if(entries, isFault));
        const bool hasModuleFault = faultCount > 0 || std::ranges::any_of(m_findings, isFault);
        const bool isGlobal = 2 * faultCount > entries.size() && entries.size() > 2 && !m_options.hasSelection;
        if (!entries.empty() && !hasModuleFault && !m_options.hasSelection && m_function.pass) {
            addGradientFactorFinding(entries.front());
        }
        for (ClassifiedFinding& entry : entries) {
            if (isGlobal || !entry.owner) {
                entry.owner = entry.finding.module = entry.finding.moduleInA = std::nullopt;
                entry.finding.className.clear();
                entry.finding.phase = Phase::Gradient;
            }
            addFinding(std::move(entry));
        }
    }

    void addGradientFactorFinding(const ClassifiedFinding& first)
    {
        const double error = std::abs(m_function.gradientFactor - 1);
        if (error > thresholds::functionFactor * thresholds::maxParameterRoundingError) {
            const UnresolvedReason reason = findUnresolvedReason(*first.measurement, std::nullopt);
            addFinding(
                {{.kind = reason == UnresolvedReason::None ? FindingKind::OtherFunction : FindingKind::Unresolved,
                  .unresolvedReason = reason,
                  .phase = Phase::Gradient,
                  .boundary = Boundary::ParameterGradient,
                  .boundaryModule = first.finding.boundaryModule,
                  .slot = first.finding.slot,
                  .error = error,
                  .fp32Error = error,
                  .factor = m_function.gradientFactor},
                 std::nullopt,
                 first.measurement});
        }
    }

    /// One side may have a Dropout module where the other passes the probability to a kernel.
    void addDropoutFinding()
    {
        std::array<std::multiset<double>, 2> probabilities;
        for (std::size_t side = 0; side < probabilities.size(); ++side) {
            for (const auto& [name, facts] : (side == 0 ? m_results.reference : m_follower).modules) {
                if (facts.isOpaque) {
                    return;
                }
                probabilities[side].insert(facts.dropoutProbabilities.begin(), facts.dropoutProbabilities.end());
            }
        }
        if (probabilities[0] == probabilities[1]) {
            return;
        }
        for (const Measurement& measurement : m_follower.measurements) {
            const std::vector<double> a = m_results.reference.getFacts(measurement.module).dropoutProbabilities;
            const std::vector<double> b = m_follower.getFacts(measurement.module).dropoutProbabilities;
            if (a != b && measurement.boundary == Boundary::Output) {
                const auto [itemA, itemB] = std::ranges::mismatch(a, b);
                Finding finding = makeFinding(measurement.module);
                finding.kind = FindingKind::OtherFunction;
                finding.boundary = Boundary::DropoutProbability;
                finding.boundaryModule = finding.module.value_or("");
                finding.dropoutProbabilities = {itemA == a.end() ? 0 : *itemA, itemB == b.end() ? 0 : *itemB};
                finding.error = std::abs(finding.dropoutProbabilities[0] - finding.dropoutProbabilities[1]);
                addFinding({std::move(finding), measurement.module});
                return;
            }
        }
    }

    const RoundResults& m_results;
    const ClassifierOptions& m_options;
    const PassResult& m_follower;
    ErrorSource m_native;
    ErrorSource m_precisionA;
    ErrorSource m_precisionB;
    ErrorSource m_function;
    std::set<std::string> m_modulesWithInputs;
    std::set<std::string> m_modulesWithGradient;
    bool m_hasOtherData = false;
    std::vector<ClassifiedFinding> m_findings;
    std::map<std::pair<std::optional<std::string>, Phase>, std::size_t> m_indices;
};

} // namespace

std::vector<ClassifiedFinding> classifyMeasurements(const RoundResults& results, const ClassifierOptions& options)
{
    std::vector<ClassifiedFinding> findings = Classifier(results, options).classifyAll();
    std::erase_if(findings, [](const ClassifiedFinding& entry) { return entry.finding.error == 0; });
    return findings;
}

} // namespace rundiff::replay
