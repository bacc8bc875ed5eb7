#include "core/jobs/joboptions.h"

#include <QtEnvironmentVariables>

namespace rundiff {

std::chrono::milliseconds JobOptions::getDefaultHangTimeout()
{
    const int seconds = qEnvironmentVariableIntValue("RUNDIFF_HANG_SECONDS");
    return seconds > 0 ? std::chrono::seconds(seconds) : std::chrono::minutes(2);
}

} // namespace rundiff
