// Converts a counter that resets in each epoch to a global step.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>

namespace rundiff {

class StepCounter {
public:
    struct CounterSample {
        std::int64_t count = 0;
        std::optional<std::int64_t> epoch;
        /// The 600 of "200/600", or 0.
        std::int64_t total = 0;
        /// The counter is named as a batch or belongs to a progress bar, so any decrease starts a new epoch.
        bool isPerEpoch = false;
    };

    /// Returns `sample.count` unchanged for a counter that never resets.
    std::int64_t computeGlobalStep(const CounterSample& sample)
    {
        if (!m_lastSample) {
            m_epochStart = sample.count;
        } else if (sample.epoch && m_lastSample->epoch && *sample.epoch < *m_lastSample->epoch) {
            // A restart: reuse the offset of the epoch that it returns to.
            const auto it = m_offsets.lower_bound(*sample.epoch);
            m_offset = it == m_offsets.end() ? m_offset : it->second;
            m_epochStart = sample.count;
        } else if (sample.epoch ? m_lastSample->epoch && *sample.epoch > *m_lastSample->epoch
                                : sample.isPerEpoch && sample.count < m_lastSample->count) {
            if (isCounterReset(sample)) {
                // Epochs without a log line are assumed to have the same length, if the log states one.
                skipEpochs(sample.epoch && m_lastSample->total > 0 ? *sample.epoch - *m_lastSample->epoch : 1,
                           getEpochLength());
            }
            m_epochStart = sample.count;
        }
        if (sample.epoch && (!m_lastSample || sample.epoch != m_lastSample->epoch)) {
            m_offsets[*sample.epoch] = m_offset;
        }
        const std::optional<std::int64_t> epoch = sample.epoch || !m_lastSample ? sample.epoch : m_lastSample->epoch;
        m_lastSample = sample;
        m_lastSample->epoch = epoch;
        return addWithoutOverflow(m_offset, sample.count);
    }

    void skipEpochs(std::int64_t epochCount, std::int64_t epochLength)
    {
        std::int64_t stepCount = 0;
        m_offset = __builtin_mul_overflow(epochCount, epochLength, &stepCount)
                       ? m_offset
                       : addWithoutOverflow(m_offset, stepCount);
    }

    std::optional<std::int64_t> getLastCount() const
    {
        return m_lastSample ? std::optional(m_lastSample->count) : std::nullopt;
    }

private:
    static std::int64_t addWithoutOverflow(std::int64_t a, std::int64_t b)
    {
        std::int64_t sum = 0;
        return __builtin_add_overflow(a, b, &sum) ? a : sum;
    }

    bool isCounterReset(const CounterSample& sample) const
    {
        if (sample.count == m_lastSample->count) {
            // "Step [100/120]" may be an epoch's only line.
            return sample.isPerEpoch || m_offset > 0 ||
                   (sample.total > 0 && sample.count > 0 && sample.count == m_epochStart);
        }
        return sample.count < m_lastSample->count &&
               (sample.isPerEpoch || m_offset > 0 || sample.total > 0 || sample.count == m_epochStart);
    }

    std::int64_t getEpochLength() const
    {
        // If batches are numbered from 0, the total of "1250/1250" is the last index.
        return std::max(m_lastSample->total, addWithoutOverflow(m_lastSample->count, m_epochStart == 0));
    }

    std::optional<CounterSample> m_lastSample;
    std::int64_t m_epochStart = 0;
    std::int64_t m_offset = 0;
    std::map<std::int64_t, std::int64_t> m_offsets;
};

} // namespace rundiff
