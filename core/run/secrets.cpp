#include "core/run/secrets.h"

#include "core/base/stringmatch.h"
#include "core/run/secretnames.h"
#include "core/run/variableprivacy.h"
#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

#include <algorithm>
#include <cstring>

#include <unistd.h>

namespace rundiff {
namespace {

bool isAlnum(unsigned char c)
{
    return std::isalnum(c) != 0;
}

/// Several times as fast as std::string_view::find() where the first character is common.
std::size_t findSubstring(std::string_view text, std::string_view substring, std::size_t start)
{
    const void* match = ::memmem(text.data() + start, text.size() - start, substring.data(), substring.size());
    return match ? static_cast<std::size_t>(static_cast<const char*>(match) - text.data()) : std::string_view::npos;
}

/// Sorts the spans, merges adjacent or overlapping ones, and drops those that are already masked.
std::vector<SecretSpan> mergeSpans(std::string_view text, std::vector<SecretSpan> spans)
{
    std::ranges::stable_sort(spans, {}, &SecretSpan::start);
    std::vector<SecretSpan> mergedSpans;
    for (SecretSpan& span : spans) {
        if (text.substr(span.start).starts_with(secretMask)) {
            continue;
        }
        if (!mergedSpans.empty() && span.start <= mergedSpans.back().end) {
            mergedSpans.back().end = std::max(mergedSpans.back().end, span.end);
        } else {
            mergedSpans.push_back(std::move(span));
        }
    }
    return mergedSpans;
}

std::string maskSpans(std::string_view text, const std::vector<SecretSpan>& spans)
{
    std::string result;
    std::size_t offset = 0;
    for (const SecretSpan& span : spans) {
        result.append(text.substr(offset, span.start - offset)).append(secretMask);
        offset = span.end;
    }
    return result.append(text.substr(offset));
}

std::string replaceSubstring(std::string text, std::string_view substring, std::string_view replacement)
{
    for (std::size_t offset = 0; (offset = text.find(substring, offset)) != std::string_view::npos;
         offset += replacement.size()) {
        text.replace(offset, substring.size(), replacement);
    }
    return text;
}

bool containsSubstring(const Message& message, std::string_view substring)
{
    return message.text.find(substring) != std::string_view::npos ||
           std::ranges::any_of(message.arguments,
                               [&](const Message& argument) { return containsSubstring(argument, substring); });
}

std::string deriveVariableName(std::string_view name, std::size_t number)
{
    std::string variable;
    for (const std::string& token : tokenizeName(name)) {
        variable += (variable.empty() ? "" : "_") + token;
    }
    std::ranges::transform(variable, variable.begin(), [](unsigned char c) { return std::toupper(c); });
    return variable.empty() ? "SECRET_" + std::to_string(number) : variable;
}

} // namespace

bool isMasked(const Value& value)
{
    return toString(value).find(secretMask) != std::string_view::npos;
}

SecretMasker SecretMasker::fromEnvironment()
{
    Properties variables;
    for (char** entry = environ; *entry; ++entry) {
        const std::string text = *entry;
        variables[std::string(environmentPrefix) + text.substr(0, text.find('='))] = text.substr(text.find('=') + 1);
    }
    SecretMasker masker;
    masker.addSecrets(variables);
    return masker;
}

void SecretMasker::addSecret(std::string_view secret, const std::string& variable)
{
    // Shorter values would cause false positives, and the path of a key file is not a secret.
    constexpr std::size_t minSecretLength = 6;
    if (secret.size() >= minSecretLength &&
        (!secret.starts_with('/') || ::access(std::string(secret).c_str(), F_OK) != 0)) {
        std::string& storedVariable = m_variablesBySecret[std::string(secret)];
        storedVariable = storedVariable.empty() ? variable : storedVariable;
    }
    // Output is masked line by line, so each line of a multi-line secret is registered.
    if (secret.find('\n') != std::string_view::npos) {
        std::istringstream lines{std::string(secret)};
        for (std::string line; std::getline(lines, line);) {
            addSecret(line, {});
        }
    }
}

void SecretMasker::addSecrets(const Properties& properties)
{
    for (const auto& [key, value] : properties) {
        const std::string text = toString(value);
        for (const SecretSpan& span : SecretMasker().findSecrets(text, key)) {
            const bool isVariable = key.starts_with(environmentPrefix) && span.end - span.start == text.size();
            addSecret(text.substr(span.start, span.end - span.start),
                      isVariable ? key.substr(environmentPrefix.size()) : "");
        }
    }
}

void SecretMasker::addSecrets(std::span<const std::string> arguments)
{
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        for (const SecretSpan& span : findSecretsInArgument(arguments, index)) {
            addSecret(arguments[index].substr(span.start, span.end - span.start), {});
        }
    }
}

