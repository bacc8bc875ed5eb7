#include "core/report/document.h"
#include "core/report/texttable.h"

#include <QString>

#include <algorithm>
#include <cctype>

namespace rundiff {
namespace {

std::string escapeMarkdown(const std::string& text)
{
    const std::string plainText = QString::fromStdString(toPrintable(text)).trimmed().toStdString();
    const auto isWordCharacter = [&](std::size_t index) {
        return index < plainText.size() && std::isalnum(static_cast<unsigned char>(plainText[index]));
    };
    std::string markdown;
    for (std::size_t index = 0; index < plainText.size(); ++index) {
        const char character = plainText[index];
        const bool opensList = (index == 0 && (character == '-' || character == '+')) ||
                               (index == plainText.find_first_not_of("0123456789") &&
                                (character == '.' || character == ')') && !isWordCharacter(index + 1));
        const bool isSpecial = std::string_view("\\`*[]<>|&#~$@").find(character) != std::string_view::npos;
        if (isSpecial || opensList ||
            (character == '_' && !(isWordCharacter(index - 1) && isWordCharacter(index + 1)))) {
            markdown += '\\';
        }
        markdown += character;
    }
    return markdown;
}

std::string formatPrefixedLines(const std::string& prefix, const std::vector<std::string>& texts)
{
    std::string markdown;
    for (const std::string& text : texts) {
        markdown += prefix + escapeMarkdown(text) + '\n';
    }
    return markdown;
}

std::string renderEscapedTable(TableRows rows)
{
    for (std::vector<std::string>& row : rows) {
        std::ranges::transform(row, row.begin(), escapeMarkdown);
    }
    return formatMarkdownTable(rows);
}

std::string renderDiffBlock(const std::vector<std::string>& lines)
{
    std::string code;
    for (const std::string& line : lines) {
        code.append(toPrintable(line)).push_back('\n');
    }
    // A source line may contain a code fence, which only a longer one encloses.
    std::string fence = "```";
    while (code.find(fence) != std::string::npos) {
        fence += '`';
    }
    return fence + "diff\n" + code + fence + '\n';
}

std::string renderMarkdownBlock(const DocumentBlock& block)
{
    using enum DocumentBlock::Kind;
    std::string code;
    switch (block.kind) {
    case Title:
        return formatPrefixedLines("# ", block.lines);
    case Heading:
        return formatPrefixedLines("## ", block.lines);
    case Subheading:
        return formatPrefixedLines("### ", block.lines);
    case Paragraph:
        return formatPrefixedLines("", block.lines);
    case List:
        return formatPrefixedLines("- ", block.lines);
    case Table:
        return renderEscapedTable(block.rows);
    case Code:
        // Each line is a command, so none can be a closing code fence.
        for (const std::string& line : block.lines) {
            code += toPrintable(line) + '\n';
        }
        return "```sh\n" + code + "```\n";
    case Diff:
        return renderDiffBlock(block.lines);
    case Bars:
        return '`' + formatTextBars(block.values) + "` " + formatPrefixedLines("", block.lines);
    case Image:
        return "![" + escapeMarkdown(block.lines.front()) + "](" +
               QByteArray::fromStdString(block.pngName).toPercentEncoding().toStdString() + ")\n";
    }
    return code;
}

} // namespace

std::string toMarkdown(const Document& document)
{
    std::string page;
    for (const DocumentBlock& block : document) {
        page += page.empty() ? "" : "\n";
        const std::string summary = QString::fromStdString(block.collapsedTitle).toHtmlEscaped().toStdString();
        page += summary.empty()
                    ? renderMarkdownBlock(block)
                    : "<details><summary>" + summary + "</summary>\n\n" + renderMarkdownBlock(block) + "\n</details>\n";
    }
    return page;
}

} // namespace rundiff
