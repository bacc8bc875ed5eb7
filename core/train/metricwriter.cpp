#include "core/train/metricwriter.h"

#include <ATen/DeviceAccelerator.h>

#include <chrono>

namespace rundiff::train {

void MetricWriter::writeMetric(std::string_view metric, std::int64_t step, double value)
{
    if (m_writesMetrics) {
        const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
        m_journal.writeScalar(metric, step, now.count(), value);
    }
}

void MetricWriter::writeMetric(std::string_view metric, std::int64_t step, const at::Tensor& value)
{
    if (value.is_cpu()) {
        writeMetric(metric, step, value.item<double>());
    } else if (m_writesMetrics) {
        const bool nonBlocking = true;
        m_pendingMetrics.push_back({metric, step, value.to(at::device(at::kCPU), nonBlocking), c10::Event(at::kCUDA)});
        m_pendingMetrics.back().copyEvent.record(at::accelerator::getCurrentStream(value.device().index()));
    }
}

void MetricWriter::writeProgress(std::int64_t completedStepCount)
{
    for (; !m_pendingMetrics.empty() && m_pendingMetrics.front().copyEvent.query(); m_pendingMetrics.pop_front()) {
        writeMetric(m_pendingMetrics.front().metric, m_pendingMetrics.front().step, m_pendingMetrics.front().value);
    }
    m_journal.writeProgress(m_pendingMetrics.empty() ? completedStepCount : m_pendingMetrics.front().step);
}

void MetricWriter::flushPending(std::int64_t completedStepCount)
{
    if (!m_pendingMetrics.empty()) {
        m_pendingMetrics.back().copyEvent.synchronize();
        writeProgress(completedStepCount);
    }
}

} // namespace rundiff::train
