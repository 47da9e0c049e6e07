#include "panels/key_rows.h"

#include <QPlainTextEdit>

#include "editing/additions.h"
#include "editing/form_defaults.h"
#include "scene/things.h"
#include "support/text.h"

namespace larmor {
namespace {

template <class Value>
Value valueAt(Scene& scene, const std::string& path) {
    return std::get<Value>(keyAt(keysOf(scene), path).value);
}

/// Makes the control of one key. With an `error`, a change may be refused, and may alter what else the panel shows.
struct ControlMaker {
    Document& document;
    const Key& key;
    std::string path;
    QString label;
    ErrorLabel* error;

    QWidget* make() const {
        QWidget* control = std::visit(*this, key.value);
        control->setObjectName(QString::fromStdString(path));
        control->setToolTip(tipFor(document, path));
        return control;
    }

    /// Gives a function that takes a change to the key's value.
    template <class Value>
    auto editor() const {
        return [&own = document, path = path, error = error,
                layout = document.layout()](const std::function<void(Value)>& change) {
            if (layout != own.layout()) return;  // losing the focus on the way out
            const std::optional<InputError> failure =
                own.edit([&](Scene& scene) { change(valueAt<Value>(scene, path)); },
                         error != nullptr ? Rebuild::Yes : Rebuild::No);
            if (error != nullptr) error->report(failure);
        };
    }

    static QWidget* lineBox(const QString& text, const std::function<void(const QString&)>& entered) {
        auto* box = new QLineEdit(text);
        box->setCursorPosition(0);
        QObject::connect(box, &QLineEdit::editingFinished, [=] {
            if (box->isModified()) entered(box->text());
        });
        return box;
    }

    /// Typed between commas.
    static QWidget* listBox(const QStringList& items,
                            const std::function<void(const std::vector<std::string>&)>& entered) {
        return lineBox(items.join(", "), [entered](const QString& text) { entered(splitList(text.toStdString())); });
    }

    QWidget* operator()(const std::string* words) const {
        if (key.name != "guide")
            return lineBox(QString::fromStdString(*words), [edit = editor<std::string*>()](const QString& text) {
                edit([&](std::string* own) { *own = text.toStdString(); });
            });
        auto* box = new QPlainTextEdit(QString::fromStdString(*words));
        box->setFixedHeight(64);
        box->setTabChangesFocus(true);
        QObject::connect(box, &QPlainTextEdit::textChanged, [&own = document, box] {
            own.edit([&](Scene& scene) { scene.guide = box->toPlainText().toStdString(); }, Rebuild::No, "guide");
        });
        return box;
    }

    QWidget* operator()(const bool* flag) const {
        return checkBox({}, label, *flag, [edit = editor<bool*>()](bool on) { edit([&](bool* own) { *own = on; }); });
    }

    QWidget* operator()(const std::optional<bool>* flag) const {
        return choiceBox(
            {}, {"auto", "false", "true"}, *flag ? 1 + int(**flag) : 0,
            [edit = editor<std::optional<bool>*>()](int chosen) {
                edit([&](std::optional<bool>* own) { *own = chosen == 0 ? std::nullopt : std::optional(chosen == 2); });
            });
    }

    QWidget* operator()(const Count* count) const {
        return spinBox({}, int(key.least), int(std::min<Count>(key.limit, INT_MAX)), int(*count),
                       [edit = editor<Count*>()](int value) { edit([&](Count* own) { *own = value; }); });
    }

    QWidget* operator()(const EntryList& list) const {
        QStringList texts;
        for (const Entry& entry : list.open()) texts << QString::fromStdString(entry.text);
        return listBox(texts, [edit = editor<EntryList>()](const std::vector<std::string>& typed) {
            edit([&](const EntryList& own) {
                own.open().clear();
                for (const std::string& text : typed) own.open().push_back({text});
            });
        });
    }

