#include "core/run/rerunsuggestion.h"

#include "core/run/secrets.h"

#include <algorithm>

namespace rundiff {

std::string formatAssignment(const std::string& name, const Value& value)
{
    return name + '=' + toString(value);
}

std::string shellQuote(const std::string& argument)
{
    const auto isSafeCharacter = [](unsigned char c) {
        return std::isalnum(c) || std::string_view("_-+=.,/:@%").find(c) != std::string::npos;
    };
    if (!argument.empty() && std::ranges::all_of(argument, isSafeCharacter)) {
        return argument;
    }
    std::string quotedText = "'";
    for (const char c : argument) {
        quotedText += c == '\'' ? std::string("'\\''") : std::string(1, c);
    }
    return quotedText + '\'';
}

std::string formatRerunCommand(const RerunSuggestion& suggestion)
{
    std::string options;
    for (const auto& [key, value] : SecretMasker::fromEnvironment().maskProperties(suggestion.changes)) {
        options +=
            value == Value() ? " --unset " + shellQuote(key) : " --set " + shellQuote(formatAssignment(key, value));
    }
    if (suggestion.seedCount > 1) {
        options += " --seeds " + std::to_string(suggestion.seedCount);
    }
    if (suggestion.lockstep) {
        options +=
            " --lockstep" + (suggestion.leaderName.empty() ? "" : " --against " + shellQuote(suggestion.leaderName));
    }
    const std::string runArgument = ' ' + shellQuote(suggestion.runName);
    const std::string command = suggestion.needsCommand ? " -- COMMAND" : "";
    return "rundiff rerun" +
           (suggestion.runName.starts_with('-') ? options + " --" + runArgument : runArgument + options) + command;
}

} // namespace rundiff
