#include "core/store/privatestore.h"

#include "core/base/error.h"
#include "core/run/rerunsuggestion.h"
#include "core/run/secretnames.h"
#include "core/run/variableprivacy.h"
#include "core/settings/settingnames.h"
#include "core/settings/settings.h"
#include "core/store/filenames.h"
#include "core/store/rawfile.h"

#include <QFile>
#include <QMessageAuthenticationCode>
#include <QRandomGenerator>
#include <QStandardPaths>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

#include <sys/stat.h>
#include <unistd.h>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

constexpr const char* keyFileName = "key";
constexpr const char* variablesFileName = "variables.json";
constexpr const char* sourcesFileName = "sources.json";
constexpr std::size_t keyBytes = 32;
constexpr int keyIdDigits = 8;
constexpr int digestDigits = 12;

/// In a workspace that several users share, all but the first get a directory with their user id in its name.
fs::path choosePrivateDirectory(const fs::path& workspaceDirectory)
{
    const fs::path primaryDirectory = workspaceDirectory / "private";
    struct stat status{};
    const bool isOwnedByOtherUser = ::stat(primaryDirectory.c_str(), &status) == 0 && status.st_uid != ::geteuid();
    return isOwnedByOtherUser ? workspaceDirectory / ("private-" + std::to_string(::geteuid())) : primaryDirectory;
}

/// Empty if `file` cannot be read.
std::string readFileContent(const fs::path& file)
{
    QFile input(file);
    std::error_code ignoredError;
    return fs::is_regular_file(file, ignoredError) && input.open(QIODevice::ReadOnly) ? input.readAll().toStdString()
                                                                                      : "";
}

void writeOwnerOnly(const fs::path& file, const std::string& content)
{
    QFile output(file);
    if (!output.open(QIODevice::WriteOnly | QIODevice::NewOnly, QFile::ReadOwner | QFile::WriteOwner) ||
        output.write(content.data(), std::ssize(content)) != std::ssize(content) || !output.flush()) {
        throw Error(
            defineMessage("store.write_failed", "Cannot write %1: %2").arg(file, output.errorString().toStdString()));
    }
    flushToDisk({&file, 1});
}

/// The initial key of a new workspace. It is per user, so that digests are comparable across workspaces.
std::string loadOrCreateUserKey()
{
    const fs::path directory =
        fs::path(QStandardPaths::writableLocation(QStandardPaths::GenericStateLocation).toStdString()) / "rundiff";
    const fs::path file = directory / keyFileName;
    if (std::string key = readFileContent(file); key.size() == keyBytes) {
        return key;
    }
    std::array<quint32, keyBytes / sizeof(quint32)> words{};
    QRandomGenerator::system()->fillRange(words.data(), words.size());
    std::string key(reinterpret_cast<const char*>(words.data()), keyBytes);
    try {
        makeDirectory(directory);
        writeOwnerOnly(file, key);
    } catch (const Error&) {
        // The home directory is read-only, or another process created the file. The workspace stores the key it uses.
        return key;
    }
    return key;
}

std::string computeHmac(const std::string& key, const std::string& message, int digitCount)
{
    return QMessageAuthenticationCode::hash(message, key, QCryptographicHash::Sha256)
        .toHex()
        .left(digitCount)
        .toStdString();
}

bool isPublicVariable(const RunInfo& info, const std::string& key, const std::string& value)
{
    const auto request = info.command.requestedSettings.find(key);
    // A bisection requests the other run's value by its digest.
    const bool isSetByUser = request != info.command.requestedSettings.end() && !parseVariableDigest(request->second);
    return (isSetByUser || isKnownToAffectTraining(key)) && !suggestsSecret(key, value);
}

} // namespace

PrivateStore::PrivateStore(fs::path workspaceDirectory)
    : m_workspaceDirectory(std::move(workspaceDirectory)), m_directory(choosePrivateDirectory(m_workspaceDirectory))
{
}

std::string PrivateStore::getKey() const
{
    if (std::string key = readFileContent(m_directory / keyFileName); key.size() == keyBytes) {
        return key;
    }
    static const std::string userKey = loadOrCreateUserKey();
    return userKey;
}

