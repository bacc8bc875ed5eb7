// Masks tokens, passwords and keys, since run files, logs and reports are shared.
#pragma once

#include "core/run/run.h"
#include "core/run/secretscan.h"

#include <span>

namespace rundiff {

constexpr std::string_view secretMask = "***";

bool isMasked(const Value& value);

/// Detects secrets by their key name, their position in a URL, their format, or a match with a registered value.
class SecretMasker {
public:
    /// Registers the secrets in this process's environment variables.
    static SecretMasker fromEnvironment();

    /// Registers the secrets among the values, so that they are masked under any key and in any text.
    void addSecrets(const Properties& properties);
    void addSecrets(std::span<const std::string> arguments);

    /// `name` is the key whose complete value is `value`.
    bool containsSecret(std::string_view name, std::string_view value) const;

    std::string maskText(std::string_view text) const;
    /// Masks the text and all nested arguments, and keeps the id. Drops the arguments if masking them individually
    /// would leave a secret; localizeMessage() then shows the English text.
    Message maskMessage(Message message) const;
    Properties maskProperties(Properties properties) const;
    /// Ignores the keys, since package names such as google-auth and tiktoken do not indicate secrets.
    Properties maskVersions(Properties packages) const;
    /// Sets `arguments` and `secretVariables`. `maskVariables` names the variable of each mask already in `arguments`.
    Invocation maskArguments(std::span<const std::string> arguments,
                             std::span<const std::string> maskVariables = {}) const;
    /// Masks everything except `info.command`, and removes the probe's `env_read.NAME` keys.
    void maskRunInfo(RunInfo& info) const;
    void maskInvocation(Invocation& command) const;

private:
    void addSecret(std::string_view secret, const std::string& variable);
    /// Returns sorted, disjoint spans. `name` is the key whose complete value is `text`.
    std::vector<SecretSpan> findSecrets(std::string_view text, std::string_view name = {}) const;
    std::vector<SecretSpan> findSecretsInArgument(std::span<const std::string> arguments, std::size_t index) const;

    /// Maps each secret to the environment variable whose complete value it is, or to an empty string.
    std::map<std::string, std::string, std::less<>> m_variablesBySecret;
};

} // namespace rundiff