    QWidget* operator()(const Words& words) const {
        const std::vector<std::size_t> now = words.get();
        if (key.selects) {
            const std::string& present = key.choices.at(now.at(0));
            const std::vector<std::string> offered = kindsFor(key.choices, document.model(), present);
            return choiceBox(
                {}, offered, int(std::ranges::find(offered, present) - offered.begin()),
                [&own = document, path = path, error = error, offered, all = key.choices](int row) {
                    const std::size_t chosen = std::ranges::find(all, offered.at(row)) - all.begin();
                    error->report(
                        own.edit([&](Scene& scene) { chooseKind(scene, own.model(), path, chosen); }, Rebuild::Yes));
                });
        }
        const auto boxFor = [&](std::size_t i) {
            return choiceBox({}, key.choices, now.empty() ? 0 : int(now[i]), [i, edit = editor<Words>()](int chosen) {
                edit([&](const Words& own) {
                    std::vector<std::size_t> all = own.get();
                    all.resize(std::max(all.size(), i + 1));
                    all[i] = chosen;
                    own.set(all);
                });
            });
        };
        if (now.size() < 2) return boxFor(0);
        auto* several = new QWidget;
        (new QHBoxLayout(several))->setContentsMargins({});
        for (std::size_t i = 0; i < now.size(); ++i) several->layout()->addWidget(boxFor(i));
        return several;
    }

    /// Numbers and tables have rows of their own.
    template <class Other>
        requires std::is_class_v<Other>
    QWidget* operator()(const Other& /*other*/) const {
        throw Error(path + " has no single control");
    }
};

void addTables(QFormLayout& card, Document& document, const std::string& path, const Key& key) {
    const auto count = Count(std::get<Sections>(key.value).list().size());
    const auto button = [&](const QString& text, bool more, bool enabled) {
        QToolButton* made = smallButton(QString::fromStdString(path) + (more ? ".add" : ".remove"), text,
                                        more ? "One more" : "Remove the last", [=, &document] {
                                            document.edit(
                                                [&](Scene& scene) {
                                                    (more ? valueAt<Sections>(scene, path).duplicate
                                                          : valueAt<Sections>(scene, path).remove)(count - 1);
                                                },
                                                Rebuild::Yes);
                                        });
        made->setEnabled(enabled);
        return made;
    };
    card.addRow(row({heading(labelFor(key.name)), button("+", true, count > 0 && count < key.limit),
                     button("−", false, count > key.least)},
                    0));
    for (Count i = 0; i < count; ++i) addKeyRows(card, document, path + "." + std::to_string(i));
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
    Scene scene = document.scene();
    return ControlMaker{document, keyAt(keysOf(scene), path), path, label, nullptr}.make();
}

void addKeyRow(QFormLayout& card, Document& document, const std::string& path) {
    Scene scene = document.scene();
    const Key key = keyAt(keysOf(scene), path);
    if (std::holds_alternative<Section>(key.value)) return addKeyRows(card, document, path);
    if (std::holds_alternative<Sections>(key.value)) return addTables(card, document, path, key);
    if (const auto* entries = std::get_if<Entries>(&key.value)) {
        EntryRow* boxes = entryRowFor(document, path);
        for (QLineEdit* box : boxes->findChildren<QLineEdit*>()) box->setPlaceholderText(entries->sparse ? "auto" : "");
        // Energies and angles carry their own units.
        const bool bare = !key.unit.empty() && key.unit != "keV" && key.unit != "deg" && !document.model().normalized;
        return boxes->addTo(card, labelFor(key.name) + (bare ? " (" + QString::fromStdString(key.unit) + ")" : ""));
    }
    // The kind of a source's part stands under the part's name.
    const std::vector<std::string> parts = splitAt(path, '.');
    const bool isPart = key.selects && parts.size() == 4;
    auto* error = new ErrorLabel;
    card.addRow(isPart ? heading(labelFor(parts[2])) : keyLabel(labelFor(key.name)),
                ControlMaker{document, key, path, {}, error}.make());
    card.addRow(error);
}

void addKeyRows(QFormLayout& card, Document& document, const std::string& path, const std::set<std::string>& left) {
    Scene scene = document.scene();
    const QWidget* page = card.parentWidget()->parentWidget();
    for (const Key& key : keysAt(scene, path).keys) {
        const QString name = QString::fromStdString(path.empty() ? key.name : path + "." + key.name);
        const bool shown =
            page->findChild<QWidget*>(name) != nullptr || page->findChild<QWidget*>(name + ".row") != nullptr;
        if (key.refusal.empty() && !left.contains(key.name) && !shown) addKeyRow(card, document, name.toStdString());
    }
}

QString labelFor(const std::string& key) {
    const QString text =
        QString::fromStdString(key).replace('_', ' ').replace("center", "centre").replace("color", "colour");
    return text.size() == 1 || key == "dt" || key == "psi" ? text : text.left(1).toUpper() + text.mid(1);
}

}  // namespace larmor
