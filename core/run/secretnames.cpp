#include "core/run/secretnames.h"

#include "core/base/stringmatch.h"
#include "core/settings/settings.h"

#include <algorithm>
#include <array>

namespace rundiff {
namespace {

enum class SecretEvidence { None, Name, NameAndValue };

enum class StemKind {
    /// Unambiguous.
    Credential,
    /// Ambiguous: these also mean tokenizer tokens, dictionary keys and forward passes.
    Token,
    Key,
    Pass,
    /// A secret only if the value looks random.
    Signature,
};

struct Stem {
    std::string_view text;
    StemKind kind;
};

using enum StemKind;

/// A word of a name matches a stem by its ending: PGPASSWORD, SSHPASS, apikey.
constexpr std::array<Stem, 21> secretStems{{
    {"password", Credential},
    {"passwd", Credential},
    {"passphrase", Credential},
    {"passcode", Credential},
    {"secret", Credential},
    {"credential", Credential},
    {"creds", Credential},
    {"authorization", Credential},
    {"auth", Credential},
    {"cookie", Credential},
    {"jwt", Credential},
    {"bearer", Credential},
    {"token", Token},
    {"key", Key},
    {"pass", Pass},
    {"pwd", Pass},
    {"pw", Pass},
    {"pat", Pass},
    {"sig", Signature},
    {"signature", Signature},
    {"webhook", Signature},
}};

constexpr auto tokenPrefixes = std::to_array<std::string_view>(
    {"hf_",  "ghp_", "gho_", "ghu_", "ghs_",  "ghr_",  "github_pat_", "glpat-", "sk-",       "xoxb-", "xoxp-",
     "AKIA", "ASIA", "AIza", "eyJ",  "ya29.", "pypi-", "dapi",        "nvapi-", "wandb_v1_", "xapp-"});

bool hasDigit(std::string_view text)
{
    return text.find_first_of("0123456789") != std::string_view::npos;
}

/// Whether `word` is a qualifier after which an ambiguous stem denotes a credential.
bool isServiceWord(std::string_view word)
{
    return isOneOf(
        word, {"api",  "access", "secret",  "private",      "auth",    "oauth",   "license",   "signing", "encryption",
               "app",  "client", "account", "subscription", "service", "refresh", "deploy",    "bot",     "admin",
               "root", "master", "db",      "pg",           "mysql",   "redis",   "smtp",      "ssh",     "proxy",
               "hf",   "hub",    "wandb",   "comet",        "neptune", "openai",  "anthropic", "github",  "gitlab",
               "gh",   "git",    "slack",   "aws",          "azure",   "kaggle",  "registry"});
}

/// Whether `word` is a qualifier after which a stem of `kind` is a machine learning term or part of an English word.
bool isHarmlessQualifier(std::string_view word, StemKind kind)
{
    switch (kind) {
    case Token:
        return isOneOf(word, {"eos",  "bos",   "pad",   "padding", "unk", "sep",         "cls",     "class",
                              "mask", "start", "end",   "stop",    "per", "special",     "next",    "first",
                              "last", "image", "blank", "eot",     "eod", "placeholder", "unknown", "tik"});
    case Key:
        return isOneOf(word, {"sort", "metric", "monitor", "label", "text", "image", "input", "output", "target",
                              "primary", "query", "mon", "hot", "tur"});
    case Pass:
        return isOneOf(word, {"forward", "backward", "first", "second", "single", "two", "multi", "low", "high", "band",
                              "per", "warmup", "by", "com", "ask"});
    default:
        return false;
    }
}

/// As the last word of a name, indicates that the value describes or locates a secret.
bool isDescriptor(std::string_view word)
{
    return isOneOf(word, {"file",    "path",     "dir",     "sock", "type",     "mode",  "method", "name",    "env",
                          "var",     "len",      "length",  "size", "count",    "limit", "dim",    "timeout", "helper",
                          "backend", "provider", "enabled", "user", "username", "url",   "host",   "region"});
}

/// A value such as "attention" or "val_loss", which is not a secret under an ambiguous name.
bool isLowercaseIdentifier(std::string_view value)
{
    return value.find_first_not_of("abcdefghijklmnopqrstuvwxyz_/") == std::string_view::npos;
}

bool isFlagValue(std::string_view value)
{
    return value.empty() || isOneOf(value, {"true", "false", "True", "False", "None", "null"});
}

/// One word of a name that ends in a stem.
struct StemMatch {
    StemKind kind;
    /// The start of the word, or else the word before.
    std::string_view qualifier;
    bool isCompound = false;
    bool isPlural = false;
    bool isLast = false;
};

/// A digit string that could be a PIN, as opposed to a flag or a fraction.
bool isNumericCode(std::string_view value)
{
    constexpr std::size_t minLength = 4;
    return value.size() >= minLength && value.find_first_not_of("0123456789") == std::string_view::npos;
}

/// As in API_KEY, DB_PASS and HF_TOKEN.
bool isServiceCredential(const StemMatch& match)
{
    return match.kind != Signature && !match.isPlural && isServiceWord(match.qualifier);
}

/// For StemKind::Token, Key and Pass.
SecretEvidence evaluateAmbiguousStem(const StemMatch& match, std::string_view value, bool isVariable)
{
    const bool hasServiceQualifier = isServiceWord(match.qualifier);
    const bool isServiceToken = hasServiceQualifier && match.isLast && !match.isPlural;
    const bool isCount = match.kind == Token && value.find_first_not_of("0123456789") == std::string_view::npos &&
                         !looksRandom(value) && !isServiceToken;
    const bool isSpecialToken = match.kind == Token && (value.starts_with('<') || value.starts_with('['));
    if (isMetricValue(value) || isCount || isSpecialToken || isHarmlessQualifier(match.qualifier, match.kind)) {
        return SecretEvidence::None;
    }
    if (hasServiceQualifier) {
        return SecretEvidence::NameAndValue;
    }
    if (match.isPlural || (match.isCompound && !isVariable && match.kind != Token)) {
        return isVariable && looksRandom(value) ? SecretEvidence::Name : SecretEvidence::None;
    }
    if (match.kind != Token && value.starts_with('/')) {
        return SecretEvidence::None;
    }
    const bool isBarePass = match.kind == Pass && match.qualifier.empty() && isLowercaseIdentifier(value);
    const bool isExplicitlyNamed = match.isLast && !isBarePass && (match.kind != Key || looksRandom(value));
    const bool isRandomToken = match.kind == Token && looksRandom(value) && value.find('/') == std::string_view::npos;
    if (isExplicitlyNamed || isRandomToken || (isVariable && !isLowercaseIdentifier(value))) {
        return SecretEvidence::NameAndValue;
    }
    return isVariable ? SecretEvidence::Name : SecretEvidence::None;
}

SecretEvidence evaluateStemMatch(const StemMatch& match, std::string_view value, bool isVariable)
{
    if (isNumericCode(value) &&
        (match.kind == Credential || (isServiceCredential(match) && (match.isLast || isVariable)))) {
        return SecretEvidence::NameAndValue;
    }
    switch (match.kind) {
    case Credential:
        return isMetricValue(value) && (!match.isLast || value.size() == 1) ? SecretEvidence::None
                                                                            : SecretEvidence::NameAndValue;
    case Signature:
        return match.isLast && !match.isCompound && looksRandom(value) ? SecretEvidence::NameAndValue
                                                                       : SecretEvidence::None;
    default:
        return evaluateAmbiguousStem(match, value, isVariable);
    }
}

/// For an environment variable, whose name alone decides whether its value is published. The exceptions are counts,
/// sizes and switches under a word with a meaning in machine learning: MAX_TOKENS=512, KEY_DIM=64, TOKEN_DROPOUT=0.1.
bool isSuggestiveVariable(const StemMatch& match, std::string_view lastWord, std::string_view value)
{
    if (match.kind == Credential || (match.kind != Signature && isServiceWord(match.qualifier))) {
        return true;
    }
    if (isHarmlessQualifier(match.qualifier, match.kind) || (match.kind == Signature && match.isCompound)) {
        return false;
    }
    const bool isQuantity = match.isPlural || isOneOf(match.qualifier, {"max", "min", "num", "n"}) ||
                            isOneOf(lastWord, {"len", "length", "size", "count", "limit", "dim", "budget"}) ||
                            value.size() == 1 || value.starts_with("0.");
    return !isQuantity || value.find_first_not_of("0123456789.e+-_kKMB") != std::string_view::npos;
}

/// A long random string in an environment variable is treated as a credential.
bool isRandomVariable(std::string_view name, std::string_view value)
{
    constexpr std::size_t minLength = 24;
    const auto isBase64Character = [](unsigned char c) { return std::isalnum(c) != 0 || c == '=' || c == '+'; };
    const auto isVersionWord = [](const std::string& word) {
        return isOneOf(word, {"sha", "commit", "hash", "digest", "rev", "revision", "version", "id", "uuid", "name"});
    };
    return value.size() >= minLength && hasDigit(value) && std::ranges::all_of(value, isBase64Character) &&
           std::ranges::none_of(tokenizeName(name), isVersionWord);
}

/// The tokens of `name`, without trailing numbers and generic suffixes.
std::vector<std::string> splitSecretName(std::string_view name)
{
    std::vector<std::string> words = tokenizeName(name);
    while (!words.empty() && (hasDigit(words.back()) || isOneOf(words.back(), {"id", "base", "value"}))) {
        words.pop_back();
    }
    return words;
}

std::vector<StemMatch> findStemMatches(std::span<const std::string> words)
{
    std::vector<StemMatch> matches;
    for (std::size_t index = 0; index < words.size(); ++index) {
        for (const Stem& stem : secretStems) {
            std::string_view word = words[index];
            const bool isPlural = word.ends_with('s') && !word.ends_with(stem.text);
            word.remove_suffix(isPlural ? 1 : 0);
            // "pat" (personal access token) must be a whole word: "compat" does not match.
            if (!word.ends_with(stem.text) || (stem.text == "pat" && word != stem.text)) {
                continue;
            }
            word.remove_suffix(stem.text.size());
            matches.push_back({.kind = stem.kind,
                               .qualifier = !word.empty() || index == 0 ? word : std::string_view(words[index - 1]),
                               .isCompound = !word.empty(),
                               .isPlural = isPlural,
                               .isLast = index + 1 == words.size()});
        }
    }
    return matches;
}

SecretEvidence evaluateName(std::string_view name, std::string_view value)
{
    if (isFlagValue(value)) {
        return SecretEvidence::None;
    }
    const bool hasPrefix = name.starts_with(environmentPrefix);
    name.remove_prefix(hasPrefix ? environmentPrefix.size() : 0);
    const bool isVariable = hasPrefix || std::ranges::none_of(name, [](unsigned char c) { return std::islower(c); });
    const std::vector<std::string> words = splitSecretName(name);
    if ((hasPrefix && isRandomVariable(name, value)) ||
        (value.starts_with("https://") && std::ranges::count(words, "webhook") > 0)) {
        return SecretEvidence::NameAndValue;
    }
    SecretEvidence evidence = SecretEvidence::None;
    for (const StemMatch& match : findStemMatches(words)) {
        evidence = std::max(evidence, evaluateStemMatch(match, value, isVariable));
        if (hasPrefix && isSuggestiveVariable(match, words.back(), value)) {
            evidence = std::max(evidence, SecretEvidence::Name);
        }
    }
    return evidence != SecretEvidence::None && isDescriptor(words.back()) ? SecretEvidence::Name : evidence;
}

} // namespace

bool isSecret(std::string_view name, std::string_view value)
{
    return evaluateName(name, value) == SecretEvidence::NameAndValue;
}

bool suggestsSecret(std::string_view name, std::string_view value)
{
    return evaluateName(name, value) != SecretEvidence::None;
}

NameRisk assessNameRisk(std::string_view name)
{
    const std::vector<std::string> words = splitSecretName(name);
    NameRisk risk = NameRisk::None;
    for (const StemMatch& match : findStemMatches(words)) {
        risk = std::max(risk, match.kind == Credential || isServiceCredential(match) ? NameRisk::AnyValue
                                                                                     : NameRisk::NonNumericValue);
    }
    return risk;
}

bool isMetricValue(std::string_view value)
{
    constexpr std::size_t maxCountLength = 5;
    constexpr std::string_view signsAndUnits = "e+-%mskKMB/";
    std::size_t length = 0;
    bool hasDigits = false;
    bool hasPoint = false;
    // The next metric may follow without a space.
    for (; length < value.size() && value[length] != ',' && value[length] != '|'; ++length) {
        if (value[length] >= '0' && value[length] <= '9') {
            hasDigits = true;
        } else if (value[length] == '.') {
            hasPoint = true;
        } else if (signsAndUnits.find(value[length]) == std::string_view::npos) {
            return isOneOf(value.substr(0, value.find_first_of(",|")), {"nan", "inf", "-inf"});
        }
    }
    return hasDigits && (hasPoint || length <= maxCountLength);
}

bool looksRandom(std::string_view value)
{
    constexpr std::size_t minLength = 16;
    return value.size() >= minLength && hasDigit(value) && value.find_first_of(" (") == std::string_view::npos &&
           !value.starts_with('/');
}

bool hasTokenShape(std::string_view word)
{
    constexpr std::size_t minLength = 20;
    const auto isPrefix = [&](std::string_view prefix) {
        if (!word.starts_with(prefix)) {
            return false;
        }
        // An identifier such as hf_bert_base_uncased_2 has only short alphanumeric segments; a token has a long one.
        std::size_t alnumLength = prefix.back() == '_' || prefix.back() == '-' ? 0 : prefix.size();
        constexpr std::size_t minRandomLength = 16;
        return std::ranges::any_of(word.substr(prefix.size()), [&](unsigned char c) {
            alnumLength = std::isalnum(c) ? alnumLength + 1 : 0;
            return alnumLength >= minRandomLength;
        });
    };
    return word.size() >= minLength && std::ranges::any_of(tokenPrefixes, isPrefix);
}

std::vector<std::string_view> getSecretMarkers()
{
    std::vector<std::string_view> markers(tokenPrefixes.begin(), tokenPrefixes.end());
    std::ranges::transform(secretStems, std::back_inserter(markers), &Stem::text);
    return markers;
}

} // namespace rundiff
