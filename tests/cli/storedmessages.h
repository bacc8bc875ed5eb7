// Reads the failures and warnings that `rundiff` has stored, so that tests can assert on their ids.
#pragma once

#include "core/store/workspace.h"
#include "tests/cli/clifixture.h"

#include <algorithm>

namespace rundiff::test {

inline RunInfo loadRunInfo(const CliFixture& fixture, const std::string& name)
{
    return Workspace::loadInfo(Workspace(fixture.getWorkspacePath()).findByName(name).value());
}

inline RunInfo loadNewestRunInfo(const CliFixture& fixture)
{
    RunInfo newestInfo;
    for (const RunEntry& entry : Workspace(fixture.getWorkspacePath()).listEntries()) {
        if (RunInfo info = Workspace::loadInfo(entry); info.creationTime >= newestInfo.creationTime) {
            newestInfo = std::move(info);
        }
    }
    return newestInfo;
}

/// Whether the failure or a warning of `info` has the message id `id`.
inline bool hasMessage(const RunInfo& info, std::string_view id)
{
    return info.failure.id == id || std::ranges::find(info.warnings, id, &Message::id) != info.warnings.end();
}

} // namespace rundiff::test
