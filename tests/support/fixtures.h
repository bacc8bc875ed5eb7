// Shared test fixtures: temporary directories, paths of the built programs, and synthetic runs.
#pragma once

#include "core/run/run.h"

#include <QStringList>
#include <QTemporaryDir>
#include <QTest>

#include <filesystem>
#include <functional>

namespace rundiff::test {

/// Removed recursively by the destructor.
class TemporaryDirectory {
public:
    std::filesystem::path getPath() const { return m_directory.path().toStdString(); }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return getPath() / name; }

    /// Creates the parent directories, and returns the file's path.
    std::filesystem::path writeFile(const std::filesystem::path& name, std::string_view bytes) const;

private:
    QTemporaryDir m_directory;
};

std::string readFile(const std::filesystem::path& file);

/// RUNDIFF_TEST_DATA, the directory of real logs; empty if it is not set.
std::filesystem::path getTestDataDirectory();

#define SKIP_WITHOUT_REAL_DATA()                                                                                       \
    if (rundiff::test::getTestDataDirectory().empty())                                                                 \
    QSKIP("RUNDIFF_TEST_DATA is not set")

/// A built program: "rundiff", "rundiff-gui" or "rundiff-worker".
std::filesystem::path getProgramPath(std::string_view name);
/// `name` is relative to the repository root.
std::filesystem::path getSourcePath(std::string_view name);
/// The interpreter that has PyTorch, TensorBoard and h5py.
std::filesystem::path getPythonPath();

/// An interpreter with PyTorch 1.10 and optionally Lightning "1.1.3" or "1.1.5", from `./dev old-releases`.
std::filesystem::path getOldPythonPath(std::string_view lightningVersion = {});

struct ProcessResult {
    /// -1 if the program crashed or timed out.
    int exitStatus = -1;
    std::string standardOutput;
    std::string standardError;
};

ProcessResult runProcess(const std::filesystem::path& command, const std::vector<std::string>& arguments);

/// Steps 0 to `pointCount` - 1, at one-second intervals.
Series makeCurve(std::string name, int pointCount, const std::function<double(int)>& getValue);
/// Sorts `series`, and uses `name` as the id.
Run makeRun(std::string name, std::vector<Series> series, Properties settings = {});

} // namespace rundiff::test

/// Prints `text` if the check fails.
#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const std::string searched = std::string().append(text);                                                       \
        QVERIFY2(searched.find(part) != std::string::npos, searched.c_str());                                          \
    } while (false)

namespace QTest {

template <>
inline char* toString(const std::string& text)
{
    return qstrdup(text.c_str());
}

} // namespace QTest
