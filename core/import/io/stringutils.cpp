#include "core/import/io/stringutils.h"

#include <QByteArray>

namespace rundiff {

std::string toLowerCase(std::string_view text)
{
    return QByteArray(text).toLower().toStdString();
}

std::string_view trimWhitespace(std::string_view text)
{
    const auto isWhitespace = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
    while (!text.empty() && isWhitespace(text.back())) {
        text.remove_suffix(1);
    }
    while (!text.empty() && isWhitespace(text.front())) {
        text.remove_prefix(1);
    }
    return text;
}

} // namespace rundiff
