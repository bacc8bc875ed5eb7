// Secret masking: detection and false positives.
#include "core/run/secrets.h"
#include "tests/support/fixtures.h"

#include <QRegularExpression>

using namespace rundiff;

class SecretsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// « » enclose the text that must be masked.
    void onlySecretsInTextAreMasked_data()
    {
        QTest::addColumn<QString>("text");
        const QString randomText = "Ab3dEf6hIj9kLm2nOp5q";
        for (const QString& text :
             QStringList{"password=«a»",
                         "db_password: «x1», next",
                         "PGPASSWORD=«p» psql",
                         R"({"api_key": "«two words»"})",
                         "Namespace(lr=0.1, hub_token='«abc»', eos_token='</s>')",
                         "Your API key: «abc»",
                         "run --secret «abc» --x 1",
                         "Authorization: Bearer «abc.def»",
                         "curl -H 'X: Bearer «abcdef»'",
                         "postgres://me:«p@ss»@host:5432/db",
                         "https://«" + randomText + "»@host/r.git",
                         "https://h/f?a=1&token=«abc»&b=2",
                         "https://h/f?sig=«" + randomText + "»",
                         "using «hf_" + randomText + "».",
                         "«ghp_" + randomText + "»",
                         "key «sk-proj-" + randomText + "» is bad",
                         "AWS_SECRET_ACCESS_KEY=«a/b+c»",
                         "wandb_key: «abc»",
                         "HF_TOKEN_WRITE=«abc» DB_PASSWORD_PROD=«abc» SSHPASS=«abc»",
                         "OPENAI_API_KEY_OLD=«abc» AWS_BEARER_TOKEN_BEDROCK=«a/b» DB_PASS_PROD=«a1»",
                         "DB_PASSWORD_PROD=«12345» API_KEY=«4711» run --api-key «4711» auth_loss=0.25 api_tokens: 4096",
                         "run --hf-token-write «abc» clientSecretValue: «abc»",
                         "HTTPS_PROXY=me:«a/b#c»@proxy no_proxy=localhost",
                         "via me:«p@ss»@proxy.example:3128 or me:«abc»@10.0.0.1 or me:«abc»@proxy:8080",
                         "sshpass -p «abc» ssh host",
                         "curl -s -u me:«abc» https://h",
                         "wandb login «" + randomText + "»",
                         "-----BEGIN RSA PRIVATE KEY-----«\nMIIEow\nAbC=»\n-----END RSA PRIVATE KEY-----\nloss 1",
                         "tokenizer=gpt2 tokenizer_name: bert eos_token=END eos_token_id=2 bos_token_str=x",
                         "MAX_TOKENS=1000000 TOKENIZERS_PARALLELISM=off token_mixer=attention key_dim=64",
                         "token_acc=0.51234,loss=2.34567 pass_at_1: 0.31 test pass: 0.93",
                         "token_file=/run/a password_length: 16 bypass=conv compat=v2 monkey: patch",
                         "recall@5:0.3,recall@10:0.4 image:tag@sha256:0a1b2c git@github.com:me/repo",
                         "KeyError: 'weight' author: me secretary=x",
                         "password=*** token: ***-2",
                         "docker-pycreds==0.4.0",
                         "loss per token: 3.25",
                         "ms/token: 12.5 tokens: 4096",
                         "max_tokens=128 pad_token=0 mask_token=[MASK]",
                         "use_auth_token=True",
                         "sort key: val_loss",
                         "forward pass: 0.3",
                         "ssh://git@host:22/repo",
                         "http://localhost:6006/",
                         "hf_bert_base_uncased_2_layers",
                         "sk-learn-baseline-of-3-seeds",
                         "--password --verbose",
                         "password:"}) {
            QTest::newRow(qPrintable(text)) << text;
        }
    }

    void onlySecretsInTextAreMasked()
    {
        QFETCH(const QString, text);
        QCOMPARE(SecretMasker().maskText(QString(text).remove("«").remove("»").toStdString()),
                 QString(text).replace(QRegularExpression("«[^»]*»"), "***").toStdString());
    }

    void knownSecretIsMaskedUnderAnyKey()
    {
        const Properties maskedProperties = SecretMasker().maskProperties(Properties{{"env.DB_PASS", "123456"},
                                                                                     {"note", "is 123456"},
                                                                                     {"loss", 0.123456},
                                                                                     {"pin_password", 42},
                                                                                     {"secret", true}});
        QVERIFY(maskedProperties == Properties({{"env.DB_PASS", "***"},
                                                {"note", "is ***"},
                                                {"loss", 0.123456},
                                                {"pin_password", "***"},
                                                {"secret", true}}));
    }

    void randomVariableIsMaskedUnlessNameIndicatesVersion()
    {
        const std::string randomText = "0123456789abcdef0123456789abcdef";
        QVERIFY(isMasked(SecretMasker().maskProperties(Properties{{"env.VENDOR", randomText}}).begin()->second));
        QVERIFY(!isMasked(SecretMasker().maskProperties(Properties{{"env.CI_COMMIT", randomText}}).begin()->second));
        QVERIFY(!isMasked(SecretMasker().maskProperties(Properties{{"git.commit", randomText}}).begin()->second));
    }

    void variableWithSuggestiveNameIsMaskedAndNotSearchedForElsewhere()
    {
        const Properties maskedProperties =
            SecretMasker().maskProperties(Properties{{"env.KEY_METRIC", "val_loss"}, {"monitor", "val_loss"}});
        QVERIFY(maskedProperties == Properties({{"env.KEY_METRIC", "***"}, {"monitor", "val_loss"}}));
    }

    void variableWithNumericValueIsPublishedOnlyIfItIsAQuantity()
    {
        const auto isPublished = [](const QString& entry) {
            const Properties variable{
                {"env." + entry.section('=', 0, 0).toStdString(), entry.section('=', 1).toStdString()}};
            return SecretMasker().maskProperties(variable) == variable;
        };
        for (const char* entry : {"DB_PASSWORD_PROD=12345", "DB_PASSWORD_PROD=7", "API_KEY=4711", "API_KEY=47.11",
                                  "API_KEY=1,abc", "HF_TOKEN_WRITE=123456789", "TOKEN=123456", "DOOR_KEY=4711",
                                  "SSHPASS=123", "VENDOR_KEYS=abc,def", "VENDOR_KEY=/Ab3+x"}) {
            QVERIFY2(!isPublished(entry), entry);
        }
        for (const char* entry :
             {"MAX_TOKENS=512", "MAX_TOKENS=1000000", "MAX_TOKEN_LEN=77", "TOKENS_PER_STEP=5e5", "KEY_DIM=64",
              "EOS_TOKEN_ID=50256", "TOKEN_DROPOUT=0.1", "TOKENIZERS_PARALLELISM=0"}) {
            QVERIFY2(isPublished(entry), entry);
        }
    }

    void secretInNestedMessageArgumentIsMasked()
    {
        SecretMasker masker;
        masker.addSecrets(Properties{{"env.HF_TOKEN", "sesame-1"}});
        const Message cause("test.cause", {"sesame-1"}, "Rejected sesame-1");
        RunInfo info{.failure = {"test.failure", {"7", cause}, "Status 7. Rejected sesame-1"}, .warnings = {cause}};
        masker.maskRunInfo(info);
        const Message maskedCause("test.cause", {"***"}, "Rejected ***");
        QVERIFY(info.failure == Message("test.failure", {"7", maskedCause}, "Status 7. Rejected ***"));
        QVERIFY(info.warnings == std::vector{maskedCause});
    }

    void messageWithTooManyArgumentsKeepsOnlyMaskedText()
    {
        const Message message("test.a", std::vector<Message>(65, "token=abcdefgh12"), "Rejected token=abcdefgh12");
        QVERIFY(SecretMasker().maskMessage(message) == Message("test.a", {}, "Rejected token=***"));
    }

    void argumentThatIsSecretOnlyInContextIsDropped()
    {
        const std::vector<std::pair<Message, std::string>> cases{
            {{"test.a", {"sesame"}, "password=sesame"}, "password=***"},
            {{"test.a", {{"test.b", {"sesame"}, "sesame again"}}, "password=sesame again"}, "password=*** again"},
            {{"test.a", {"ses", "ame"}, "https://me:ses-ame@host"}, "https://me:***@host"},
            {{"test.a", {"sesame", "password=sesame"}, "password=sesame password=sesame"},
             "password=*** password=***"}};
        for (const auto& [message, expectedText] : cases) {
            QVERIFY2(SecretMasker().maskMessage(message) == Message("test.a", {}, expectedText), message.text.c_str());
        }
    }

    void secretFoundOnlyInArgumentIsMaskedInText()
    {
        const std::string token = "hf_Ab3dEf6hIj9kLm2nOp5q";
        QVERIFY(SecretMasker().maskMessage({"test.a", {token}, "rank0." + token}) ==
                Message("test.a", {"***"}, "rank0.***"));
    }

    void packageVersionIsNotMaskedByPackageName()
    {
        const Properties packages{{"google-auth", "2.23.0"}, {"pyjwt", "2.8.0rc1"}};
        RunInfo info{.packages = packages};
        SecretMasker().maskRunInfo(info);
        QVERIFY(info.packages == packages);
    }

    void remaskingCommandPreservesMaskVariables()
    {
        Invocation command{.arguments = {"sshpass", "-p", "abc", "run", "--token", "***", "***"},
                           .secretVariables = {"HUB", ""}};
        SecretMasker().maskInvocation(command);
        QCOMPARE(command.arguments, (std::vector<std::string>{"sshpass", "-p", "***", "run", "--token", "***", "***"}));
        QCOMPARE(command.secretVariables, (std::vector<std::string>{"PASSWORD", "HUB", ""}));
    }

    void commandMasksMapToVariables()
    {
        SecretMasker masker;
        masker.addSecrets(Properties{{"env.HF_TOKEN", "from-variable"}});
        const std::vector<std::string> arguments{"run", "--api-key",       "a b",
                                                 "***", "db.password=x,y", "https://u:from-variable@h"};
        const Invocation command = masker.maskArguments(arguments);
        QCOMPARE(command.arguments,
                 (std::vector<std::string>{"run", "--api-key", "***", "***", "db.password=***", "https://u:***@h"}));
        QCOMPARE(command.secretVariables, (std::vector<std::string>{"API_KEY", "", "DB_PASSWORD", "HF_TOKEN"}));
    }
};

QTEST_GUILESS_MAIN(SecretsTest)
#include "secrets_test.moc"
