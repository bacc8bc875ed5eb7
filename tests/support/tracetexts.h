// Adds text records to synthetic traces.
#pragma once

#include "core/run/run.h"
#include "core/run/trace.h"

#include <algorithm>

namespace rundiff::test {

/// Replaces the run's trace by a copy that `edit` has changed.
template <typename Edit>
void editTrace(Run& run, const Edit& edit)
{
    Trace trace = *run.trace;
    edit(trace);
    run.trace = std::make_shared<const Trace>(std::move(trace));
}

/// From `step` on, `site` has `text`.
inline void addText(Run& run, const TraceSite& site, const std::string& text, std::int64_t step = 0)
{
    editTrace(run, [&](Trace& trace) {
        const std::size_t index = std::ranges::find(trace.sites, site, &SiteInfo::site) - trace.sites.begin();
        if (index == trace.sites.size()) {
            trace.sites.push_back({site, "Linear"});
        }
        trace.texts[computeTextKey(text)] = text;
        trace.scalarRecords.insert(std::ranges::upper_bound(trace.scalarRecords, step, {}, &ScalarRecord::step),
                                   {step, computeTextKey(text), static_cast<std::uint32_t>(index)});
    });
}

/// `location` is "PATH:LINE".
inline void addCode(Run& run, const std::string& module, const std::string& slot, const std::string& location,
                    const std::string& source)
{
    const std::string digest = std::to_string(static_cast<std::int64_t>(computeTextKey(source)));
    addText(run, {Phase::Forward, TensorRole::Code, module, slot}, location + ' ' + digest);
    run.info.sourceTexts[digest] = source;
}

} // namespace rundiff::test
