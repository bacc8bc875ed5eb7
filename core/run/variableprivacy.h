// Decides which environment variables a run file stores in plaintext, and formats digests for the others.
#pragma once

#include "core/run/run.h"

namespace rundiff {

/// The probe sets `env_read.NAME` for each variable that the script read. No run keeps these keys.
constexpr std::string_view variableReadPrefix = "env_read.";

/// Written `<private#KEY-DIGEST>`, or `<***#KEY-DIGEST>` for a secret, whose value is stored nowhere.
struct VariableDigest {
    bool isSecret = false;
    /// Two digests are comparable only if their `keyId` is equal.
    std::string keyId;
    std::string digest;

    std::string format() const;
};

std::optional<VariableDigest> parseVariableDigest(const Value& value);

/// Whether `value` is the digest of a private, non-secret value.
bool isPrivateDigest(const Value& value);

/// `key` is `env.NAME`.
bool isKnownToAffectTraining(std::string_view key);

/// `info.settings`, with each private digest replaced by its value from `info.privateVariables`, if present.
Properties revealSettings(const RunInfo& info);

/// Replaces the private digest of each variable that the script read by its value, unless its name suggests a secret.
void publishReadVariables(RunInfo& info);

} // namespace rundiff