std::vector<SecretSpan> SecretMasker::findSecrets(std::string_view text, std::string_view name) const
{
    if (text.empty() || (!name.empty() && parseVariableDigest(std::string(text)))) {
        return {};
    }
    std::vector<SecretSpan> spans = scanForSecrets(text, name);
    for (const auto& [secret, variable] : m_variablesBySecret) {
        // A short secret matches only as a whole word, and not as the decimals of a number.
        constexpr std::size_t minSubstringMatchLength = 12;
        for (std::size_t offset = 0; (offset = findSubstring(text, secret, offset)) != std::string_view::npos;
             offset += secret.size()) {
            const std::size_t end = offset + secret.size();
            if (secret.size() >= minSubstringMatchLength ||
                ((offset == 0 || (!isAlnum(text[offset - 1]) && text[offset - 1] != '.')) &&
                 (end == text.size() || !isAlnum(text[end])))) {
                spans.push_back({offset, end});
            }
        }
    }
    return mergeSpans(text, std::move(spans));
}

std::vector<SecretSpan> SecretMasker::findSecretsInArgument(std::span<const std::string> arguments,
                                                            std::size_t index) const
{
    const std::string_view argument = arguments[index];
    const std::string_view name = argument.substr(0, argument.find('='));
    if (name.size() < argument.size() && std::ranges::all_of(name, isNameCharacter) &&
        isSecret(name, argument.substr(name.size() + 1)) && (index == 0 || !isSecret(arguments[index - 1], argument))) {
        return mergeSpans(argument, {{name.size() + 1, argument.size(), std::string(name)}});
    }
    const std::string_view previousArgument = index > 0 ? std::string_view(arguments[index - 1]) : "";
    const bool isValue = previousArgument.starts_with('-') && previousArgument.find('=') == std::string_view::npos &&
                         !argument.starts_with("--");
    std::vector<SecretSpan> spans = findSecrets(argument, isValue ? previousArgument : "");
    // In "sshpass -p PASSWORD" and similar commands, the preceding arguments identify the secret.
    constexpr std::size_t contextArgumentCount = 4;
    std::string context;
    for (std::size_t contextIndex = index - std::min(index, contextArgumentCount); contextIndex < index;
         ++contextIndex) {
        context += arguments[contextIndex] + ' ';
    }
    for (SecretSpan& span : scanForSecrets(context + arguments[index])) {
        if (span.start >= context.size()) {
            spans.push_back({span.start - context.size(), span.end - context.size(), std::move(span.name)});
        }
    }
    return mergeSpans(argument, std::move(spans));
}

bool SecretMasker::containsSecret(std::string_view name, std::string_view value) const
{
    return !findSecrets(value, name).empty();
}

std::string SecretMasker::maskText(std::string_view text) const
{
    return maskSpans(text, findSecrets(text));
}

