#include "core/plan/truststore.h"

#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

#include <QCryptographicHash>
#include <QStandardPaths>

#include <fstream>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

/// The length-prefixed fields that determine what a rerun executes. The labels are part of the stored digest.
std::vector<std::string> listExecutableFields(const RunInfo& run)
{
    std::vector<std::string> fields;
    const auto addField = [&](const std::string& label, const std::string& text) {
        fields.push_back(label + ' ' + std::to_string(text.size()) + ' ' + text);
    };
    for (const std::string& argument : run.command.arguments) {
        addField("word", argument);
    }
    for (const std::string& variableName : run.command.secretVariables) {
        addField("secret", variableName);
    }
    if (!run.command.arguments.empty()) {
        addField("folder", run.command.workingDirectory);
    }
    // An untrusted workspace may include a private directory.
    for (const auto& [key, value] : mergeSettings(run.privateVariables, run.settings)) {
        // A bisection applies the observed arguments and interpreter.
        if (key.starts_with(environmentPrefix) || key.starts_with(argumentPrefix) || key == setting::python) {
            addField("observed", key);
            addField("is", toString(value));
        }
    }
    for (const auto& [key, value] : run.command.requestedSettings) {
        addField("setting", key);
        addField("is", toString(value));
    }
    return fields;
}

fs::path getTrustTokenPath(const Workspace& workspace, const RunInfo& run)
{
    QCryptographicHash digest(QCryptographicHash::Sha256);
    std::error_code errorCode;
    digest.addData(fs::weakly_canonical(workspace.getDirectory(), errorCode).native() + '\0' + run.id + '\0');
    for (const std::string& field : listExecutableFields(run)) {
        // Normalized to UTF-8, as in the run file.
        digest.addData(QString::fromStdString(field).toUtf8());
    }
    const fs::path stateDirectory =
        QStandardPaths::writableLocation(QStandardPaths::GenericStateLocation).toStdString();
    return stateDirectory / "rundiff" / "trusted" / digest.result().toHex().toStdString();
}

} // namespace

bool isTrusted(const Workspace& workspace, const RunInfo& run)
{
    std::error_code errorCode;
    return listExecutableFields(run).empty() || fs::exists(getTrustTokenPath(workspace, run), errorCode);
}

void markTrusted(const Workspace& workspace, const RunInfo& run)
{
    if (!isTrusted(workspace, run)) {
        const fs::path tokenPath = getTrustTokenPath(workspace, run);
        std::error_code ignoredError;
        fs::create_directories(tokenPath.parent_path(), ignoredError);
        std::ofstream(tokenPath).close();
    }
}

} // namespace rundiff