void PrivateStore::digestVariables(RunInfo& info, const SecretMasker& masker) const
{
    const std::string hmacKey = getKey();
    const std::string keyId = computeHmac(hmacKey, "", keyIdDigits);
    for (auto& [key, value] : info.settings) {
        if (!key.starts_with(environmentPrefix) || value == Value() || parseVariableDigest(value)) {
            continue;
        }
        const std::string text = toString(value);
        const bool isSecret = isMasked(value) || masker.containsSecret(key, text);
        if (isPublicVariable(info, key, text) && (!isSecret || isMasked(value))) {
            continue;
        }
        if (!isSecret) {
            info.privateVariables[key] = value;
        }
        // An already masked value cannot be digested.
        value = isMasked(value)
                    ? std::string(secretMask)
                    : VariableDigest{isSecret, keyId, computeHmac(hmacKey, formatAssignment(key, value), digestDigits)}
                          .format();
    }
}

void PrivateStore::redactRunInfo(RunInfo& info) const
{
    SecretMasker masker;
    masker.addSecrets(info.settings);
    masker.addSecrets(info.command.requestedSettings);
    masker.addSecrets(info.command.arguments);
    // In an imported run, `env.*` is a section of its configuration.
    if (!info.command.arguments.empty() && info.settings.contains(setting::script)) {
        const Properties storedSettings = info.settings;
        digestVariables(info, masker);
        // The user's consent to a rerun was given for these values. Those of secrets are not stored again.
        for (const auto& [key, value] : storedSettings) {
            if (info.settings.at(key) != value) {
                info.privateVariables[key] = value;
            }
        }
    }
    masker.maskRunInfo(info);
    masker.maskInvocation(info.command);
}

void PrivateStore::loadVariables(const std::string& id, RunInfo& info) const
{
    if (std::ranges::none_of(info.settings, [](const auto& setting) { return isPrivateDigest(setting.second); })) {
        return;
    }
    const auto values = nlohmann::json::parse(readFileContent(m_directory / id / variablesFileName), nullptr, false);
    for (const auto& [key, value] : info.settings) {
        const auto it = values.find(formatAssignment(key, value));
        if (key.starts_with(environmentPrefix) && it != values.end() && it->is_string()) {
            info.privateVariables[key] = it->get<std::string>();
        }
    }
}

void PrivateStore::loadSourceTexts(const std::string& id, RunInfo& info) const
{
    const auto texts = nlohmann::json::parse(readFileContent(m_directory / id / sourcesFileName), nullptr, false);
    if (!texts.is_object()) {
        return;
    }
    for (const auto& [digest, text] : texts.items()) {
        if (text.is_string()) {
            info.sourceTexts[digest] = text.get<std::string>();
        }
    }
}

PrivateStore::RunFiles PrivateStore::serializeRunData(const RunInfo& info)
{
    // Indexed by key and digest, so that a different run file with the same id matches no entry.
    nlohmann::json values;
    for (const auto& [key, value] : info.privateVariables) {
        if (const Value digest = getSettingOrNull(info.settings, key); isPrivateDigest(digest)) {
            values[formatAssignment(key, digest)] = toString(value);
        }
    }
    RunFiles files;
    const auto addFile = [&](const char* name, const nlohmann::json& content) {
        if (!content.empty()) {
            files[name] = content.dump(1, ' ', false, nlohmann::json::error_handler_t::replace);
        }
    };
    addFile(variablesFileName, values);
    addFile(sourcesFileName, info.sourceTexts);
    return files;
}

void PrivateStore::saveRunData(const std::string& id, const RunFiles& files, const fs::path& temporaryFile) const
{
    for (const auto& [name, content] : files) {
        const fs::path file = m_directory / id / name;
        if (content == readFileContent(file)) {
            continue;
        }
        makePrivateDirectory(m_directory);
        if (const std::string key = getKey(); key != readFileContent(m_directory / keyFileName)) {
            writeOwnerOnly(temporaryFile, key);
            moveFile(temporaryFile, m_directory / keyFileName);
        }
        writeOwnerOnly(temporaryFile, content);
        makePrivateDirectory(file.parent_path());
        moveFile(temporaryFile, file);
        flushToDisk(std::array{file.parent_path(), m_directory});
    }
}

void PrivateStore::moveRunData(const std::string& id, const PrivateStore& target, const std::string& targetId) const
{
    if (std::error_code ignoredError; fs::exists(m_directory / id, ignoredError)) {
        makePrivateDirectory(target.m_directory);
        fs::remove_all(target.m_directory / targetId, ignoredError);
        moveFile(m_directory / id, target.m_directory / targetId);
    }
}

void PrivateStore::removeOrphans(const std::function<bool(const std::string&)>& isStored) const
{
    std::error_code ignoredError;
    for (const fs::path& directory : fs::directory_iterator(m_directory, ignoredError)) {
        if (const std::string id = directory.filename(); filenames::isId(id) && !isStored(id)) {
            fs::remove_all(directory, ignoredError);
        }
    }
}

} // namespace rundiff