Message SecretMasker::maskMessage(Message message) const
{
    // Each argument and each secret costs a scan, so these bounds keep the time linear in a stored message's size.
    constexpr std::size_t maxArgumentCount = 64;
    constexpr std::size_t maxSecretCount = 64;
    const std::vector<SecretSpan> spans = findSecrets(message.text);
    if (message.arguments.size() > maxArgumentCount || spans.size() > maxSecretCount) {
        message.arguments.clear();
    }
    std::string maskedText = maskSpans(message.text, spans);
    std::string textWithMaskedArguments = message.text;
    for (Message& argument : message.arguments) {
        const std::string originalText = argument.text;
        argument = maskMessage(std::move(argument));
        if (argument.text != originalText) {
            maskedText = replaceSubstring(std::move(maskedText), originalText, argument.text);
            textWithMaskedArguments = replaceSubstring(std::move(textWithMaskedArguments), originalText, argument.text);
        }
    }
    // An argument may be recognizable as a secret only in context, as in "token=%1" or "%1:%2@host".
    const auto remainsInArguments = [&](const SecretSpan& span) {
        const std::string secret = message.text.substr(span.start, span.end - span.start);
        return std::ranges::any_of(message.arguments,
                                   [&](const Message& argument) { return containsSubstring(argument, secret); });
    };
    if (textWithMaskedArguments != maskedText || std::ranges::any_of(spans, remainsInArguments)) {
        message.arguments.clear();
    }
    message.text = std::move(maskedText);
    return message;
}

Properties SecretMasker::maskProperties(Properties properties) const
{
    if (properties.empty()) {
        return properties;
    }
    SecretMasker extendedMasker = *this;
    extendedMasker.addSecrets(properties);
    for (auto& [key, value] : properties) {
        const std::string text = toString(value);
        if (key.starts_with(environmentPrefix) && !parseVariableDigest(value) && suggestsSecret(key, text)) {
            value = std::string(secretMask);
        } else if (const std::vector<SecretSpan> spans = extendedMasker.findSecrets(text, key); !spans.empty()) {
            value = maskSpans(text, spans);
        }
    }
    return properties;
}

Properties SecretMasker::maskVersions(Properties packages) const
{
    for (auto& [name, version] : packages) {
        if (auto* text = std::get_if<std::string>(&version)) {
            *text = maskText(*text);
        }
    }
    return packages;
}

Invocation SecretMasker::maskArguments(std::span<const std::string> arguments,
                                       std::span<const std::string> maskVariables) const
{
    Invocation command;
    std::size_t maskCount = 0;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const std::string_view argument = arguments[index];
        const std::vector<SecretSpan> spans = findSecretsInArgument(arguments, index);
        std::size_t offset = 0;
        const auto skipExistingMasks = [&](std::size_t end, bool keepVariables) {
            while ((offset = argument.substr(0, end).find(secretMask, offset)) != std::string_view::npos) {
                if (keepVariables) {
                    command.secretVariables.push_back(maskCount < maskVariables.size() ? maskVariables[maskCount] : "");
                }
                ++maskCount;
                offset += secretMask.size();
            }
            offset = end;
        };
        for (const SecretSpan& span : spans) {
            skipExistingMasks(span.start, true);
            const auto it = m_variablesBySecret.find(argument.substr(span.start, span.end - span.start));
            const bool hasVariable = it != m_variablesBySecret.end() && !it->second.empty();
            command.secretVariables.push_back(
                hasVariable ? it->second : deriveVariableName(span.name, command.secretVariables.size() + 1));
            skipExistingMasks(span.end, false);
        }
        skipExistingMasks(argument.size(), true);
        command.arguments.push_back(maskSpans(argument, spans));
    }
    return command;
}

void SecretMasker::maskRunInfo(RunInfo& info) const
{
    // These keys pass data from the probe to the recorder, and also occur in imported journals.
    std::erase_if(info.settings, [](const auto& entry) {
        return entry.first.starts_with(variableReadPrefix) ||
               isOneOf(entry.first, {setting::scriptSeed, setting::ranksPrint});
    });
    info.settings = maskProperties(std::move(info.settings));
    info.packages = maskVersions(std::move(info.packages));
    info.hardware = maskProperties(std::move(info.hardware));
    info.failure = maskMessage(std::move(info.failure));
    for (Message& warning : info.warnings) {
        warning = maskMessage(std::move(warning));
    }
}

void SecretMasker::maskInvocation(Invocation& command) const
{
    Invocation maskedCommand = maskArguments(command.arguments, command.secretVariables);
    command.arguments = std::move(maskedCommand.arguments);
    command.secretVariables = std::move(maskedCommand.secretVariables);
    command.requestedSettings = maskProperties(std::move(command.requestedSettings));
    command.output = maskText(command.output);
}

} // namespace rundiff
