// Parses --language, and translates CLI11's built-in strings.
#pragma once

#include "core/base/translation.h"
#include "translations/parsererrors.h"
#include "translations/translations.h"

#include <CLI/CLI.hpp>

namespace rundiff::cli {

/// The value of --language, which is needed to translate the help before the parser is constructed.
inline std::optional<Language> findRequestedLanguage(std::span<char* const> arguments)
{
    constexpr std::string_view inlineOptionPrefix = "--language=";
    std::string_view previousArgument;
    for (const std::string_view argument : arguments) {
        if (argument == "--") {
            break;
        }
        if (previousArgument == "--language" || argument.starts_with(inlineOptionPrefix)) {
            return parseLanguage(previousArgument == "--language" ? argument
                                                                  : argument.substr(inlineOptionPrefix.size()));
        }
        previousArgument = argument;
    }
    return std::nullopt;
}

/// Call before adding options or subcommands, which inherit these settings from their parent.
inline void translateHeadings(CLI::App& app)
{
    const std::string options = translate("Help", "OPTIONS").str();
    app.option_defaults()->group(options);
    app.group(translate("Help", "SUBCOMMANDS").str());
    app.set_help_flag("-h,--help", translate("Help", "Print this help message and exit").str());
    CLI::FormatterBase& formatter = *app.get_formatter();
    formatter.label("OPTIONS", options);
    formatter.label("Usage", translate("Help", "Usage").str());
    formatter.label("POSITIONALS", translate("Help", "POSITIONALS").str());
    formatter.label("SUBCOMMAND", translate("Help", "SUBCOMMAND").str());
    formatter.label("REQUIRED", translate("Help", "REQUIRED").str());
    formatter.label("Needs", translate("Help", "Needs").str());
    app.failure_message([](const CLI::App*, const CLI::Error& error) {
        return localizeParserError(error.what()) + '\n' +
               translate("Help", "Run with --help for more information.").str() + '\n';
    });
}

} // namespace rundiff::cli
