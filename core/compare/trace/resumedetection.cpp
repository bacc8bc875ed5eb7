#include "core/compare/trace/resumedetection.h"

#include "core/run/resumestep.h"

#include <algorithm>

namespace rundiff::tracing {

std::optional<Run> alignResumedRun(const Run& run, const Run& originalRun)
{
    const std::int64_t offset =
        run.trace && originalRun.trace ? findResumeStep(*run.trace, *originalRun.trace).value_or(0) : 0;
    if (offset == 0) {
        return std::nullopt;
    }
    Run resumedRun{run.info, run.series};
    for (Series& series : resumedRun.series) {
        if (series.name.starts_with("trace/")) {
            std::ranges::for_each(series.points.steps, [&](std::int64_t& step) { step += offset; });
        }
    }
    return resumedRun;
}

} // namespace rundiff::tracing
