// A fork server that runs a script repeatedly, since importing PyTorch takes ten times as long as a short training.
#pragma once

#include "tests/cli/clifixture.h"

#include <QProcess>
#include <QRegularExpression>

namespace rundiff::test {

class ForkServer {
public:
    enum ProbeMode { WithoutProbe, WithProbe };

    /// `settings` is a JSON object.
    ForkServer(std::string_view script, ProbeMode probeMode, const QString& settings = "{}")
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        if (probeMode == WithProbe) {
            environment.insert("PYTHONPATH", getProgramPath("../lib/rundiff/probe").c_str());
            environment.insert("RUNDIFF_JOURNAL", getJournalDirectory().c_str());
            environment.insert("RUNDIFF_SET", settings);
        }
        m_process.setProcessEnvironment(environment);
        m_process.setProcessChannelMode(QProcess::MergedChannels);
        m_process.start(getPythonPath().c_str(),
                        {getSourcePath("tests/probe/fork_server.py").c_str(), getSourcePath(script).c_str()});
    }

    ~ForkServer()
    {
        m_process.closeWriteChannel();
        m_process.waitForFinished();
    }

    /// `standardError` holds both stdout and stderr.
    ProcessResult runScript(const QString& arguments)
    {
        startScript(arguments);
        return waitForOutcome();
    }

    void startScript(const QString& arguments)
    {
        m_process.write(arguments.toUtf8() + '\n');
        m_process.waitForBytesWritten();
    }

    ProcessResult waitForOutcome()
    {
        constexpr int timeoutMs = 280'000;
        const QRegularExpression exitPattern("forked script ended with (\\d+)\n");
        QString output;
        while (!output.contains(exitPattern) && m_process.waitForReadyRead(timeoutMs)) {
            output += m_process.readAll();
        }
        const QRegularExpressionMatch exitMatch = exitPattern.match(output);
        return {.exitStatus = exitMatch.hasMatch() ? exitMatch.captured(1).toInt() : -1,
                .standardError = output.toStdString()};
    }

    /// Runs the script, and imports its journals as the run `name`.
    ProcessResult recordRun(const CliFixture& rundiff, const std::string& name, const QString& arguments)
    {
        ProcessResult outcome = runScript(arguments);
        if (outcome.exitStatus == 0) {
            outcome.exitStatus = importJournals(rundiff, name);
        }
        return outcome;
    }

    /// Imports the latest journals as the run `name`, and returns the import's exit status.
    int importJournals(const CliFixture& rundiff, const std::string& name)
    {
        std::filesystem::rename(getJournalDirectory(), m_scratch / name);
        return rundiff({"import", m_scratch / name}).exitStatus;
    }

    std::filesystem::path getJournalDirectory() const { return m_scratch / "journal"; }
    void removeJournals() const { std::filesystem::remove_all(getJournalDirectory()); }

private:
    TemporaryDirectory m_scratch;
    QProcess m_process;
};

} // namespace rundiff::test
