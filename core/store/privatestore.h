// The owner-only part of a workspace: the digest key, the private variables that reruns need, and source texts.
#pragma once

#include "core/run/secrets.h"

#include <filesystem>
#include <functional>

namespace rundiff {

/// Contains the file `key` and one directory per run, named by the run id.
class PrivateStore {
public:
    explicit PrivateStore(std::filesystem::path workspaceDirectory);

    /// It may not exist yet.
    const std::filesystem::path& getDirectory() const { return m_directory; }

    /// Replaces each `env.NAME` setting that a run file may not hold by a keyed digest. Its value moves to
    /// `info.privateVariables` unless it holds a secret. Writes nothing to the workspace.
    void digestVariables(RunInfo& info, const SecretMasker& masker) const;

    /// Applies the current masks and digests to a run whose file lacks the `redacted` flag.
    void redactRunInfo(RunInfo& info) const;

    /// Fills `info.privateVariables` for the run `id`. Unreadable values are skipped.
    void loadVariables(const std::string& id, RunInfo& info) const;

    /// Fills `info.sourceTexts` for the run `id`. An unreadable file is skipped.
    void loadSourceTexts(const std::string& id, RunInfo& info) const;

    /// The content of each of a run's private files, by file name. A file without content is omitted.
    using RunFiles = std::map<std::string, std::string>;
    static RunFiles serializeRunData(const RunInfo& info);

    // These three require the workspace lock, and throw Error.
    /// Also stores the key, if it is missing. `temporaryFile` is an unused path on the workspace's file system.
    void saveRunData(const std::string& id, const RunFiles& files, const std::filesystem::path& temporaryFile) const;
    void moveRunData(const std::string& id, const PrivateStore& target, const std::string& targetId) const;
    void removeOrphans(const std::function<bool(const std::string& id)>& isStored) const;

private:
    std::string getKey() const;

    std::filesystem::path m_workspaceDirectory;
    std::filesystem::path m_directory;
};

} // namespace rundiff
