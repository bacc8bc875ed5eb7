// Finds credentials in free text by their syntax, in one pass.
#pragma once

#include <string>
#include <vector>

namespace rundiff {

struct SecretSpan {
    std::size_t start = 0;
    std::size_t end = 0;
    /// The key or option name of the secret, if any.
    std::string name;
};

/// Finds values of secret names, API tokens, private keys and URL credentials. The spans may overlap.
/// `name` is the key whose complete value is `text`.
std::vector<SecretSpan> scanForSecrets(std::string_view text, std::string_view name = {});

/// Letters, digits and "_-.".
bool isNameCharacter(char character);

} // namespace rundiff
