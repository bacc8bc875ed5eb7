#include "core/import/formats/journal/recordedtexts.h"

#include "core/run/sourcereference.h"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <ranges>
#include <set>

namespace rundiff {
namespace {

constexpr std::uintmax_t maxSourceTextBytes = 4 << 20;

std::optional<std::string> readSourceFile(const std::filesystem::path& file)
{
    // Journals may come from another user, so a link must not import an arbitrary file.
    std::error_code error;
    if (!std::filesystem::is_regular_file(std::filesystem::symlink_status(file, error)) ||
        std::filesystem::file_size(file, error) > maxSourceTextBytes) {
        return std::nullopt;
    }
    std::ifstream stream(file, std::ios::binary);
    return stream ? std::optional(std::string(std::istreambuf_iterator<char>(stream), {})) : std::nullopt;
}

/// Gives each line of a multi-line secret, such as a private key, a mask of its own.
std::string maskMultiLineSecrets(std::string text)
{
    std::vector<SecretSpan> spans = scanForSecrets(text);
    std::ranges::sort(spans, std::greater(), &SecretSpan::start);
    std::size_t maskedStart = text.size();
    for (const SecretSpan& span : spans) {
        const std::size_t length = std::min(span.end, maskedStart) - span.start;
        if (const auto newlineCount = std::ranges::count(text.substr(span.start, length), '\n'); newlineCount > 0) {
            std::string masks(secretMask);
            for (std::ptrdiff_t index = 0; index < newlineCount; ++index) {
                masks.append("\n").append(secretMask);
            }
            text.replace(span.start, length, masks);
            maskedStart = span.start;
        }
    }
    return text;
}

template <typename Mask>
std::string maskEachPart(std::string_view text, char separator, const Mask& maskPart)
{
    std::string maskedText;
    for (const auto characters : std::views::split(text, separator)) {
        maskedText.append(maskPart(std::string_view(characters.begin(), characters.end()))).push_back(separator);
    }
    maskedText.resize(maskedText.empty() ? 0 : maskedText.size() - 1);
    return maskedText;
}

std::string maskSourceText(const std::string& text, const SecretMasker& masker)
{
    const auto maskPart = [&](std::string_view part) { return masker.maskText(part); };
    return maskEachPart(maskMultiLineSecrets(text), '\n', [&](std::string_view line) {
        // Without a string literal or a comment, `token = tokens[0]` assigns an expression and not a secret.
        const bool isExpression =
            line.find_first_of("'\"#") == std::string_view::npos && line.find_first_of("([") != std::string_view::npos;
        return isExpression ? maskEachPart(line, ' ', maskPart) : maskPart(line);
    });
}

/// `text` is a Python repr(). Returns nullopt unless it is a string that holds a secret.
std::optional<std::string> maskStringValue(const std::string& name, std::string_view text, const SecretMasker& masker)
{
    if (text.find_first_of("'\"") == std::string_view::npos) {
        return std::nullopt;
    }
    const bool isQuoted = text.size() > 2 && text.front() == text.back();
    const std::string_view value = isQuoted ? text.substr(1, text.size() - 2) : text;
    return masker.containsSecret(name, value) ? std::optional('\'' + std::string(secretMask) + '\'') : std::nullopt;
}

} // namespace

std::map<std::string, std::string> readSourceTexts(const std::filesystem::path& journalDirectory, const Trace& trace)
{
    std::set<std::string> digests;
    for (const ScalarRecord& record : trace.scalarRecords) {
        if (record.siteIndex < trace.sites.size() && trace.sites[record.siteIndex].site.role == TensorRole::Code) {
            if (const std::optional<SourceReference> reference = parseSourceReference(trace.getText(record))) {
                digests.insert(reference->digest);
            }
        }
    }
    std::map<std::string, std::string> texts;
    for (const std::string& digest : digests) {
        if (std::optional<std::string> text = readSourceFile(journalDirectory / sourceDirectoryName / digest)) {
            texts[digest] = *std::move(text);
        }
    }
    return texts;
}

void maskRecordedTexts(Run& run, const SecretMasker& masker)
{
    for (auto& [digest, text] : run.info.sourceTexts) {
        text = maskSourceText(text, masker);
    }
    if (!run.trace) {
        return;
    }
    // A key is a hash of its text, so it is replaced too.
    std::map<double, std::string> maskedTextsByKey;
    for (const ScalarRecord& record : run.trace->scalarRecords) {
        const TraceSite& site = run.trace->sites[record.siteIndex].site;
        if (site.role == TensorRole::Attribute || site.role == TensorRole::Argument) {
            const std::string_view text = run.trace->getText(record);
            if (const auto maskedText = maskStringValue(site.slot, text, masker); maskedText && *maskedText != text) {
                maskedTextsByKey[record.value] = *maskedText;
            }
        }
    }
    if (maskedTextsByKey.empty()) {
        return;
    }
    const auto trace = std::make_shared<Trace>(*run.trace);
    for (ScalarRecord& record : trace->scalarRecords) {
        const bool isText = isTextRole(trace->sites[record.siteIndex].site.role) && !trace->getText(record).empty();
        if (isText && maskedTextsByKey.contains(record.value)) {
            record.value = computeTextKey(maskedTextsByKey.at(record.value));
        }
    }
    for (const auto& [key, maskedText] : maskedTextsByKey) {
        trace->texts.erase(key);
        trace->texts[computeTextKey(maskedText)] = maskedText;
    }
    run.trace = trace;
}

} // namespace rundiff
