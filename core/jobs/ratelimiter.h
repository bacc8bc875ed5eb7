// Throttles periodic work.
#pragma once

#include <chrono>
#include <functional>

namespace rundiff {

/// Limits an action whose cost grows with the run to a fixed fraction of wall time, with a minimum interval.
class RateLimiter {
public:
    using Clock = std::chrono::steady_clock;

    explicit RateLimiter(Clock::duration minInterval) : m_minInterval(minInterval) {}

    void runIfDue(const std::function<void()>& action);

private:
    Clock::duration m_minInterval;
    Clock::time_point m_dueTime;
};

} // namespace rundiff
