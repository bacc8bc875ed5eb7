#include "core/command/scriptarguments.h"

#include "core/base/error.h"
#include "core/base/stringlist.h"
#include "core/settings/settings.h"

#include <QProcess>
#include <QRegularExpression>

#include <algorithm>
#include <ranges>

namespace rundiff {
namespace {

struct ScriptArgument {
    enum Form { SeparateValue, InlineValue, Positional };

    std::string name;
    Form matchesForm = SeparateValue;
    /// The half-open range of its tokens in argv.
    std::size_t beginIndex = 0;
    std::size_t endIndex = 0;
    std::vector<std::string> values;
};

bool isNumericToken(const std::string& token)
{
    bool isValid = false;
    QByteArray::fromStdString(token).toDouble(&isValid);
    return isValid;
}

bool isOption(const std::string& token)
{
    return token.size() > 1 && token.starts_with('-') && !isNumericToken(token);
}

/// Matches a Hydra override, NAME=value.
bool isAssignment(const std::string& token)
{
    static const QRegularExpression assignmentPattern(R"(^\+{0,2}[A-Za-z_][\w./@-]*=)");
    return assignmentPattern.match(QString::fromStdString(token)).hasMatch();
}

/// Ignores a leading dash or Hydra's plus, and treats dashes and underscores as equal.
bool isSameArgumentName(std::string a, std::string b)
{
    for (std::string* name : {&a, &b}) {
        name->erase(0, name->find_first_not_of("-+"));
        std::ranges::replace(*name, '-', '_');
    }
    return a == b;
}

bool isListValue(const Value& value)
{
    return toString(value).starts_with('[') && toString(value).ends_with(']');
}

/// The script's spelling of `name` and its observed value, which is null if there is none.
std::pair<std::string, Value> findObservedArgument(const std::string& name, const Properties& observedSettings)
{
    const auto match = std::ranges::find_if(observedSettings, [&](const auto& setting) {
        return setting.first.starts_with(argumentPrefix) &&
               isSameArgumentName(setting.first.substr(argumentPrefix.size()), name);
    });
    return match == observedSettings.end() ? std::pair(name, Value())
                                           : std::pair(match->first.substr(argumentPrefix.size()), match->second);
}

/// Whether `token` is another value of `option` rather than a positional argument.
bool isOptionValue(const ScriptArgument& option, const std::string& token, const Value& observedValue)
{
    if (isOption(token)) {
        return false;
    }
    if (std::holds_alternative<bool>(observedValue)) {
        return option.values.empty() &&
               QString::fromStdString(token).toLower() == QString::fromStdString(toString(observedValue));
    }
    if (option.values.empty()) {
        return observedValue != Value() || !isAssignment(token);
    }
    return observedValue == Value() ? isNumericToken(token) && isNumericToken(option.values.front())
                                    : isListValue(observedValue);
}

std::vector<ScriptArgument> parseArgumentList(const ArgumentList& argv, const Properties& observedSettings)
{
    std::vector<ScriptArgument> arguments;
    int positionalCount = 0;
    for (std::size_t index = findFirstScriptArgument(argv); index < argv.size(); index = arguments.back().endIndex) {
        const std::string& token = argv[index];
        ScriptArgument& argument = arguments.emplace_back(ScriptArgument{.beginIndex = index, .endIndex = index + 1});
        const std::size_t start = token.starts_with("--") ? 2 : 0;
        const std::size_t equalsIndex = token.find('=');
        if (start == token.size() || start == equalsIndex || (!isOption(token) && !isAssignment(token))) {
            argument = {std::to_string(++positionalCount), ScriptArgument::Positional, index, index + 1, {token}};
        } else if (equalsIndex != std::string::npos) {
            argument = {token.substr(start, equalsIndex - start),
                        ScriptArgument::InlineValue,
                        index,
                        index + 1,
                        {token.substr(equalsIndex + 1)}};
        } else {
            argument.name = token.substr(start);
            const Value observedValue = findObservedArgument(argument.name, observedSettings).second;
            while (argument.endIndex < argv.size() && isOptionValue(argument, argv[argument.endIndex], observedValue)) {
                argument.values.push_back(argv[argument.endIndex++]);
            }
        }
    }
    return arguments;
}

/// "[64, 32]", "64,32" and "64 32" are the same list.
std::vector<std::string> splitListItems(const std::string& text)
{
    QString items = QString::fromStdString(isListValue(text) ? text.substr(1, text.size() - 2) : text);
    std::vector<std::string> tokens;
    std::ranges::transform(QProcess::splitCommand(items.replace(',', ' ')), std::back_inserter(tokens),
                           &QString::toStdString);
    return tokens;
}

/// The value tokens after an option. Returns nullopt for a flag that is set to false.
std::optional<ArgumentList> makeValueTokens(const std::string& text, const ScriptArgument* existingArgument,
                                            const Value& observedValue)
{
    const bool isFlag = existingArgument ? existingArgument->values.empty()
                                         : std::holds_alternative<bool>(observedValue) || observedValue == Value();
    if (isFlag && (text == "true" || text == "false")) {
        return text == "true" ? std::optional(ArgumentList()) : std::nullopt;
    }
    const bool isSingleTokenList =
        existingArgument && existingArgument->values.size() == 1 && isListValue(existingArgument->values.front());
    const ArgumentList items = splitListItems(text);
    const bool isNumberList = !items.empty() && !isListValue(text) && text.find(',') == std::string::npos &&
                              std::ranges::all_of(items, isNumericToken);
    const bool isMultiValue =
        (existingArgument && existingArgument->values.size() > 1) || isListValue(observedValue) || isNumberList;
    return isMultiValue && !isSingleTokenList ? items : ArgumentList{text};
}

ArgumentList makeArgumentTokens(const std::string& name, const std::string& text,
                                const std::vector<ScriptArgument>& arguments, const ArgumentList& argv,
                                const Value& observedValue)
{
    const auto usesForm = [&](bool (*matchesForm)(const std::string&)) {
        return std::ranges::any_of(
            arguments, [&](const ScriptArgument& argument) { return matchesForm(argv[argument.beginIndex]); });
    };
    // If the command uses both forms, a dotted name is a Hydra override and any other name is an option.
    const bool isOverride = usesForm(isAssignment) && (!usesForm(isOption) || name.find('.') != std::string::npos);
    if (name.starts_with('+') || (isOverride && observedValue == Value() && !name.starts_with('-'))) {
        return {name + '=' + text};
    }
    std::optional<ArgumentList> newTokens = makeValueTokens(text, nullptr, observedValue);
    if (newTokens) {
        newTokens->insert(newTokens->begin(), (name.starts_with('-') ? "" : "--") + name);
    }
    return newTokens.value_or(ArgumentList());
}

} // namespace

Properties parseScriptArguments(const ArgumentList& argv, const Properties& observedSettings)
{
    Properties arguments;
    for (const ScriptArgument& argument : parseArgumentList(argv, observedSettings)) {
        arguments[std::string(argumentPrefix) + argument.name] = argument.values.empty() ? Value(true)
                                                                 : argument.values.size() == 1
                                                                     ? Value(argument.values.front())
                                                                     : '[' + joinWithCommas(argument.values) + ']';
    }
    return arguments;
}

void setArgument(ArgumentList& argv, const std::string& key, const Value& value, const Properties& observedSettings)
{
    const auto [name, observedValue] = findObservedArgument(key.substr(argumentPrefix.size()), observedSettings);
    const std::string text = toString(value);
    const std::vector<ScriptArgument> arguments = parseArgumentList(argv, observedSettings);
    bool isApplied = value == Value();
    // In reverse order, since the last occurrence of a repeated option takes effect.
    for (const ScriptArgument& existingArgument : std::views::reverse(arguments)) {
        if (!isSameArgumentName(existingArgument.name, name)) {
            continue;
        }
        const std::string optionToken = argv[existingArgument.beginIndex];
        const auto position = argv.erase(argv.begin() + static_cast<std::ptrdiff_t>(existingArgument.beginIndex),
                                         argv.begin() + static_cast<std::ptrdiff_t>(existingArgument.endIndex));
        if (std::exchange(isApplied, true)) {
            continue;
        }
        if (existingArgument.matchesForm != ScriptArgument::SeparateValue) {
            argv.insert(position, existingArgument.matchesForm == ScriptArgument::InlineValue
                                      ? optionToken.substr(0, optionToken.find('=') + 1) + text
                                      : text);
        } else if (const auto values = makeValueTokens(text, &existingArgument, observedValue)) {
            argv.insert(argv.insert(position, values->begin(), values->end()), optionToken);
        }
    }
    if (isApplied) {
        return;
    }
    const ArgumentList newTokens =
        isNumericToken(name) ? ArgumentList{text} : makeArgumentTokens(name, text, arguments, argv, observedValue);
    const auto isPositional = [](const ScriptArgument& argument) {
        return argument.matchesForm == ScriptArgument::Positional;
    };
    if (isNumericToken(name) && name != std::to_string(std::ranges::count_if(arguments, isPositional) + 1)) {
        throw Error(defineMessage("launch.positional_out_of_range",
                                  "Cannot set %1: the command has too few positional arguments.")
                        .arg(key));
    }
    const auto start = argv.begin() + static_cast<std::ptrdiff_t>(findFirstScriptArgument(argv));
    argv.insert(isNumericToken(name) ? argv.end() : std::find(start, argv.end(), "--"), newTokens.begin(),
                newTokens.end());
}

} // namespace rundiff
