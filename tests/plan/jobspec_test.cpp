#include "core/base/error.h"
#include "core/plan/jobspec.h"
#include "tests/support/fixtures.h"
#include "tests/support/messages.h"

using namespace rundiff;
using namespace rundiff::test;

namespace {

RunInfo makeBaseline(const std::string& name = "base")
{
    return {.id = "id",
            .name = name,
            .recipe = "lenet",
            .settings = planTraining("lenet", {{"seed", std::int64_t{7}}}).settings};
}

} // namespace

class JobSpecTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void rerunInheritsUnchangedSettings()
    {
        const JobSpec job = planRerun(makeBaseline(), {{"lr", 0.5}, {"seed", std::int64_t{7}}});
        Properties expected = makeBaseline().settings;
        expected["lr"] = 0.5;
        QVERIFY(job.settings == expected);
        QCOMPARE(job.name, "base,lr=0.5");
        QCOMPARE(job.parent, "id");
    }

    void expandedSeedsAreConsecutive()
    {
        const std::vector<JobSpec> jobs = expandSeeds(planRerun(makeBaseline(), {}, "n"), 3);
        QCOMPARE(jobs.size(), 3);
        QCOMPARE(jobs[2].name, "n-seed9");
        QCOMPARE(jobs[2].getIntegerSetting("seed"), 9);
        QVERIFY(jobs[0].id != jobs[1].id);
    }

    void importedLogsCannotBeRerun()
    {
        const Message error = captureError([] { planRerun({.name = "logs"}, {}); });
        QCOMPARE(error.id, "launch.no_command");
        QCOMPARE(error.arguments.at(0).text, "logs");
    }

    void rerunCommandRoundTripsThroughShell()
    {
        const std::string command = formatRerunCommand({"it's $(a) b", {{"env.X", std::string("`c`;")}}, 2});
        const ProcessResult outcome = runProcess("/bin/sh", {"-c", "rundiff() { printf '%s\\n' \"$@\"; }; " + command});
        QCOMPARE(outcome.standardOutput, "rerun\nit's $(a) b\n--set\nenv.X=`c`;\n--seeds\n2\n");
    }

    void recipeFileProvidesModelAndSettings()
    {
        const TemporaryDirectory directory;
        const auto file = directory.writeFile(
            "small.yaml", "model: mlp\nsizes: [32, 16]\ndata: digits\nsettings:\n  lr: 1e-2\n  steps: 5\n");
        const JobSpec job = planTraining(file, {{"steps", std::int64_t{9}}});
        QCOMPARE(job.name, "small");
        QCOMPARE(job.recipe, "mlp");
        QCOMPARE(toString(job.settings.at("sizes")), "32,16");
        QCOMPARE(toString(job.settings.at("data")), (directory / "digits").string());
        QCOMPARE(toString(job.settings.at("lr")), "0.01");
        QCOMPARE(job.getIntegerSetting("steps"), 9);
    }

    void invalidRecipeErrorNamesFileAndCause()
    {
        const TemporaryDirectory directory;
        for (const auto& [text, invalidToken] : {std::pair("model: mlp\nlr: 1\n", "\"lr\""),
                                                 {"model: mlp\nsettings: {steps: many}\n", "steps"},
                                                 {"model: vgg\n", "vgg"},
                                                 {"data: x\n", "\"model\""}}) {
            const std::filesystem::path file = directory.writeFile("bad.yaml", text);
            const Message error = captureError([&] { planTraining(file, {}); });
            QCOMPARE(error.id, "launch.invalid_recipe_file");
            QCOMPARE(error.arguments.at(0).text, file.string());
            VERIFY_CONTAINS(error.arguments.at(1).text, invalidToken);
        }
    }
};

QTEST_GUILESS_MAIN(JobSpecTest)
#include "jobspec_test.moc"
