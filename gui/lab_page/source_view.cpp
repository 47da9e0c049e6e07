#include "lab_page/source_view.h"

#include <fmt/format.h>

#include <QFontDatabase>
#include <QRegularExpression>
#include <QSyntaxHighlighter>
#include <QVBoxLayout>

#include "lab/handout.h"
#include "lab/wording.h"
#include "support/output_file.h"
#include "support/text.h"
#include "widgets/save_dialog.h"
#include "widgets/theme.h"

namespace larmor {
namespace {

class Highlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

private:
    void highlightBlock(const QString& text) override {
        // Later rules paint over earlier ones.
        static const QList<std::pair<QRegularExpression, const QColor*>> rules{
            {QRegularExpression(
                 R"(\b(alignas|auto|bool|class|const|constexpr|double|else|float[34]?|for|if|inline|int|long|)"
                 R"(return|static|struct|template|unsigned|using|void)\b|^#\w+)"),
             &theme::accent},
            {QRegularExpression(R"(\b(__\w+|threadIdx|blockIdx|blockDim|gridDim|BOTH_SIDES)\b)"), &theme::contrast},
            {QRegularExpression("//.*"), &theme::quietText}};
        for (const auto& [pattern, color] : rules) {
            for (const QRegularExpressionMatch& match : pattern.globalMatch(text))
                setFormat(int(match.capturedStart()), int(match.capturedLength()), *color);
        }
    }
};

std::string factsOf(const lab::Variant& variant, const lab::Sheet::Line& line) {
    const lab::Row& row = *line.row;
    if (!row.cuda) {
        return fmt::format(
            "{}  ·  {}  ·  {}", variant.kernel, counted(row.threads, "core"),
            variant.runs == lab::Runs::Scalar ? "not vectorised" : "on a CPU with " + line.report->machine.simd);
    }
    const std::string launch = fmt::format("{}  ·  {}  ·  ", variant.kernel, lab::textOf(row.launch));
    if (!row.skipped.empty()) return launch + "not run: " + row.skipped;
    return launch + fmt::format("{} a thread  ·  occupancy up to {}", counted(row.registers, "register"),
                                lab::percent(row.occupancy));
}

}  // namespace

SourceView::SourceView() {
    facts_->setObjectName("lab.facts");
    facts_->setTextFormat(Qt::PlainText);
    facts_->setWordWrap(true);
    facts_->setMargin(8);
    facts_->setToolTip("Occupancy is the share of a multiprocessor's threads that can be resident at this block size");
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPixelSize(12);
    code_->setObjectName("lab.source");
    code_->setFont(font);
    code_->setReadOnly(true);
    code_->setFrameShape(QFrame::NoFrame);
    code_->setLineWrapMode(QPlainTextEdit::NoWrap);
    new Highlighter(code_->document());
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(facts_);
    column->addWidget(code_, 1);
    clear();
}

void SourceView::clear() {
    variant_ = nullptr;
    facts_->setText("Click a row of the table, or a bar, to see its code.");
    code_->clear();
}

void SourceView::present(const lab::Study& study, const lab::Sheet::Line& line) {
    clear();
    if (line.origin == lab::Origin::Reported)
        return facts_->setText("Others reported this figure, for code of their own.");
    study_ = &study;
    variant_ = study.variant(line.row->variant);
    row_ = *line.row;
    if (variant_ == nullptr) return facts_->setText("This version of Larmor does not have that variant.");
    facts_->setText(QString::fromStdString(factsOf(*variant_, line)));
    code_->setPlainText(QString::fromStdString(lab::listingOf(*variant_)));
}

QString SourceView::save() {
    QString path = askWhereToSave(this, "Save as a stand-alone program",
                                  QString::fromStdString(study_->name + "-" + variant_->name + ".cu"), {"cu"});
    if (!path.isEmpty()) saveWholeFile(path.toStdString(), lab::handoutOf(*study_, *variant_, row_));
    return path;
}

}  // namespace larmor
