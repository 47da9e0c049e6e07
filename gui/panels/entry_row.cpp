#include "panels/entry_row.h"

#include <QGridLayout>
#include <QStyle>

namespace larmor {

EntryRow::EntryRow(Document& document, const std::string& key, Access access, const QStringList& labels)
    : document_(document), layout_(document.layout()), key_(key), access_(std::move(access)) {
    setObjectName(QString::fromStdString(key) + ".row");
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setSpacing(4);
    Scene scene = document.scene();
    boxes_.resize(access_(scene).size());
    for (int i = 0; i < std::ssize(boxes_); ++i) {
        QLineEdit* box = boxes_[i] = new QLineEdit;
        box->setObjectName(QString::fromStdString(keyOf(i)));
        box->setMinimumWidth(40);
        connect(box, &QLineEdit::editingFinished, this, [this, box] {
            if (box->isModified() || error_->isVisible()) commit();
        });
        if (labels.empty()) {
            grid->addWidget(box, 0, i);
        } else {
            grid->addWidget(new QLabel(labels[i]), i, 0);
            grid->addWidget(box, i, 1);
        }
    }
    grid->addWidget(error_, grid->rowCount(), 0, 1, -1);
    refresh();
}

std::string EntryRow::keyOf(std::size_t index) const {
    return boxes_.size() == 1 ? key_ : key_ + "." + std::to_string(index);
}

void EntryRow::refresh() {
    if (layout_ != document_.layout() || error_->isVisible()) return;
    Scene scene = document_.scene();
    const std::span<Entry> entries = access_(scene);
    for (std::size_t i = 0; i < boxes_.size(); ++i) {
        if (boxes_[i]->isModified()) continue;
        boxes_[i]->setText(QString::fromStdString(entries[i].text));
        boxes_[i]->setCursorPosition(0);
    }
}

void EntryRow::addTo(QFormLayout& form, const QString& label) {
    moveErrorTo(new ErrorLabel);
    form.addRow(keyLabel(label), this);
    form.addRow(error_);
}

void EntryRow::enter(const std::string& text) {
    boxes_.front()->setText(QString::fromStdString(text));
    commit(key_);
}

void EntryRow::commit(const std::string& gesture) {
    if (layout_ != document_.layout()) return;  // losing the focus on the way out
    const std::optional<InputError> error = document_.edit(
        [&](Scene& scene) {
            const std::span<Entry> entries = access_(scene);
            // A range that is one value stays one value when only its first box changes.
            const bool single = entries.size() == 2 && entries[0] == entries[1] &&
                                boxes_[1]->text().toStdString() == entries[1].text && !entries[0].text.empty();
            for (std::size_t i = 0; i < boxes_.size(); ++i) {
                entries[i] = {boxes_[i]->text().toStdString(), {.column = 1, .key = keyOf(i)}};
            }
            if (single) entries[1].text = entries[0].text;
        },
        Rebuild::No, gesture);
    error_->report(error, key_);
    for (std::size_t i = 0; i < boxes_.size(); ++i) {
        QLineEdit* box = boxes_[i];
        const bool wrong = error && (error->place().key == keyOf(i) || boxes_.size() == 1);
        box->setModified(false);
        if (wrong && error->place().key == keyOf(i)) box->setCursorPosition(error->place().column - 1);
        if (wrong == box->property("wrong").toBool()) continue;
        box->setProperty("wrong", wrong);
        box->style()->polish(box);
    }
    if (!error && boxes_.size() == 2) refresh();
}

}  // namespace larmor
