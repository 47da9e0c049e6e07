#include "panels/file_rows.h"

#include <QFileDialog>

#include "panels/form_rows.h"

namespace larmor {
namespace {

/// Shortens its text in the middle, since the names of shots differ at their ends.
class NameLabel : public QLabel {
public:
    explicit NameLabel(const QString& name) : QLabel(name), name_(name) { setProperty("role", "heading"); }

protected:
    void resizeEvent(QResizeEvent* /*event*/) override {
        setText(fontMetrics().elidedText(name_, Qt::ElideMiddle, width()));
    }

private:
    QString name_;
};

/// A list of any length, typed between commas.
QWidget* listBox(Document& document, const QString& name, const FileKey& key, const FileAccess& access,
                 ErrorLabel* error) {
    Scene scene = document.scene();
    QStringList texts;
    for (const Entry& entry : entriesIn(access(scene), key.name)) texts << QString::fromStdString(entry.text);
    auto* box = new QLineEdit(texts.join(", "));
    box->setObjectName(name);
    box->setPlaceholderText("as in the file");
    QObject::connect(box, &QLineEdit::returnPressed, [=, &document, &key] {
        std::vector<Entry> entries;
        for (const QString& text : box->text().split(',', Qt::SkipEmptyParts))
            entries.push_back({text.trimmed().toStdString()});
        error->report(document.edit([&](Scene& next) { access(next)[key.name] = entries; }, Rebuild::Yes));
    });
    return box;
}

}  // namespace

FileKeys askForFile(QWidget* parent, const QString& title) {
    const QString path = QFileDialog::getOpenFileName(parent, title);
    return path.isEmpty() ? FileKeys() : FileKeys{{"path", {{path.toStdString()}}}};
}

QLabel* fileHeading(const FileKeys& keys) {
    const QString path = QString::fromStdString(entryIn(keys, "path").text);
    auto* title = new NameLabel(QFileInfo(path).fileName());
    title->setTextFormat(Qt::PlainText);
    title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    title->setToolTip("<p>" + path.toHtmlEscaped() + "</p>");
    return title;
}

void addFileRow(QFormLayout& card, Document& document, const std::string& prefix, const FileKey& key,
                const FileAccess& access) {
    const std::string name = prefix + "." + key.name;
    const QString label = key.name.size() == 1 ? QString::fromStdString(key.name) : labelFor(key.name);
    QWidget* control = nullptr;
    if (key.size > 0 && key.choices.empty()) {
        auto* boxes = new EntryRow(document, name, [access, &key](Scene& scene) {
            return std::span(access(scene).try_emplace(key.name, key.size).first->second);
        });
        for (QLineEdit* box : boxes->findChildren<QLineEdit*>()) box->setPlaceholderText("auto");
        boxes->addTo(card, label);
        control = boxes;
    } else {
        auto* error = new ErrorLabel;
        Scene scene = document.scene();
        const auto chosen = std::ranges::find(key.choices, entryIn(access(scene), key.name).text);
        const auto choose = [=, &document, &key](int index) {
            error->report(
                document.edit([&](Scene& next) { access(next)[key.name] = {{key.choices[index]}}; }, Rebuild::Yes));
        };
        control = key.size == 0
                      ? listBox(document, QString::fromStdString(name), key, access, error)
                      : choiceBox(QString::fromStdString(name), key.choices,
                                  chosen == key.choices.end() ? 0 : int(chosen - key.choices.begin()), choose);
        card.addRow(label, control);
        card.addRow(error);
    }
    control->setToolTip(QString::fromStdString(key.hint));
    card.labelForField(control)->setProperty("role", "note");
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
