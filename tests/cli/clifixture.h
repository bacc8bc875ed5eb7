// Runs the built `rundiff` on a temporary workspace.
#pragma once

#include "tests/support/fixtures.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace rundiff::test {

using Argv = std::vector<std::string>;

class CliFixture {
public:
    virtual ~CliFixture() = default;

    TemporaryDirectory directory;

    std::filesystem::path getWorkspacePath() const { return directory / "workspace"; }

    virtual ProcessResult operator()(Argv arguments) const
    {
        arguments.insert(arguments.begin(), {"--workspace", getWorkspacePath()});
        return runProcess(getProgramPath("rundiff"), arguments);
    }

    /// Runs `train RECIPE` or `rerun RUN`, and verifies that it succeeds.
    void createRun(const std::string& name, Argv command, const Argv& settings) const
    {
        command.insert(command.end(), {"--name", name});
        for (const std::string& setting : settings) {
            command.insert(command.end(), {"--set", setting});
        }
        const ProcessResult result = (*this)(command);
        QVERIFY2(result.exitStatus == 0, result.standardError.c_str());
    }

    QJsonDocument runJson(Argv arguments) const
    {
        arguments.emplace_back("--json");
        return QJsonDocument::fromJson(QByteArray::fromStdString((*this)(arguments).standardOutput));
    }

    /// The entry of `list --json` for the run `name`; undefined if there is none.
    QJsonValue findListedRun(const QString& name) const
    {
        for (const QJsonValue run : runJson({"list"}).array()) {
            if (run["name"] == name) {
                return run;
            }
        }
        return QJsonValue::Undefined;
    }
};

/// The cause ids of a `compare` or `check` result, in order, separated by spaces.
inline QString joinCauseIds(const QJsonDocument& result)
{
    QStringList ids;
    for (const QJsonValue cause : result["causes"].toArray()) {
        ids << cause["id"].toString();
    }
    return ids.join(' ');
}

/// The English text of the warning `id` in an entry of `list --json`; empty if the run has no such warning.
inline std::string findWarningText(const QJsonValue& run, const QString& id)
{
    return run["warnings"][run["warning_ids"].toArray().toVariantList().indexOf(id)].toString().toStdString();
}

inline QJsonValue findMetric(const QJsonValue& run, const QString& name)
{
    for (const QJsonValue metric : run["metrics"].toArray()) {
        if (metric["name"] == name) {
            return metric;
        }
    }
    return QJsonValue::Undefined;
}

} // namespace rundiff::test
