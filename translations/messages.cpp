#include "translations/messages.h"

#include <QCoreApplication>
#include <QFile>
#include <QXmlStreamReader>

#include <map>

namespace rundiff {
namespace {

/// Maps each message id to its source text, which QTranslator needs as part of the key.
std::map<std::string, std::string> readSourceTexts()
{
    // A compiled catalog cannot be enumerated, so the .ts file is a resource too.
    QFile file(":/i18n/sources.ts");
    QXmlStreamReader xml(file.open(QIODevice::ReadOnly) ? &file : nullptr);
    std::map<std::string, std::string> sourceTexts;
    for (std::string context; !xml.atEnd();) {
        if (xml.readNext() != QXmlStreamReader::StartElement) {
            continue;
        }
        if (xml.name() == u"name") {
            context = xml.readElementText().toStdString();
        } else if (xml.name() == u"source" && isMessageId(context)) {
            sourceTexts[context] = xml.readElementText().toStdString();
        }
    }
    return sourceTexts;
}

} // namespace

std::string translateMessageId(const std::string& id)
{
    static const std::map<std::string, std::string> sourceTexts = readSourceTexts();
    const auto it = sourceTexts.find(id);
    return it == sourceTexts.end() ? "" : QCoreApplication::translate(id.c_str(), it->second.c_str()).toStdString();
}

} // namespace rundiff
