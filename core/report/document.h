// A document as a list of plain-text blocks, and its HTML and Markdown renderers, which escape all text.
#pragma once

#include <string>
#include <vector>

namespace rundiff {

struct DocumentBlock {
    enum class Kind { Title, Heading, Subheading, Paragraph, List, Table, Code, Diff, Image, Bars };

    Kind kind = Kind::Paragraph;
    /// The lines of a list, commands or a diff, the text of a heading or paragraph, or an image's alt text.
    std::vector<std::string> lines;
    /// The rows of a table, header first.
    std::vector<std::vector<std::string>> rows;
    /// If not empty, the block is collapsed under this title.
    std::string collapsedTitle;
    /// An image's PNG data, and the file name that Markdown links to.
    std::string png;
    std::string pngName;
    /// The non-negative heights of a bar chart, whose caption is in `lines`.
    std::vector<double> values;
};

using Document = std::vector<DocumentBlock>;

/// A self-contained page.
std::string toHtml(const Document& document);
/// One element for a page such as a notebook, whose other elements its styles do not affect.
std::string toHtmlFragment(const Document& document);
std::string toMarkdown(const Document& document);

} // namespace rundiff
