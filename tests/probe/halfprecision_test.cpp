// The equal-inputs, attribute and gain tests on bfloat16 runs of half_precision.py, with the same and other kernels.
#include "tests/probe/recordings.h"

using namespace rundiff::test;

class HalfPrecisionTest : public QObject {
    Q_OBJECT

    CliFixture m_rundiff;
    ForkServer m_server{"tests/probe/half_precision.py", ForkServer::WithProbe};
    std::map<QString, std::string> m_runNames;

    std::string getOrRecordRun(const QString& options)
    {
        const auto [entry, isNew] = m_runNames.try_emplace(options, "run" + std::to_string(m_runNames.size()));
        if (isNew) {
            const ProcessResult outcome = m_server.recordRun(m_rundiff, entry->second, options);
            [&] { QVERIFY2(outcome.exitStatus == 0, outcome.standardError.c_str()); }();
        }
        return entry->second;
    }

    QJsonObject compareWithBaseline(const QString& options)
    {
        return m_rundiff.runJson({"compare", getOrRecordRun(""), getOrRecordRun(options)}).object();
    }

    static QStringList listOrigins(const QJsonObject& result, bool isFault)
    {
        QStringList locations;
        const QJsonArray origins = result["origins"].toArray();
        for (const QJsonValueConstRef origin : origins) {
            if (origin.toObject()["fault"] == isFault) {
                locations << formatLocation(origin);
            }
        }
        return locations;
    }

private Q_SLOTS:
    void faultIsLocated_data()
    {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("location");
        const auto addRow = [](const QString& options, const QString& location) {
            QTest::newRow(qPrintable(options)) << options << location;
        };
        for (const QString kernels : {"", "--eager "}) {
            addRow(kernels + "--fault activation --at 6", "6 forward blocks.1.activation");
            addRow(kernels + "--fault gradient_factor --at 6", "6 backward blocks.1.activation");
            addRow(kernels + "--fault gradient_gap", "0 backward blocks.1.activation");
            addRow(kernels + "--fault rounded_angles", "0 forward positions");
            addRow(kernels + "--fault scale", "0 forward blocks.1.attention");
            addRow(kernels + "--fault update_factor --at 6", "6 update");
            addRow(kernels + "--float-mask --fault loss_factor", "0 backward");
        }
        addRow("--fault buffer", "0 init positions");
        addRow("--fault cast_input", "0 data");
        addRow("--fault slight_scale", "0 forward blocks.1.attention");
    }

    void faultIsLocated()
    {
        QFETCH(QString, options);
        QFETCH(QString, location);
        const QJsonObject result = compareWithBaseline(options);
        QVERIFY2(result["verdict"] == "diverged", qPrintable(result["summary"].toString()));
        QCOMPARE(formatLocation(result["first_divergence"]), location);
    }

    void otherKernelIsRoundingErrorWithOrigin()
    {
        const QJsonObject result = compareWithBaseline("--eager --float-mask");
        QVERIFY2(result["verdict"] == "rounding", qPrintable(result["summary"].toString()));
        QCOMPARE(result["verified_until"], 13);
        QCOMPARE(listOrigins(result, true), QStringList());
        QVERIFY(listOrigins(result, false).contains("0 forward blocks.0.attention"));
    }

    void attributeNamedLikeScalarRecordIsNoFault()
    {
        QCOMPARE(joinCauseIds(m_rundiff.runJson({"check", getOrRecordRun("")})), "");
    }

    void originsListFaultsAfterTheFirst()
    {
        const QJsonObject result = compareWithBaseline("--fault rounded_angles --fault gradient_factor");
        QCOMPARE(listOrigins(result, true), (QStringList{"0 forward positions", "0 backward blocks.1.activation"}));
    }

    void attributeHiddenByInputErrorIsUndecided()
    {
        QCOMPARE(compareWithBaseline("--eager --fault epsilon")["verdict"], "undecided");
    }

    void roundingErrorAfterIdenticalStepsIsUndecided()
    {
        QCOMPARE(compareWithBaseline("--fault one_unit --at 6")["verdict"], "undecided");
        QCOMPARE(compareWithBaseline("--fault one_unit")["verdict"], "rounding");
    }
};

QTEST_GUILESS_MAIN(HalfPrecisionTest)
#include "halfprecision_test.moc"
