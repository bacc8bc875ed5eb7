#include "app/cli/prompt.h"

#include "app/cli/terminal.h"
#include "core/report/texttable.h"

#include <iostream>

#include <termios.h>
#include <unistd.h>

namespace rundiff::cli {
namespace {

bool hasTerminal()
{
    return ::isatty(STDIN_FILENO) != 0 && ::isatty(STDERR_FILENO) != 0;
}

std::string readLine(const std::string& prompt, bool hideInput)
{
    termios originalMode{};
    ::tcgetattr(STDIN_FILENO, &originalMode);
    termios promptMode = originalMode;
    promptMode.c_lflag = hideInput ? (originalMode.c_lflag & ~tcflag_t{ECHO}) | ECHONL : originalMode.c_lflag;
    // Discards input typed before the prompt.
    ::tcsetattr(STDIN_FILENO, TCSAFLUSH, &promptMode);
    std::cerr << toPrintable(prompt) << ' ';
    std::string line;
    std::getline(std::cin, line);
    ::tcsetattr(STDIN_FILENO, TCSANOW, &originalMode);
    return line;
}

bool confirmAction(const TranslatableString& question)
{
    const std::string answer = hasTerminal() ? readLine(question.str() + " [y/N]", false) : "";
    return answer == "y" || answer == "Y" || answer == "yes";
}

void printList(const TranslatableString& heading, const std::vector<std::string>& lines)
{
    printNote(heading.str());
    for (const std::string& line : lines) {
        printNote("  " + line);
    }
}

} // namespace

void promptForConfirmations(const RequiredConfirmations& requiredConfirmations, Confirmations& confirmations)
{
    if (!requiredConfirmations.untrustedActions.empty()) {
        printList(translate("Terminal", "An untrusted run would execute:"), requiredConfirmations.untrustedActions);
        confirmations.allowsUntrusted =
            confirmations.allowsUntrusted || confirmAction(translate("Terminal", "Allow it?"));
        if (!confirmations.allowsUntrusted) {
            return;
        }
    }
    if (!requiredConfirmations.overwrittenFiles.empty() && hasTerminal()) {
        printList(translate("Terminal", "The rerun will probably overwrite these baseline files:"),
                  requiredConfirmations.overwrittenFiles);
        if (confirmAction(translate("Terminal", "Overwrite them?"))) {
            confirmations.overwritableFiles = requiredConfirmations.overwrittenFiles;
        }
    }
    for (const auto& [variable, isRequired] : requiredConfirmations.missingSecrets) {
        const TranslatableString prompt = isRequired ? translate("Terminal", "Value of secret %1:")
                                                     : translate("Terminal", "Value of secret %1 (Enter to skip):");
        confirmations.secrets[variable] = hasTerminal() ? readLine(prompt.arg(variable), true) : "";
        if (!isRequired && !hasTerminal()) {
            printWarning(
                translate("Terminal", "Secret %1 was set for the baseline, but is not set now.").arg(variable));
        }
    }
}

} // namespace rundiff::cli
