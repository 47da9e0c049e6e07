#include "lab_page/source_view.h"

#include <fmt/format.h>

#include <QFontDatabase>
#include <QRegularExpression>
#include <QSyntaxHighlighter>
#include <QTextBlock>
#include <QVBoxLayout>

#include "lab/handout.h"
#include "lab/own_kernel.h"
#include "lab/wording.h"
#include "support/output_file.h"
#include "support/text.h"
#include "widgets/controls.h"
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
    const std::string launch = fmt::format("{}  ·  {}  ·  ", row.label, lab::inWords(row.launch));
    if (!row.skipped.empty()) return launch + row.skipped;
    if (row.wrong()) return launch + "WRONG: " + row.mismatch;
    return launch + fmt::format("{} a thread  ·  occupancy up to {}", counted(row.registers, "register"),
                                lab::percent(row.occupancy));
}

QPlainTextEdit* codeBox(const char* name) {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPixelSize(12);
    auto* box = new QPlainTextEdit;
    box->setObjectName(name);
    box->setFont(font);
    box->setReadOnly(true);
    box->setFrameShape(QFrame::NoFrame);
    box->setLineWrapMode(QPlainTextEdit::NoWrap);
    new Highlighter(box->document());
    return box;
}

/// Marks the lines that the other text lacks.
void markLines(QPlainTextEdit& box, const QString& other, QColor color) {
    const QStringList lines = other.split('\n');
    color.setAlphaF(0.22F);
    QList<QTextEdit::ExtraSelection> marks;
    for (QTextBlock line = box.document()->begin(); line.isValid() && !other.isEmpty(); line = line.next()) {
        if (lines.contains(line.text())) continue;
        marks.append({QTextCursor(line), {}});
        marks.back().format.setBackground(color);
        marks.back().format.setProperty(QTextFormat::FullWidthSelection, true);
    }
    box.setExtraSelections(marks);
}

}  // namespace

SourceView::SourceView()
    : copy_(pushButton("lab.copy", "Edit a copy", "Makes this kernel your own, to change and to measure",
                       [this] { edit({study_->name, "my " + variant_->name, lab::templateOf(*study_, *variant_)}); })),
      run_(pushButton("lab.run_own", "Run", "Checks and times this kernel, and ranks it among the others",
                      [this] {
                          if (own_) Q_EMIT runClicked({own_->study, own_->name, code_->toPlainText().toStdString()});
                      })),
      code_(codeBox("lab.source")),
      other_(codeBox("lab.other_source")) {
    facts_->setObjectName("lab.facts");
    facts_->setTextFormat(Qt::PlainText);
    facts_->setWordWrap(true);
    facts_->setMargin(8);
    facts_->setToolTip("Occupancy is the share of a multiprocessor's threads that can be resident at this block size");
    beside_->setObjectName("lab.beside");
    beside_->setToolTip("Shows another variant beside this one, and marks the lines that differ");
    run_->setProperty("role", "primary");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(row({facts_, beside_, copy_, run_}, 0));
    column->addLayout(row({code_, other_}, 0), 1);
    qobject_cast<QHBoxLayout*>(column->itemAt(1)->layout())->setStretch(1, 1);
    connect(beside_, &QComboBox::currentIndexChanged, this, [this](int index) {
        other_->setPlainText(index > 0 ? QString::fromStdString(lab::listingOf(study_->variants[index - 1])) : "");
        other_->setVisible(index > 0);
        markDifferences();
    });
    connect(code_, &QPlainTextEdit::textChanged, this, [this] {
        if (own_) drafts_[own_->name + own_->text] = code_->toPlainText();
        markDifferences();
    });
    clear();
}

void SourceView::markDifferences() {
    markLines(*code_, other_->toPlainText(), theme::accent);
    markLines(*other_, code_->toPlainText(), theme::contrast);
}

void SourceView::clear() {
    variant_ = nullptr;
    own_.reset();
    facts_->setText("Click a row of the table, or a bar, to see its code.");
    code_->setReadOnly(true);
    code_->clear();
    for (QWidget* widget : std::initializer_list<QWidget*>{beside_, copy_, run_, other_}) widget->hide();
}

void SourceView::present(const lab::Study& study, const lab::Sheet::Line& line) {
    clear();
    if (line.origin == lab::Origin::Reported)
        return facts_->setText("Others reported this figure, for code of their own.");
    if (std::exchange(study_, &study) != &study) {
        beside_->clear();
        beside_->addItem("Compare with...");
        for (const lab::Variant& each : study.variants) beside_->addItem(QString::fromStdString(each.label));
    }
    variant_ = study.variant(line.row->variant);
    row_ = *line.row;
    if (variant_ == nullptr) return facts_->setText("This version of Larmor does not have that variant.");
    code_->setPlainText(QString::fromStdString(lab::listingOf(*variant_)));
    beside_->show();
    other_->setVisible(beside_->currentIndex() > 0);
    copy_->setVisible(variant_->canBeCopied());
    for (const lab::OwnKernel& kernel : line.report->kernels) {
        if (row_.part == lab::ownPart && kernel.study == study.name && kernel.name == row_.label) edit(kernel);
    }
    facts_->setText(QString::fromStdString(factsOf(*variant_, line)));
}

void SourceView::edit(const lab::OwnKernel& kernel) {
    const QString text =
        drafts_.try_emplace(kernel.name + kernel.text, QString::fromStdString(kernel.text)).first->second;
    own_ = kernel;
    code_->setPlainText(text);
    code_->setReadOnly(false);
    facts_->setText(QString::fromStdString(kernel.name + "  ·  change it, and press Run"));
    copy_->hide();
    run_->show();
}

QString SourceView::save() {
    QString path =
        askWhereToSave(this, own_ ? "Save your kernel" : "Save as a stand-alone program",
                       QString::fromStdString((own_ ? "my" : study_->name) + "-" + variant_->name + ".cu"), {"cu"});
    if (!path.isEmpty())
        saveWholeFile(path.toStdString(),
                      own_ ? code_->toPlainText().toStdString() : lab::handoutOf(*study_, *variant_, row_));
    return path;
}

}  // namespace larmor
