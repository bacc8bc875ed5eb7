// Formats the arguments of an import warning, for assertions that do not depend on its wording.
#pragma once

#include "core/run/run.h"
#include "tests/support/messages.h"

#include <filesystem>

namespace rundiff::test {

/// The file name and the other arguments of the warning `id`, separated by spaces. Empty if `run` has no such warning.
inline std::string formatWarningArguments(const Run& run, std::string_view id)
{
    std::string text;
    for (const std::string& argument : getArgumentTexts(findMessage(run.info.warnings, id))) {
        text += text.empty() ? std::filesystem::path(argument).filename().string() : ' ' + argument;
    }
    return text;
}

} // namespace rundiff::test
