// Runs the built `rundiff` with a temporary directory of scripts as its working directory.
#pragma once

#include "tests/cli/clifixture.h"

#include <QProcess>

namespace rundiff::test {

class ScriptFixture : public CliFixture {
public:
    /// Environment variables for `rundiff`, overriding those of the test process.
    std::map<QString, QString> variables;

    std::unique_ptr<QProcess> startProcess(const Argv& commandArguments) const
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("RUNDIFF_WORKSPACE", getWorkspacePath().c_str());
        for (const auto& [name, value] : variables) {
            environment.insert(name, value);
        }
        QStringList arguments;
        std::ranges::transform(commandArguments, std::back_inserter(arguments), &QString::fromStdString);
        auto process = std::make_unique<QProcess>();
        process->setProcessEnvironment(environment);
        process->setWorkingDirectory(directory.getPath().c_str());
        process->start(getProgramPath("rundiff").c_str(), arguments);
        return process;
    }

    ProcessResult operator()(Argv commandArguments) const override
    {
        constexpr int timeoutMs = 300'000;
        const auto process = startProcess(commandArguments);
        process->closeWriteChannel();
        const bool hasExited = process->waitForFinished(timeoutMs) && process->exitStatus() == QProcess::NormalExit;
        return {hasExited ? process->exitCode() : -1, process->readAllStandardOutput().toStdString(),
                process->readAllStandardError().toStdString()};
    }

    /// Records a shell script, NAME.sh, as the run NAME.
    ProcessResult recordScript(const std::string& name, const std::string& script, const Argv& arguments = {}) const
    {
        directory.writeFile(name + ".sh", script);
        Argv commandArguments{"record", "--", "sh", name + ".sh"};
        commandArguments.insert(commandArguments.end(), arguments.begin(), arguments.end());
        return (*this)(commandArguments);
    }

    /// A workspace file whose path or content contains `text`; empty if there is none.
    std::string findFileContaining(const std::string& text) const
    {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(getWorkspacePath())) {
            if ((entry.path().string() + (entry.is_regular_file() ? readFile(entry) : "")).find(text) !=
                std::string::npos) {
                return entry.path();
            }
        }
        return {};
    }
};

} // namespace rundiff::test

/// Prints the command's output if its exit status is not `expected`.
#define VERIFY_STATUS(outcome, expected)                                                                               \
    do {                                                                                                               \
        const rundiff::test::ProcessResult& checkedResult = outcome;                                                   \
        QVERIFY2(checkedResult.exitStatus == (expected), (std::to_string(checkedResult.exitStatus) + ": " +            \
                                                          checkedResult.standardOutput + checkedResult.standardError)  \
                                                             .c_str());                                                \
    } while (false)
