// Writes metrics to the journal without waiting for a GPU to compute them.
#pragma once

#include "core/journal/writer.h"

#include <ATen/core/Tensor.h>
#include <c10/core/Event.h>

#include <deque>

namespace rundiff::train {

class MetricWriter {
public:
    /// Only rank 0 writes metrics; the other ranks write only their progress.
    MetricWriter(journal::Writer& journal, int rank) : m_journal(journal), m_writesMetrics(rank == 0) {}

    void writeMetric(std::string_view metric, std::int64_t step, double value);
    /// Copies a GPU `value` asynchronously and writes it when the copy completes. `metric` must stay valid until then.
    void writeMetric(std::string_view metric, std::int64_t step, const at::Tensor& value);

    /// Flushes the journal. A step counts as completed only when its metrics are written.
    void writeProgress(std::int64_t completedStepCount);
    /// Waits for the pending copies and writes them.
    void flushPending(std::int64_t completedStepCount);

private:
    struct PendingMetric {
        std::string_view metric;
        std::int64_t step;
        at::Tensor value;
        c10::Event copyEvent;
    };

    journal::Writer& m_journal;
    bool m_writesMetrics;
    std::deque<PendingMetric> m_pendingMetrics;
};

} // namespace rundiff::train
