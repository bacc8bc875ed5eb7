#include "core/jobs/jobjournals.h"

#include "core/base/message.h"
#include "core/import/formats/journal/journalformat.h"
#include "core/import/readrun.h"

#include <algorithm>
#include <cstddef>

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace rundiff {
namespace {

/// Binds the abstract socket address to which the probe (resources/probe/rundiff_probe/process.py) reports.
int openFailureSocket(const std::filesystem::path& directory)
{
    const int descriptor = ::socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    sockaddr_un address{.sun_family = AF_UNIX};
    const std::string name = "rundiff/" + directory.filename().string();
    const std::size_t length = name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
    // The job can run without this socket.
    std::ignore =
        ::bind(descriptor, reinterpret_cast<const sockaddr*>(&address), offsetof(sockaddr_un, sun_path) + 1 + length);
    return descriptor;
}

} // namespace

JobJournals::JobJournals(std::filesystem::path directory)
    : m_directory(std::move(directory)), m_failureSocket(openFailureSocket(m_directory))
{
}

JobJournals::~JobJournals()
{
    ::close(m_failureSocket);
}

bool JobJournals::poll()
{
    m_hasUntracedProcess = m_hasUntracedProcess || ::recv(m_failureSocket, nullptr, 0, 0) == 0;
    std::error_code errorCode;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(m_directory, errorCode)) {
        const journal::FileName name = journal::parseFileName(file);
        if (file == journal::makeFilePath(m_directory, name.rank, name.suffix)) {
            m_readers.try_emplace(name, file);
        }
    }
    bool hasNewRecords = false;
    for (auto& [name, reader] : m_readers) {
        hasNewRecords |= reader.readNewRecords();
    }
    return hasNewRecords;
}

bool JobJournals::hasStatus(RunStatus status) const
{
    return std::ranges::any_of(m_readers,
                               [&](const auto& entry) { return entry.second.getContents().info.status == status; });
}

Run JobJournals::mergeIntoRun(bool expectsEnd) const
{
    std::vector<ParsedLog> parsedLogs;
    parsedLogs.reserve(m_readers.size());
    for (const auto& [name, reader] : m_readers) {
        RunInfo& info = parsedLogs.emplace_back(parseJournal(reader)).info;
        if (expectsEnd && info.status == RunStatus::Running && reader.getContents().process.id != 0) {
            info.status = RunStatus::Imported;
            info.warnings.push_back(
                defineMessage("job.journal_truncated",
                              "%1 has no end record: its process was killed or could not write to it.")
                    .arg(reader.getFile().filename()));
        }
    }
    Run run = mergeParsedLogs(std::move(parsedLogs));
    if (m_hasUntracedProcess) {
        run.info.warnings.push_back(defineMessage(
            "job.process_untraced", "A training process is not fully traced: it could not open or write its journal."));
        if (run.trace) {
            const auto trace = std::make_shared<Trace>(*run.trace);
            trace->omissions.push_back(run.info.warnings.back());
            run.trace = trace;
        }
    }
    return run;
}

} // namespace rundiff
