#include "core/jobs/gpus.h"

#include <QDir>

namespace rundiff {

std::vector<std::string> listVisibleGpus()
{
    // Initializing CUDA would take a second and allocate memory on every GPU.
    const qsizetype deviceCount = QDir("/dev", "nvidia[0-9]*", QDir::NoSort, QDir::System).count();
    std::vector<std::string> gpus;
    if (!qEnvironmentVariableIsSet("CUDA_VISIBLE_DEVICES")) {
        for (qsizetype index = 0; index < deviceCount; ++index) {
            gpus.push_back(std::to_string(index));
        }
    } else if (deviceCount > 0) {
        // CUDA stops at the first invalid entry, so -1 hides all devices.
        for (const QByteArray& entry : qgetenv("CUDA_VISIBLE_DEVICES").split(',')) {
            if (entry.isEmpty() || entry.startsWith('-')) {
                break;
            }
            gpus.push_back(entry.trimmed().toStdString());
        }
    }
    return gpus;
}

} // namespace rundiff
