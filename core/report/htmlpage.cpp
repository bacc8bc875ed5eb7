#include "core/base/translation.h"
#include "core/report/document.h"
#include "core/report/texttable.h"

#include <QString>

#include <algorithm>
#include <format>
#include <limits>

namespace rundiff {
namespace {

constexpr std::string_view htmlHead = R"(<head><meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 72em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
)";

constexpr std::string_view blockStyles =
    R"(h1 { font-size: 1.5em } h2 { font-size: 1.2em; margin-top: 1.6em } h3 { font-size: 1em; margin-bottom: 0 }
h1 + p { font-size: 1.1em; padding: .6em 1em; border-left: .3em solid #888; background: #8882 }
table { border-collapse: collapse } th, td { text-align: left; vertical-align: top; padding: .2em 1.4em .2em 0 }
tr { border-bottom: 1px solid #8884 } img { max-width: 100% } summary { cursor: pointer; margin: .6em 0 }
pre { padding: .6em 1em; background: #8882; white-space: pre-wrap }
ins, del { text-decoration: none } ins { background: #2a43 } del { background: #e333 }
)";

std::string escapeHtml(const std::string& text)
{
    return QString::fromStdString(toPrintable(text)).toHtmlEscaped().toStdString();
}

std::string makeElement(const std::string& tag, const std::string& html)
{
    return '<' + tag + '>' + html + "</" + tag + '>';
}

std::string makeElements(const std::string& tag, const std::vector<std::string>& texts)
{
    std::string html;
    for (const std::string& text : texts) {
        html += makeElement(tag, escapeHtml(text));
    }
    return html;
}

std::string renderBarsSvg(const std::vector<double>& values)
{
    const double maxValue = std::max(std::ranges::max(values), std::numeric_limits<double>::min());
    std::string svg = std::format(R"(<svg width="320" height="40" viewBox="0 0 {} 1" preserveAspectRatio="none" )"
                                  R"(style="background: #8882; vertical-align: middle"><path fill="#d43" d=")",
                                  values.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        svg += std::format("M{} 1v-{:.3f}h1V1z", index, values[index] / maxValue);
    }
    return svg + R"("/></svg>)";
}

std::string renderHtmlBlock(const DocumentBlock& block)
{
    using enum DocumentBlock::Kind;
    std::string html;
    switch (block.kind) {
    case Title:
        return makeElements("h1", block.lines);
    case Heading:
        return makeElements("h2", block.lines);
    case Subheading:
        return makeElements("h3", block.lines);
    case Paragraph:
        return makeElements("p", block.lines);
    case List:
        return makeElement("ul", makeElements("li", block.lines));
    case Table:
        for (const std::vector<std::string>& row : block.rows) {
            html += makeElement("tr", makeElements(html.empty() ? "th" : "td", row)) + '\n';
        }
        return makeElement("table", html);
    case Code:
        for (const std::string& line : block.lines) {
            html += escapeHtml(line) + '\n';
        }
        return makeElement("pre", html);
    case Diff:
        for (const std::string& line : block.lines) {
            const char* tag = line.starts_with('+') ? "ins" : line.starts_with('-') ? "del" : "span";
            html.append(makeElement(tag, escapeHtml(line))).push_back('\n');
        }
        return makeElement("pre", html);
    case Bars:
        return makeElement("p", renderBarsSvg(block.values) + ' ' + escapeHtml(block.lines.front()));
    case Image:
        return "<img alt=\"" + escapeHtml(block.lines.front()) + "\" src=\"data:image/png;base64," +
               QByteArray::fromStdString(block.png).toBase64().toStdString() + "\">";
    }
    return html;
}

std::string renderHtmlBlocks(const Document& document)
{
    std::string html;
    for (const DocumentBlock& block : document) {
        html += block.collapsedTitle.empty()
                    ? renderHtmlBlock(block)
                    : makeElement("details", makeElements("summary", {block.collapsedTitle}) + renderHtmlBlock(block));
        html += '\n';
    }
    return html;
}

} // namespace

std::string toHtml(const Document& document)
{
    //: The language's tag, by which a browser chooses fonts.
    const std::string language = translate("Report", "en").str();
    return "<!DOCTYPE html>\n<html lang=\"" + language + "\">" + std::string(htmlHead) + std::string(blockStyles) +
           "</style>\n" + makeElements("title", document.front().lines) + "</head><body>\n" +
           renderHtmlBlocks(document) + "</body></html>\n";
}

std::string toHtmlFragment(const Document& document)
{
    return "<div class=\"rundiff\"><style>.rundiff { " + std::string(blockStyles) + "}</style>\n" +
           renderHtmlBlocks(document) + "</div>\n";
}

} // namespace rundiff
