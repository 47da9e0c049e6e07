#include "panels/key_rows.h"

#include "scene/keys.h"
#include "support/text.h"

namespace larmor {
namespace {

template <class Value>
Value valueAt(Scene& scene, const std::string& path) {
    return std::get<Value>(keyAt(keysOf(scene), path).value);
}

/// Typed between commas.
QLineEdit* listBox(const std::vector<Entry>& list, const std::function<void(const std::vector<Entry>&)>& entered) {
    QStringList texts;
    for (const Entry& entry : list) texts << QString::fromStdString(entry.text);
    auto* box = new QLineEdit(texts.join(", "));
    box->setPlaceholderText("auto");
    QObject::connect(box, &QLineEdit::returnPressed, [=] {
        std::vector<Entry> typed;
        for (const QString& text : box->text().split(',', Qt::SkipEmptyParts))
            typed.push_back({text.trimmed().toStdString()});
        entered(typed);
    });
    return box;
}

/// With an `error`, a change may be refused, and may alter what else the panel shows.
QWidget* makeControl(Document& document, const std::string& path, const QString& label, ErrorLabel* error) {
    Scene scene = document.scene();
    const Key key = keyAt(keysOf(scene), path);
    const QString name = QString::fromStdString(path);
    const auto edit = [&document, error](const std::function<void(Scene&)>& change) {
        const std::optional<InputError> failure = document.edit(change, error != nullptr ? Rebuild::Yes : Rebuild::No);
        if (error != nullptr) error->report(failure);
    };
    QWidget* control = nullptr;
    if (const auto* words = std::get_if<Words>(&key.value)) {
        control = choiceBox(name, key.choices, words->get().empty() ? 0 : int(words->get().front()), [=](int chosen) {
            edit([&](Scene& next) { valueAt<Words>(next, path).set({std::size_t(chosen)}); });
        });
    } else if (Count* const* count = std::get_if<Count*>(&key.value)) {
        control = spinBox(name, int(key.least), int(std::min<Count>(key.limit, INT_MAX)), int(**count),
                          [=](int value) { edit([&](Scene& next) { *valueAt<Count*>(next, path) = value; }); });
    } else if (bool* const* flag = std::get_if<bool*>(&key.value)) {
        control = checkBox(name, label, **flag,
                           [=](bool on) { edit([&](Scene& next) { *valueAt<bool*>(next, path) = on; }); });
    } else {
        control = listBox(std::get<EntryList>(key.value).open(), [=](const std::vector<Entry>& typed) {
            edit([&](Scene& next) { valueAt<EntryList>(next, path).open() = typed; });
        });
        control->setObjectName(name);
    }
    control->setToolTip(tipFor(document, path));
    return control;
}

}  // namespace

QString tipFor(Document& document, const std::string& path) {
    Scene scene = document.scene();
    const Key key = keyAt(keysOf(scene), path);
    const std::string advice = key.unit.empty() || document.model().normalized ? ""
                               : key.unit == "keV" || key.unit == "deg"        ? ". Give a unit, as in 30 " + key.unit
                                                                               : ". A bare number is in " + key.unit;
    return "<p>" + escaped(key.help + advice) + ".</p>";
}

EntryRow::Access accessTo(const std::string& path) {
    return [path](Scene& scene) { return valueAt<Entries>(scene, path).open(); };
}

EntryRow* entryRowFor(Document& document, const std::string& path, const QStringList& labels) {
    auto* boxes = new EntryRow(document, path, accessTo(path), labels);
    boxes->setToolTip(tipFor(document, path));
    return boxes;
}

QWidget* controlFor(Document& document, const std::string& path, const QString& label) {
    return makeControl(document, path, label, nullptr);
}

void addKeyRow(QFormLayout& card, Document& document, const std::string& path) {
    Scene scene = document.scene();
    const Key key = keyAt(keysOf(scene), path);
    QWidget* control = nullptr;
    if (const auto* entries = std::get_if<Entries>(&key.value)) {
        EntryRow* boxes = entryRowFor(document, path);
        for (QLineEdit* box : boxes->findChildren<QLineEdit*>()) box->setPlaceholderText(entries->sparse ? "auto" : "");
        boxes->addTo(card, labelFor(key.name));
        control = boxes;
    } else {
        auto* error = new ErrorLabel;
        card.addRow(labelFor(key.name), control = makeControl(document, path, {}, error));
        card.addRow(error);
    }
    card.labelForField(control)->setProperty("role", "note");
}

void addFormRows(QFormLayout& card, Document& document, const std::string& path, const FormKind& kind) {
    for (const FormKey& key : kind.keys) addKeyRow(card, document, path + "." + key.name);
}

QString labelFor(const std::string& key) {
    const QString text = QString::fromStdString(key).replace('_', ' ').replace("center", "centre");
    return text.size() == 1 ? text : text.left(1).toUpper() + text.mid(1);
}

}  // namespace larmor
