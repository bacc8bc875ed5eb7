#include "core/command/environmentvariables.h"

#include "core/run/secrets.h"
#include "core/run/variableprivacy.h"
#include "core/settings/settings.h"

#include <QRegularExpression>

namespace rundiff {
namespace {

bool isSessionVariable(const QString& name)
{
    static const QRegularExpression sessionPattern(
        "^(_.*|HOME|USER|LOGNAME|USERNAME|MAIL|SHELL|SHLVL|PWD|OLDPWD|HOSTNAME|HOST|TMPDIR|DISPLAY|XAUTHORITY|WINDOWID|"
        "COLUMNS|LINES|COLORTERM|COLORFGBG|LS_COLORS|PS[1-4]|PROMPT_COMMAND|EDITOR|VISUAL|PAGER|BROWSER|STY|WINDOW|"
        "MOTD_SHOWN|INVOCATION_ID|JOURNAL_STREAM|SESSION_MANAGER|CONDA_PROMPT_MODIFIER|CONDA_SHLVL|"
        "(TERM|LESS|HIST|TMUX|SSH_|GPG_|XDG_|DBUS_|DESKTOP_|GNOME_|GDM|GTK_|KDE_|KONSOLE_|KITTY_|WAYLAND_|VTE_|QT_|"
        "VSCODE_|SUDO_|SYSTEMD_|BASH_FUNC_|SLURM|PBS_|LSB_|RUNDIFF_).*)$");
    return sessionPattern.match(name).hasMatch();
}

} // namespace

Properties toVariableSettings(const QProcessEnvironment& environment)
{
    Properties variables;
    for (const QString& name : environment.keys()) {
        if (!isSessionVariable(name)) {
            variables[std::string(environmentPrefix) + name.toStdString()] = environment.value(name).toStdString();
        }
    }
    return variables;
}

QProcessEnvironment makeEnvironment(const Properties& settings)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const auto& [key, value] : settings) {
        if (!key.starts_with(environmentPrefix)) {
            continue;
        }
        const QString name = QString::fromStdString(key.substr(environmentPrefix.size()));
        if (value == Value()) {
            environment.remove(name);
        } else {
            environment.insert(name, QString::fromStdString(toString(value)));
        }
    }
    return environment;
}

Properties computeVariableChanges(const Properties& recordedSettings)
{
    const SecretMasker secrets = SecretMasker::fromEnvironment();
    const Properties currentVariables = toVariableSettings(QProcessEnvironment::systemEnvironment());
    Properties changes;
    for (const auto& [key, value] : currentVariables) {
        if (!recordedSettings.contains(key) && !secrets.containsSecret(key, toString(value))) {
            changes[key] = Value();
        }
    }
    for (const auto& [key, value] : recordedSettings) {
        if (key.starts_with(environmentPrefix) && !isMasked(value) && !isPrivateDigest(value) &&
            getSettingOrNull(currentVariables, key) != value) {
            changes[key] = value;
        }
    }
    return changes;
}

void prependSearchPath(QProcessEnvironment& environment, const QString& variable, const std::string& directory)
{
    const QString newEntry = QString::fromStdString(directory);
    const QString currentValue = environment.value(variable);
    if (currentValue.section(':', 0, 0) != newEntry) {
        environment.insert(variable, currentValue.isEmpty() ? newEntry : newEntry + ':' + currentValue);
    }
}

} // namespace rundiff
