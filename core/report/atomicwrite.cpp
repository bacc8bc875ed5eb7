#include "core/report/atomicwrite.h"

#include "core/base/error.h"
#include "core/journal/format.h"

#include <QFileInfo>
#include <QSaveFile>

namespace rundiff {

void requireNotRunData(const QString& path)
{
    constexpr std::string_view hdf5Signature = "\x89HDF\r\n\x1a\n";
    constexpr std::string_view journalSignature = journal::magic.substr(0, journal::magic.size() - 1);
    const QFileInfo target(path);
    if (!target.isFile()) {
        return;
    }
    QFile file(path);
    const std::string signature = file.open(QIODevice::ReadOnly) ? file.read(hdf5Signature.size()).toStdString() : "";
    // The extension identifies a corrupt or unreadable file too.
    const std::filesystem::path extension = target.filesystemCanonicalFilePath().extension();
    if (signature == hdf5Signature || signature.starts_with(journalSignature) || extension == ".h5" ||
        extension == journal::extension) {
        throw Error(
            translate("Report",
                      "%1 is a run file or a journal and will not be overwritten. Choose a different output path.")
                .arg(path.toStdString()));
    }
}

void saveFile(const QString& path, const std::function<void(QIODevice&)>& writeContents)
{
    requireNotRunData(path);
    QSaveFile file(path);
    if (file.open(QIODevice::WriteOnly)) {
        writeContents(file);
    }
    if (!file.isOpen() || !file.commit()) {
        throw Error(
            translate("Report", "Cannot write %1: %2").arg(path.toStdString(), file.errorString().toStdString()));
    }
}

void saveText(const QString& path, std::string_view bytes)
{
    saveFile(path, [&](QIODevice& out) { out.write(QByteArrayView(bytes).toByteArray()); });
}

} // namespace rundiff
