#include "panels/file_rows.h"

#include <QFileDialog>

#include "widgets/elided_label.h"

namespace larmor {

FileKeys askForFile(QWidget* parent, const QString& title) {
    const QString path = QFileDialog::getOpenFileName(parent, title);
    return path.isEmpty() ? FileKeys() : FileKeys{{"path", {{path.toStdString()}}}};
}

QLabel* fileHeading(const FileKeys& keys) {
    const QString path = QString::fromStdString(entryIn(keys, "path").text);
    auto* title = new ElidedLabel(Qt::ElideMiddle);  // the names of shots differ at their ends
    title->setText(path);
    title->setProperty("role", "note");
    title->setToolTip("<p>" + path.toHtmlEscaped() + "</p>");
    return title;
}

void addReport(QFormLayout& card, const std::string& prefix, const std::function<const ImportReport*()>& report,
               Document& document) {
    QLabel* text = note();
    text->setObjectName(QString::fromStdString(prefix + ".report"));
    text->setTextFormat(Qt::RichText);
    text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    const auto present = [=, &document, layout = document.layout()] {
        if (layout != document.layout()) return;
        const ImportReport& now = *report();
        QString html = "<b>" + escaped(now.format) + "</b>";
        for (const std::string& fact : now.facts) html += "<br>" + escaped(fact);
        if (!now.assumptions.empty()) html += "<p style='margin-top: 6px'><b>Assumed</b>";
        for (const auto& [words, key] : now.assumptions)
            html += "<br>" + escaped(words) + (key.empty() ? "" : " <i>(" + escaped(key) + ")</i>");
        text->setText(html);
    };
    present();
    // Queued: an edit that removes this file is followed at once by the reload that retires this text.
    QObject::connect(&document, &Document::edited, text, present, Qt::QueuedConnection);
    // A form layout would clip wrapped text.
    auto* column = new QVBoxLayout;
    column->addWidget(text);
    card.addRow(column);
}

}  // namespace larmor
