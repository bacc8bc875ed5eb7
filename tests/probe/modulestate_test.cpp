// The probe records what a module's output depends on: attributes, arguments, code, precision and recomputations.
#include "core/run/trace.h"
#include "tests/probe/recordings.h"
#include "tests/probe/storedwarnings.h"

#include <fstream>
#include <set>

using namespace rundiff;
using namespace rundiff::test;

class ModuleStateTest : public QObject {
    Q_OBJECT

    static constexpr auto script = "tests/probe/module_state.py";

    CliFixture m_rundiff;
    ForkServer m_forkServer{script, ForkServer::WithProbe};
    int m_runCount = 0;
    /// Of the latest recording.
    std::shared_ptr<const Trace> m_trace = std::make_shared<Trace>();
    std::map<std::string, QString> m_sourceTexts;

    /// Returns the run's name.
    std::string recordRun(const QString& arguments)
    {
        const std::string name = "run" + std::to_string(++m_runCount);
        m_trace = std::make_shared<Trace>();
        [&] {
            m_forkServer.removeJournals();
            const ProcessResult outcome = m_forkServer.runScript(arguments);
            QVERIFY2(outcome.exitStatus == 0, outcome.standardError.c_str());
            readSourceTexts();
            QCOMPARE(m_forkServer.importJournals(m_rundiff, name), 0);
            const Run run = Workspace::loadRun(Workspace(m_rundiff.getWorkspacePath()).findByName(name).value());
            for (const char* id : {"probe.tracing_stopped", "probe.internal_error"}) {
                QVERIFY2(findMessage(run.info.warnings, id).empty(), describeMessages(run.info.warnings).c_str());
            }
            QVERIFY(run.trace);
            m_trace = run.trace;
        }();
        return name;
    }

    void readSourceTexts()
    {
        using std::filesystem::perms;
        m_sourceTexts.clear();
        for (const auto& entry : std::filesystem::directory_iterator(m_forkServer.getJournalDirectory() / "sources")) {
            QCOMPARE(entry.status().permissions(), perms::owner_read | perms::owner_write);
            QFile file(entry.path());
            QVERIFY(file.open(QIODevice::ReadOnly));
            m_sourceTexts[entry.path().filename()] = file.readAll();
        }
    }

    /// Each change as "STEP: TEXT".
    QStringList listTexts(const TraceSite& site) const
    {
        QStringList texts;
        for (const ScalarRecord& record : m_trace->scalarRecords) {
            if (m_trace->sites[record.siteIndex].site == site) {
                texts << QString("%1: %2").arg(record.step).arg(QString::fromUtf8(m_trace->getText(record)));
            }
        }
        return texts;
    }

    QString formatTexts(TensorRole role, const std::string& module, const std::string& slot,
                        Phase phase = Phase::Forward) const
    {
        return listTexts({phase, role, module, slot}).join("; ");
    }

    /// Each change as "STEP: SOURCE", with normalized white space.
    QStringList listSources(const std::string& module, const std::string& slot, Phase phase = Phase::Forward) const
    {
        QStringList sources;
        for (const QString& text : listTexts({phase, TensorRole::Code, module, slot})) {
            const auto entry = m_sourceTexts.find(text.section(' ', -1).toStdString());
            sources << text.section(' ', 0, 0) + ' ' + (entry == m_sourceTexts.end() ? "" : entry->second.simplified());
        }
        return sources;
    }

