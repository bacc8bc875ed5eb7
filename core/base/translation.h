// Translatable text for code that cannot link Qt. Text that can be stored with a run is a Message instead.
#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <sstream>
#include <string>

namespace rundiff {

inline std::string formatArgument(const std::filesystem::path& path)
{
    return path.string();
}

template <typename T>
std::string formatArgument(const T& value)
{
    if constexpr (std::is_convertible_v<const T&, std::string_view>) {
        return std::string(value);
    } else {
        std::ostringstream stream;
        stream << value;
        return stream.str();
    }
}

/// Replaces %1 to %9 in one pass, so a % inside an argument is not expanded.
std::string fillPlaceholders(std::string_view pattern, std::span<const std::string> arguments);

/// Source text that is translated when it is read, so that constant tables can hold it.
class TranslatableString {
public:
    constexpr TranslatableString() = default;
    constexpr TranslatableString(const char* context, const char* source, int count = -1)
        : m_context(context), m_source(source), m_count(count)
    {
    }

    std::string str() const { return formatTranslation({}); }

    template <typename... Arguments>
    std::string arg(const Arguments&... arguments) const
    {
        return formatTranslation(std::array{formatArgument(arguments)...});
    }

private:
    std::string formatTranslation(std::span<const std::string> arguments) const;

    const char* m_context = "";
    const char* m_source = "";
    int m_count = -1;
};

/// Has the name and arguments of Qt's function, so that lupdate extracts `source`.
constexpr TranslatableString translate(const char* context, const char* source)
{
    return {context, source};
}

/// `count` replaces %n and selects the plural form. Requires an installed Translator, which the worker lacks.
constexpr TranslatableString translate(const char* context, const char* source, std::nullptr_t,
                                       std::integral auto count)
{
    return {context, source, static_cast<int>(count)};
}

/// The Qt programs install one at startup; without one, all text is English.
struct Translator {
    std::string (*translateSource)(const char* context, const char* source, int count) = nullptr;
    std::string (*translateMessageId)(const std::string& id) = nullptr;
};
void installTranslator(Translator translator);

/// The translated pattern of a message id; empty if the language is English or the id is unknown.
std::string findMessageTranslation(const std::string& id);

} // namespace rundiff
