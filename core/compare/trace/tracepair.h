// Matches the tensors of two traces step by step, across different rank and micro-batch counts.
#pragma once

#include "core/compare/trace/distance.h"
#include "core/compare/trace/sitemap.h"

#include <optional>

namespace rundiff::tracing {

/// One site in one update of a step, in both runs; in one pass, if both assign the same samples to the same passes.
struct TensorComparison {
    /// The sum of all shards. For a replicated tensor, the rank with the largest distance from the other run.
    struct Side {
        /// Null for a gradient of a parameter that this side does not train.
        const SiteInfo* info = nullptr;
        Fingerprint fingerprint;
        std::int64_t rowCount = 0;
        std::int64_t width = 0;
        DType type = DType::Float32;
        /// UsesRng and NonSmooth if they were set for the site in any step; the other flags as in this step.
        std::uint8_t flags = 0;
        std::vector<const TensorRecord*> records;
    };

    /// Equal for a site in both runs, and below TracePair::getSiteCount().
    std::uint32_t siteIndex = 0;
    /// Equal for a module in both runs, and for all sites of a parameter or buffer. Also below getSiteCount().
    std::uint32_t moduleIndex = 0;
    std::uint32_t tensorIndex = 0;
    std::uint16_t updateIndex = 0;
    Side a;
    Side b;
    /// False if the shapes are incompatible.
    bool isComparable = true;
    bool isBitIdentical = false;
    /// The elements are in another order, as in a transposed or fused weight, so the sketches are unrelated.
    /// `distance` then compares only the norms, and is a lower bound.
    bool isNormOnly = false;
    Distance distance;

    const SiteInfo& getSiteInfo() const { return b.info ? *b.info : *a.info; }
    Phase getPhase() const { return getSiteInfo().site.phase; }
    TensorRole getRole() const { return getSiteInfo().site.role; }
    bool hasFlag(TensorRecord::Flag flag) const { return (a.flags | b.flags) & flag; }
    double getMaxNorm() const { return std::max(a.fingerprint.norm, b.fingerprint.norm); }
};

struct StepTensors {
    /// In the order in which B's first rank recorded them.
    std::vector<TensorComparison> tensors;
    /// The runs have the same rank and pass counts.
    bool sameSharding = false;
};

/// Both traces must outlive this object, and all three the TensorComparison values that it returns.
class TracePair {
public:
    TracePair(const Trace& a, const Trace& b, const ModulePairs& modulePairs = {});

    const Trace& getTraceA() const { return m_a; }
    const Trace& getTraceB() const { return m_b; }
    std::int64_t getStepCount() const { return std::min(std::ssize(m_a.steps), std::ssize(m_b.steps)); }
    bool isLockstep() const { return m_a.isLockstepFollower || m_b.isLockstepFollower; }
    std::size_t getSiteCount() const { return m_a.sites.size() + m_b.sites.size(); }
    std::uint32_t mapSiteOfB(std::uint32_t site) const { return m_siteMap.sitesOfB[site]; }
    /// The TensorComparison::moduleIndex of any site, given as TensorComparison::siteIndex.
    std::uint32_t getModuleIndex(std::uint32_t siteIndex) const { return m_siteMap.sites[siteIndex].moduleIndex; }
    /// False for two implementations of a model, with other parameter names or layouts.
    bool isSameImplementation() const { return m_siteMap.isSameImplementation; }
    /// The steps that are fully traced in both runs, in order.
    const std::vector<std::int64_t>& getFullTraceSteps() const { return m_fullTraceSteps; }
    /// Whether both runs use the RNG at the same sites.
    bool hasSameRngSites() const;

    /// B's backward records are divided by `backwardRatio`. `phaseFilter` restricts the result to one phase.
    StepTensors readStep(std::int64_t step, double backwardRatio = 1, std::optional<Phase> phaseFilter = {}) const;
    /// False if the scripts call their models differently, so that the summaries of `phase` cover different tensors.
    bool areSummariesComparable(Phase phase, const StepTensors& firstStepTensors) const;
    /// Each rank's relative error; empty unless the rank counts are equal or the tensor is replicated.
    std::vector<double> computeRankDistances(const TensorComparison& tensor) const;
    /// The module whose own code produced the tensor; empty for code outside all modules.
    std::optional<std::string> findProducerModule(const TensorComparison& tensor) const;
    /// For an Input or GradOutput: the record of a module that produced these exact bits and exists in one run only.
    struct OneSidedProducer {
        const TensorRecord* record = nullptr;
        const SiteInfo* info = nullptr;
        /// Set if the module ran on only one of several ranks.
        std::optional<int> rank;
    };
    OneSidedProducer findOneSidedProducer(const TensorComparison& tensor) const;
    /// The TensorComparison::moduleIndex of the nearest caller of the tensor's module that both runs have.
    std::optional<std::uint32_t> getCallerModule(const TensorComparison& tensor) const
    {
        return m_siteMap.sites[tensor.siteIndex].callerModuleIndex;
    }

private:
    void indexTensors(int side);
    void measureDistance(TensorComparison& tensor, double backwardRatio, bool sameOrder) const;

    const Trace& m_a;
    const Trace& m_b;
    SiteMap m_siteMap;
    std::vector<std::uint32_t> m_tensors;
    /// Indexed by TensorComparison::siteIndex, for A and for B.
    std::array<std::vector<std::uint8_t>, 2> m_persistentFlags;
    std::array<std::vector<bool>, 2> m_hasTensor;
    std::vector<std::int64_t> m_fullTraceSteps;
};

/// True for a parameter, a buffer, or a gradient after all-reduce: each rank has a full copy.
bool isReplicated(const TraceSite& site);

/// The sum of the shards on `rank`, or that rank's copy of a replicated tensor.
Fingerprint getRankFingerprint(const TensorComparison::Side& side, int rank);

} // namespace rundiff::tracing
