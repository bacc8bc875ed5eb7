#include "widgets/state/importer.h"

#include "core/base/error.h"

#include <QStringList>

namespace rundiff {

void Importer::queueImport(const QStringList& paths)
{
    std::ranges::transform(paths, std::back_inserter(m_pendingPaths), &QString::toStdString);
    if (!isBusy() && !m_pendingPaths.empty()) {
        m_thread = std::jthread([this, batch = std::exchange(m_pendingPaths, {})](const std::stop_token& stopToken) {
            runImport(batch, stopToken);
        });
        Q_EMIT progressed(0);
    }
}

void Importer::cancelImport()
{
    m_pendingPaths.clear();
    m_thread.request_stop();
}

void Importer::runImport(const std::vector<std::filesystem::path>& paths, const std::stop_token& stopToken)
{
    ImportOutcome outcome;
    int reportedPercent = 0;
    try {
        outcome = importPaths(m_workspace, paths, stopToken, [&](double fraction) {
            if (const int percent = static_cast<int>(100 * fraction);
                std::exchange(reportedPercent, percent) != percent) {
                QMetaObject::invokeMethod(this, &Importer::progressed, Qt::QueuedConnection, percent);
            }
        });
    } catch (const std::exception& error) {
        outcome.errors.push_back(toMessage(error));
    }
    QMetaObject::invokeMethod(this, [this, outcome, paths] {
        m_thread.join();
        std::ranges::copy_if(paths, std::back_inserter(m_openedPaths), [&](const std::filesystem::path& path) {
            return !outcome.isCancelled && std::ranges::find(m_openedPaths, path) == m_openedPaths.end();
        });
        Q_EMIT finished(outcome);
        queueImport({});
    });
}

} // namespace rundiff
