// Reading valid and corrupt MNIST-format directories and text files.
#include "core/base/error.h"
#include "core/train/data/corpus.h"
#include "tests/support/messages.h"
#include "tests/train/workers.h"

using namespace rundiff;
using namespace rundiff::test;

class DataTest : public QObject {
    Q_OBJECT

    /// The id and arguments of readMnist()'s error, with paths relative to `directory`.
    static QString getReadError(const TemporaryDirectory& directory)
    {
        const Message message = captureError([&] { train::readMnist(directory.getPath()); });
        QString summary = QString::fromStdString(message.id);
        for (const Message& argument : message.arguments) {
            summary += ' ' + QString::fromStdString(argument.text);
        }
        return summary.replace(directory.getPath().c_str(), ".");
    }

    const train::ImageSet m_tinyImages{{2, 3, "abcdefghijkl", {1, 0}}, {2, 3, "mnopqr", {4}}};

private Q_SLOTS:
    void plainAndGzippedFilesReadIdentically()
    {
        const TemporaryDirectory directory;
        writeMnist(directory, m_tinyImages);
        QCOMPARE(runProcess("gzip", {directory / "train-images-idx3-ubyte", directory / "t10k-labels-idx1-ubyte"})
                     .exitStatus,
                 0);
        std::filesystem::rename(directory / "train-labels-idx1-ubyte", directory / "train-labels.idx1-ubyte");
        const train::ImageSet images = train::readMnist(directory.getPath());
        QCOMPARE(std::pair(images.training.rowCount, images.training.columnCount), std::pair(2L, 3L));
        QCOMPARE(images.training.pixels + images.validation.pixels, "abcdefghijklmnopqr");
        QCOMPARE(images.training.labels + images.validation.labels, (std::string{1, 0, 4}));
    }

    void corruptFileReportsError_data()
    {
        QTest::addColumn<std::string>("bytes");
        QTest::addColumn<QString>("expectedError");
        QTest::newRow("truncated data") << makeIdxFile({1, 2, 3}, "12345")
                                        << "data.idx_size_mismatch ./t10k-images-idx3-ubyte 5 6";
        QTest::newRow("HTML") << std::string("<html>Not found</html>")
                              << "data.invalid_idx_header ./t10k-images-idx3-ubyte 3";
        QTest::newRow("truncated header")
            << makeIdxFile({1, 2, 3}, "").substr(0, 9) << "data.invalid_idx_header ./t10k-images-idx3-ubyte 3";
        QTest::newRow("no images") << makeIdxFile({0, 2, 3}, "") << "data.empty_idx_file ./t10k-images-idx3-ubyte";
        QTest::newRow("size overflow") << makeIdxFile({0xffffffff, 0xffffffff, 0xffffffff}, "x")
                                       << "data.idx_size_mismatch ./t10k-images-idx3-ubyte 1 7.9";
        QTest::newRow("too few labels")
            << makeIdxFile({2, 2, 3}, "123456789012")
            << "data.label_count_mismatch ./t10k-images-idx3-ubyte 2 ./t10k-labels-idx1-ubyte 1";
        QTest::newRow("different image size") << makeIdxFile({1, 3, 2}, "123456") << "data.image_size_mismatch .";
    }

    void corruptFileReportsError()
    {
        QFETCH(const std::string, bytes);
        QFETCH(const QString, expectedError);
        const TemporaryDirectory directory;
        writeMnist(directory, m_tinyImages);
        directory.writeFile("t10k-images-idx3-ubyte", bytes);
        QCOMPARE(getReadError(directory).left(expectedError.size()), expectedError);
    }

    void truncatedOrMissingFileReportsError()
    {
        const TemporaryDirectory directory;
        writeMnist(directory, m_tinyImages);
        QCOMPARE(runProcess("gzip", {"-n", directory / "train-images-idx3-ubyte"}).exitStatus, 0);
        std::filesystem::resize_file(directory / "train-images-idx3-ubyte.gz", 25);
        QCOMPARE(getReadError(directory), "data.read_failed ./train-images-idx3-ubyte.gz unexpected end of file");
        std::filesystem::remove(directory / "train-images-idx3-ubyte.gz");
        QCOMPARE(getReadError(directory), "data.idx_file_not_found . train-images-idx3-ubyte");
    }

    void tinyImagesTrainOrAreRejected()
    {
        const TemporaryDirectory directory;
        writeMnist(directory, m_tinyImages);
        const QString settings = "steps=2 batch_size=2" + formatDataSetting(directory.getPath());
        for (const char* recipe : {"mlp", "resnet", "preact", "vae"}) {
            QCOMPARE(trainLocally(recipe, settings).getLosses().size(), 2U);
        }
        VERIFY_CONTAINS(trainLocally("lenet", settings).getLastErrorLine(), "16 × 16");
    }

    void textFilesAreConcatenatedInNameOrder()
    {
        const TemporaryDirectory directory;
        VERIFY_THROWS_MESSAGE("data.no_text_files", train::readCorpus(directory.getPath()));
        directory.writeFile("b.txt", "second");
        directory.writeFile("a.txt", "first ");
        directory.writeFile("c.md", "other");
        QCOMPARE(train::readCorpus(directory.getPath()), "first second");
        VERIFY_CONTAINS(trainLocally("gpt", formatDataSetting(directory.getPath())).getLastErrorLine(), "12 bytes");
    }
};

QTEST_GUILESS_MAIN(DataTest)
#include "data_test.moc"
