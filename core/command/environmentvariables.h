// A command's environment variables as `env.NAME` settings.
#pragma once

#include "core/base/value.h"

#include <QProcessEnvironment>

namespace rundiff {

/// Excludes variables of the login session, the terminal, a cluster scheduler and Rundiff. Secrets are not masked.
Properties toVariableSettings(const QProcessEnvironment& environment);

/// This process's environment with the `env.NAME` entries of `settings` applied; null unsets the variable.
QProcessEnvironment makeEnvironment(const Properties& settings);

/// The `env.NAME` changes that transform this process's environment into the recorded one. Secrets, and variables
/// stored only as a digest, are not changed.
Properties computeVariableChanges(const Properties& recordedSettings);

/// Prepends `directory` to a colon-separated `variable` such as PATH.
void prependSearchPath(QProcessEnvironment& environment, const QString& variable, const std::string& directory);

} // namespace rundiff
