#include "core/base/translation.h"

namespace rundiff {
namespace {

Translator installedTranslator;

} // namespace

void installTranslator(Translator translator)
{
    installedTranslator = translator;
}

std::string findMessageTranslation(const std::string& id)
{
    return installedTranslator.translateMessageId ? installedTranslator.translateMessageId(id) : std::string();
}

std::string TranslatableString::formatTranslation(std::span<const std::string> arguments) const
{
    const auto translateSource = installedTranslator.translateSource;
    return fillPlaceholders(translateSource ? translateSource(m_context, m_source, m_count) : m_source, arguments);
}

std::string fillPlaceholders(std::string_view pattern, std::span<const std::string> arguments)
{
    std::string result;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        const auto index = i + 1 < pattern.size() ? static_cast<std::size_t>(pattern[i + 1] - '1') : arguments.size();
        if (pattern[i] == '%' && index < arguments.size()) {
            result += arguments[index];
            ++i;
        } else {
            result += pattern[i];
        }
    }
    return result;
}

} // namespace rundiff
