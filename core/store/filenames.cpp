#include "core/store/filenames.h"

#include <QByteArray>

#include <cstring>

namespace rundiff::filenames {
namespace {

/// File systems allow 255 bytes.
constexpr std::size_t maxEncodedNameLength = 220;

std::string encodeName(std::string_view name)
{
    std::string encodedName;
    for (const char c : name) {
        const bool isLeadingDot = c == '.' && encodedName.empty();
        // Includes the characters that Windows forbids, so that the file is portable.
        if (isLeadingDot || static_cast<unsigned char>(c) < ' ' || std::strchr(R"(/%\:*?"<>|)", c)) {
            encodedName += '%' + QByteArray(1, c).toHex().toUpper().toStdString();
        } else {
            encodedName += c;
        }
    }
    return encodedName;
}

} // namespace

bool isId(std::string_view text)
{
    return text.size() == idLength && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string joinParts(const FileNameParts& parts)
{
    return encodeName(parts.name) + '.' + parts.id + std::string(extension);
}

std::optional<FileNameParts> parseFileName(std::string_view fileName)
{
    if (!fileName.ends_with(extension) || fileName.starts_with('.')) {
        return std::nullopt;
    }
    std::string_view stem = fileName.substr(0, fileName.size() - extension.size());
    std::string_view id;
    if (const std::size_t dotIndex = stem.rfind('.');
        dotIndex != std::string_view::npos && isId(stem.substr(dotIndex + 1))) {
        id = stem.substr(dotIndex + 1);
        stem = stem.substr(0, dotIndex);
    }
    return FileNameParts{QByteArray::fromPercentEncoding(QByteArray(stem)).toStdString(), std::string(id)};
}

bool fitsInFileName(std::string_view name)
{
    return encodeName(name).size() <= maxEncodedNameLength;
}

std::string truncateName(std::string_view name)
{
    if (fitsInFileName(name)) {
        return std::string(name);
    }
    const std::string ellipsis = "…";
    const auto isContinuationByte = [](char c) { return (c & 0xc0) == 0x80; };
    name.remove_prefix(name.size() - std::min(name.size(), maxEncodedNameLength));
    while (!name.empty() && (isContinuationByte(name.front()) || !fitsInFileName(ellipsis + std::string(name)))) {
        name.remove_prefix(1);
    }
    return ellipsis + std::string(name);
}

std::string reserveUniqueName(const std::string& name, NameSet& usedNames)
{
    std::string candidate = name;
    for (int number = 2; !usedNames.insert(candidate).second; ++number) {
        candidate = name + '-' + std::to_string(number);
    }
    return candidate;
}

bool isNaturallyLess(const std::string& a, const std::string& b)
{
    return ::strverscmp(a.c_str(), b.c_str()) < 0;
}

} // namespace rundiff::filenames
