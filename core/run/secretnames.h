// Decides from a name and its value whether the value is a credential.
#pragma once

#include <string_view>
#include <vector>

namespace rundiff {

/// `name` is a setting's key, a variable or an option: "logger.api_key", "HF_TOKEN_WRITE", "--password".
bool isSecret(std::string_view name, std::string_view value);

/// Weaker than isSecret(): any word of `name` suggests a secret, as in HF_TOKEN_PATH, and `value` is no small number.
bool suggestsSecret(std::string_view name, std::string_view value);

/// Which values isSecret() can accept for a name that does not begin with `env.`.
enum class NameRisk { None, NonNumericValue, AnyValue };
NameRisk assessNameRisk(std::string_view name);

/// A metric value or a count. These must not be masked, since metrics are parsed from masked output.
bool isMetricValue(std::string_view value);

/// Whether `word` has the prefix and the minimum length of a known service's API token.
bool hasTokenShape(std::string_view word);

/// Whether `value` is long, has a digit, and is neither prose nor a path.
bool looksRandom(std::string_view value);

/// Every secret name and every API token contains one of these substrings, ignoring case.
std::vector<std::string_view> getSecretMarkers();

} // namespace rundiff
