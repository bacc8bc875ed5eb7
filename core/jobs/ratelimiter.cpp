#include "core/jobs/ratelimiter.h"

#include <algorithm>

namespace rundiff {

void RateLimiter::runIfDue(const std::function<void()>& action)
{
    constexpr int idleTimeFactor = 30;
    if (const Clock::time_point start = Clock::now(); start >= m_dueTime) {
        action();
        m_dueTime = Clock::now() + std::clamp<Clock::duration>(idleTimeFactor * (Clock::now() - start), m_minInterval,
                                                               std::chrono::minutes(1));
    }
}

} // namespace rundiff
