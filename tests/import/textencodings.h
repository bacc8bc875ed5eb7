// Generates the encoding, line-ending and delimiter variants of a text as test rows.
#pragma once

#include <QStringEncoder>
#include <QTest>

namespace rundiff::test {

inline void addVariantRow(const char* name, const QByteArray& bytes)
{
    QTest::newRow(name) << bytes.toStdString();
}

/// Adds test rows with the column "bytes". `plainText` must end in a newline.
inline void addEncodingVariants(const QString& plainText)
{
    const auto replaceText = [&](const char* from, const char* to) {
        return QString(plainText).replace(from, to).toUtf8();
    };
    QTest::addColumn<std::string>("bytes");
    addVariantRow("unmodified", plainText.toUtf8());
    addVariantRow("CR LF", replaceText("\n", "\r\n"));
    addVariantRow("doubled carriage returns", replaceText("\n", "\r\r\n"));
    addVariantRow("CR only", replaceText("\n", "\r"));
    addVariantRow("empty lines", "\n" + replaceText("\n", "\n\n"));
    addVariantRow("trailing spaces", replaceText("\n", "  \n"));
    addVariantRow("no final newline", plainText.chopped(1).toUtf8());
    addVariantRow("byte-order mark", "\xef\xbb\xbf" + plainText.toUtf8());
    addVariantRow("UTF-16", QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(plainText));
    addVariantRow("UTF-16, big-endian",
                  QStringEncoder(QStringEncoder::Utf16BE, QStringEncoder::Flag::WriteBom)(plainText));
}

/// Also adds delimiter and quoting variants. `plainText` must contain commas only as cell delimiters.
inline void addTableVariants(const QString& plainText)
{
    addEncodingVariants(plainText);
    const auto replaceText = [&](const char* from, const char* to) { return QString(plainText).replace(from, to); };
    const QString header = plainText.section('\n', 0, 0) + '\n';
    addVariantRow("tabs", replaceText(",", "\t").toUtf8());
    addVariantRow("semicolons", replaceText(",", ";").toUtf8());
    addVariantRow("decimal commas", replaceText(",", ";").replace('.', ',').toUtf8());
    addVariantRow("padded", replaceText(",", "  , ").toUtf8());
    addVariantRow("quoted", ('"' + replaceText(",", "\",\"").replace("\n", "\"\n\"")).chopped(1).toUtf8());
    addVariantRow("title and empty rows", ("Run 3, by epoch\n\n,,\n" + plainText + ",,\n").toUtf8());
    addVariantRow("repeated header",
                  (plainText.section('\n', 0, 1) + '\n' + header + plainText.section('\n', 2)).toUtf8());
}

} // namespace rundiff::test
