// Records train.py, once for each set of options, and compares the runs.
#pragma once

#include "tests/probe/forkserver.h"

#include <map>
#include <optional>

namespace rundiff::test {

class Recordings {
public:
    CliFixture rundiff;

    /// Disables Python's garbage collector for all later child processes, which shortens each import of PyTorch.
    Recordings() { qputenv("PYTHONPATH", getSourcePath("tests/cli/scripts/no_gc").c_str()); }

    /// `options` are train.py's. They may begin with "2 ranks", "old" for PyTorch 1.10, or NAME=VALUE settings.
    std::string getOrRecordRun(const QString& options)
    {
        const auto [entry, isNew] = m_runs.try_emplace(options.simplified());
        if (isNew) {
            entry->second.name = "run" + std::to_string(m_runs.size());
            const ProcessResult outcome = needsRecord(entry->first)
                                              ? recordRun(entry->second.name, entry->first)
                                              : m_forkServer.recordRun(rundiff, entry->second.name, entry->first);
            entry->second.weightsHash = parseWeightHashes(outcome.standardError).value(0);
            [&] { QVERIFY2(outcome.exitStatus == 0, outcome.standardError.c_str()); }();
        }
        return entry->second.name;
    }

    QJsonObject compareRuns(const QString& a, const QString& b)
    {
        return rundiff.runJson({"compare", getOrRecordRun(a), getOrRecordRun(b)}).object();
    }

    /// Adds a data row for each run recorded so far, and at least the default one, for verifyWeightsAreUnchanged().
    void addRecordedRunRows()
    {
        QTest::addColumn<QString>("options");
        getOrRecordRun("--model mlp");
        for (const auto& [options, run] : m_runs) {
            QTest::addRow("%s", run.name.c_str()) << options;
        }
    }

    /// Reruns the current row's command without the probe, unless a setting was meant to change its result.
    void verifyWeightsAreUnchanged()
    {
        QFETCH(QString, options);
        const QString expectedHash = m_runs.at(options).weightsHash;
        QVERIFY2(!expectedHash.isEmpty(), qPrintable(options));
        if (options.contains("same_batches")) {
            return;
        }
        if (!m_unprobedServer) {
            m_unprobedServer.emplace(script, ForkServer::WithoutProbe);
        }
        const Argv command = makeCommand(options);
        const ProcessResult result = needsLauncher(options)
                                         ? runProcess(command.front(), {command.begin() + 1, command.end()})
                                         : m_unprobedServer->runScript(getScriptOptions(options).join(' '));
        QVERIFY2(parseWeightHashes(result.standardError) == QStringList{expectedHash}, qPrintable(options));
    }

private:
    struct RecordedRun {
        std::string name;
        QString weightsHash;
    };

    static constexpr auto script = "tests/probe/train.py";

    /// Settings and logs need `rundiff record`, and frameworks must be imported after the probe, as in real use.
    static bool needsRecord(const QString& options)
    {
        return needsLauncher(options) ||
               options.contains(QRegularExpression("=|--log|lightning|accelerate|trainer|--compile"));
    }

    static bool needsLauncher(const QString& options)
    {
        return options.startsWith("2 ranks") || options.startsWith("old");
    }

    ProcessResult recordRun(const std::string& name, const QString& options) const
    {
        Argv arguments{"record", "--name", name};
        for (const QString& argument : options.split(' ').filter("=")) {
            arguments.insert(arguments.end(), {"--set", argument.toStdString()});
        }
        arguments.emplace_back("--");
        std::ranges::copy(makeCommand(options), std::back_inserter(arguments));
        return rundiff(arguments);
    }

    static QStringList getScriptOptions(const QString& options)
    {
        const qsizetype firstOptionIndex = options.indexOf("--");
        return firstOptionIndex < 0 ? QStringList() : options.mid(firstOptionIndex).split(' ');
    }

    static Argv makeCommand(const QString& options)
    {
        Argv command{options.startsWith("old") ? getOldPythonPath() : getPythonPath()};
        if (options.startsWith("2 ranks")) {
            command.insert(command.end(), {"-m", "torch.distributed.run", "--nproc-per-node", "2", "--rdzv-backend",
                                           "c10d", "--rdzv-endpoint", "127.0.0.1:0", "--local-addr", "127.0.0.1"});
        }
        command.push_back(getSourcePath(script));
        std::ranges::transform(getScriptOptions(options), std::back_inserter(command), &QString::toStdString);
        return command;
    }

    static QStringList parseWeightHashes(const std::string& output)
    {
        QStringList hashes;
        for (const auto& match :
             QRegularExpression("weights ([0-9a-f]{64})").globalMatch(QString::fromStdString(output))) {
            hashes << match.captured(1);
        }
        return hashes;
    }

    std::map<QString, RecordedRun> m_runs;
    ForkServer m_forkServer{script, ForkServer::WithProbe};
    std::optional<ForkServer> m_unprobedServer;
};

/// "11 backward scale rank 1", from a result's `first_divergence` or `first_difference`. The root module is "root".
inline QString formatLocation(const QJsonValue& divergence)
{
    QStringList tokens{QString::number(divergence["step"].toInt(-1)), divergence["phase"].toString()};
    if (divergence["module"].isString()) {
        tokens << (divergence["module"] == "" ? "root" : divergence["module"].toString());
    }
    if (!divergence["rank"].isNull()) {
        tokens << "rank" << QString::number(divergence["rank"].toInt());
    }
    return tokens.join(' ');
}

} // namespace rundiff::test