    const TensorRecord* findTensorRecord(const TraceSite& site) const
    {
        const auto record = std::ranges::find(m_trace->tensorRecords, site, [&](const TensorRecord& candidate) {
            return m_trace->sites[candidate.siteIndex].site;
        });
        return record == m_trace->tensorRecords.end() ? nullptr : &*record;
    }

private Q_SLOTS:
    void attributesAreRecordedWhenTheyChange_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::newRow("eager") << "attributes";
        QTest::newRow("compiled") << "attributes eager";
    }

    void attributesAreRecordedWhenTheyChange()
    {
        QFETCH(QString, arguments);
        recordRun(arguments);
        const auto formatAttribute = [&](const char* slot) { return formatTexts(TensorRole::Attribute, "1", slot); };
        QCOMPARE(formatAttribute("mode"), "0: 'zeros'; 3: 'reflect'");
        QCOMPARE(formatAttribute("bounds"), "0: (0, 1); 3: (0, 2)");
        QCOMPARE(formatAttribute("config.temperature"), "0: 2.0");
        QCOMPARE(formatAttribute("config.rope.theta"), "0: 10000.0; 3: 500.0");
        QCOMPARE(formatAttribute("offset"), "0: 0.5");
        QCOMPARE(formatAttribute("_gain"), "0: 1");
        QCOMPARE(formatAttribute("call_count"), "0: 1; 1: 2; 2: 3; 3: 4; 4: ?");
        QCOMPARE(formatAttribute("factor"), "0: 1.0");
        QCOMPARE(formatTexts(TensorRole::Attribute, "1", "factor", Phase::Eval), "4: 3.0");
        for (const char* slot : {"training", "api_key", "_unused", "config.only_in_init", "forbidden"}) {
            QVERIFY2(formatAttribute(slot).isEmpty(), slot);
        }
        QVERIFY(listSources("1", "forward").value(0).endsWith("return inputs * scale + self.offset"));
    }

    void attributeChangeInSummarizedStepIsRecordedLater()
    {
        recordRun("late_attribute");
        QCOMPARE(formatTexts(TensorRole::Attribute, "1", "eps"), "0: 1e-05; 1050: 0.01");
    }

    void argumentsAreNamedAndShapeChangesAreBounded()
    {
        recordRun("arguments");
        QCOMPARE(formatTexts(TensorRole::Argument, "", "attention_mask"), "0: None; 2: bool[4]; 3: None");
        QCOMPARE(formatTexts(TensorRole::Argument, "", "is_causal"), "0: False; 2: True; 3: False");
        QCOMPARE(formatTexts(TensorRole::Argument, "", "**kwargs"), "0: (); 2: (extra,); 3: ()");
        const QStringList shapes = listTexts({Phase::Forward, TensorRole::Argument, "", "hidden"});
        QCOMPARE(shapes.size(), 10);
        QCOMPARE(shapes.first(), "0: float32[2, 1, 4]");
        QCOMPARE(shapes.last(), "9: float32[2, ?, 4]");
        const TraceSite position{Phase::Forward, TensorRole::Argument, "", "1=attention_mask"};
        QCOMPARE(std::ranges::count(m_trace->sites, position, &SiteInfo::site), 1);
    }

    void positionalArgumentIsComparedWithKeywordArgument()
    {
        const std::string positional = recordRun("mask position");
        const std::string keyword = recordRun("mask keyword");
        for (const auto& [a, b] : {std::pair(positional, keyword), std::pair(keyword, positional)}) {
            QCOMPARE(formatLocation(m_rundiff.runJson({"compare", a, b})["first_divergence"]), "0 forward 1");
        }
    }

    void labelsOfFunctionalLossesAreRecorded()
    {
        recordRun("labels");
        const TensorRecord* labels = findTensorRecord({Phase::Forward, TensorRole::Input, "", "loss.labels"});
        const TensorRecord* target = findTensorRecord({Phase::Forward, TensorRole::Input, "", "loss.target"});
        QVERIFY(labels && target);
        // The shifted labels are 1, 2, 3, 0, 1, and the target has 24 elements of 2.
        QCOMPARE(labels->rowCount, 5);
        QCOMPARE(labels->fingerprint.norm, std::sqrt(15.0F));
        QVERIFY(m_trace->sites[labels->siteIndex].hasCaller);
        QCOMPARE(target->fingerprint.norm, std::sqrt(96.0F));
        QVERIFY(!m_trace->sites[target->siteIndex].hasCaller);
    }

    void codeCoversReferencedAndReplacedFunctions()
    {
        recordRun("code");
        QCOMPARE(listSources("1", "forward").join(';'),
                 "0: @pass_through def forward(self, inputs): return self.activate(Double.apply(inputs))");
        QCOMPARE(listSources("1", "Double.backward").join(';'),
                 "0: @staticmethod def backward(context, gradient): return double_gradient(gradient)");
        QCOMPARE(listSources("1", "double_gradient").join(';'),
                 "0: def double_gradient(gradient): return gradient + gradient");
        QCOMPARE(listSources("1", "activate"),
                 (QStringList{"0: def activate(self, inputs): return functional.silu(inputs)",
                              "3: Block.activate = lambda self, inputs: functional.gelu(inputs)"}));
        QCOMPARE(listSources("2", "forward").value(1), "5: model[2].forward = lambda inputs: inputs.sin()");
        QCOMPARE(listSources("3", "add_one").join(';'), "0: def add_one(inputs): return inputs + 1");
        QVERIFY(listSources("3", "add_noise").isEmpty());
        QVERIFY(formatTexts(TensorRole::Code, "0", "forward").startsWith("0: torch/nn/modules/linear.py:"));
        QVERIFY(listSources("", "step", Phase::Update).value(0).endsWith("parameter.grad.sign()"));

        QFile file(getSourcePath(script));
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QString scriptText = file.readAll();
        QCOMPARE(listSources("", "script:module_state.py").join(';'), "0: " + scriptText.simplified());
        const qsizetype lineNumber = scriptText.split('\n').indexOf("def double_gradient(gradient):") + 1;
        QVERIFY(formatTexts(TensorRole::Code, "1", "double_gradient")
                    .contains(QString("module_state.py:%1 ").arg(lineNumber)));
    }

    void editOfImportedModuleIsCodeDifference()
    {
        const auto recordWithLoss = [&](const char* function) {
            std::ofstream(m_rundiff.directory / "kernels.py")
                << "def compute_loss(outputs):\n    return outputs." << function << "().mean()\n";
            return recordRun(QString("imported_module ") + (m_rundiff.directory / "").c_str());
        };
        const std::string a = recordWithLoss("square");
        const std::string b = recordWithLoss("abs");
        QCOMPARE(listSources("", "script:kernels.py").join(';'),
                 "0: def compute_loss(outputs): return outputs.abs().mean()");
        const QJsonArray differences = m_rundiff.runJson({"compare", a, b})["differences"].toArray();
        QCOMPARE(differences.size(), 1);
        QCOMPARE(differences.first()["key"], "script.imports_digest");
    }

    void precisionIsRecordedWhereItDiffersFromCaller()
    {
        recordRun("precision");
        QCOMPARE(formatTexts(TensorRole::Precision, "", "autocast"), "0: off; 1: bfloat16");
        QCOMPARE(formatTexts(TensorRole::Precision, "", "autocast_cache"), "0: fresh; 3: stale; 5: fresh");
        QCOMPARE(formatTexts(TensorRole::Precision, "", "tf32"), "0: False");
        QCOMPARE(formatTexts(TensorRole::Precision, "0", "autocast"), "");
        QCOMPARE(formatTexts(TensorRole::Precision, "1.linear", "autocast"), "1: off");
    }

    void onlyDifferingRecomputationsAreStored_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::newRow("reentrant") << "reentrant";
        QTest::newRow("non-reentrant") << "non_reentrant";
    }

    void onlyDifferingRecomputationsAreStored()
    {
        QFETCH(QString, kind);
        recordRun("checkpoint " + kind);
        std::set<std::int64_t> steps;
        std::set<std::string> modules;
        for (const TensorRecord& record : m_trace->tensorRecords) {
            if (const TraceSite& site = m_trace->sites[record.siteIndex].site; site.role == TensorRole::Recomputation) {
                steps.insert(record.step);
                modules.insert(site.module);
            }
        }
        QCOMPARE(steps, (std::set<std::int64_t>{4, 5, 6, 7}));
        QVERIFY(modules.contains("1") && !modules.contains("0"));
    }

    void writeWithoutVersionIncrementIsBlamedOnItsModule()
    {
        const std::string baseline = recordRun("unversioned_write");
        for (const auto& [fault, location] :
             {std::pair("data", "0 forward 1"), std::pair("numpy", "0 forward 1"), std::pair("hook", "0 backward 1"),
              std::pair("function", "0 backward 1")}) {
            const std::string name = recordRun(QString("unversioned_write ") + fault);
            QCOMPARE(formatLocation(m_rundiff.runJson({"compare", baseline, name})["first_divergence"]), location);
        }
    }

    void deletedModelIsFreed()
    {
        recordRun("model_release");
        QCOMPARE(std::ssize(m_trace->steps), 8);
    }
};

QTEST_GUILESS_MAIN(ModuleStateTest)
#include "modulestate_test.moc"
