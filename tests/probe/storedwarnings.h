// Reads a run's warnings from the workspace, where they have ids and arguments.
#pragma once

#include "core/store/workspace.h"
#include "tests/cli/clifixture.h"
#include "tests/support/messages.h"

namespace rundiff::test {

inline std::vector<Message> loadWarnings(const CliFixture& rundiff, std::string_view runName)
{
    return Workspace::loadInfo(Workspace(rundiff.getWorkspacePath()).findByName(runName).value()).warnings;
}

} // namespace rundiff::test
