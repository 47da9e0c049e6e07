#include "panels/fields_panel.h"

#include <QMenu>

#include "panels/file_rows.h"
#include "panels/slider_row.h"
#include "scene/field_library.h"

namespace larmor {

FieldsPanel::FieldsPanel(Document& document) : Panel(document) {
    rebuild();
}

void FieldsPanel::build(QVBoxLayout& column) {
    if (std::exchange(fieldCount_, document().scene().fields.size()) != document().scene().fields.size())
        unfolded_.clear();
    addParameters(column);
    const auto adder = [this](FieldType type, const QString& tip) {
        const QString name = QString::fromStdString(fieldTypeNames[std::size_t(type)]);
        QToolButton* button = smallButton("field.add." + name, "+ " + name, tip, [this, type] {
            document().edit([&](Scene& scene) { scene.fields.push_back({type}); }, Rebuild::Yes);
            scrollToEnd();
        });
        button->setEnabled(document().scene().fields.size() < fieldLimit);
        return button;
    };
    auto* error = new ErrorLabel;
    QToolButton* file =
        smallButton("field.add.file", "+ file", "Add an equilibrium, coils, a table or an openPMD mesh", [this, error] {
            const Field added{.type = FieldType::File, .file = askForFile(window(), "Add the field in")};
            if (added.file.empty()) return;
            const auto failure = document().edit([&](Scene& scene) { scene.fields.push_back(added); }, Rebuild::Yes);
            failure ? error->report(failure) : scrollToEnd();
        });
    file->setEnabled(document().scene().fields.size() < fieldLimit);
    column.addSpacing(4);
    QHBoxLayout* adders =
        row({heading("Fields"), modelAdder(), adder(FieldType::Uniform, "Add a field that is the same everywhere"),
             adder(FieldType::Formula, "Add a field that depends on x, y, z and t"), file},
            0);
    adders->setSpacing(0);
    column.addLayout(adders);
    column.addWidget(error);
    for (std::size_t i = 0; i < document().scene().fields.size(); ++i) {
        addFieldCard(column, document(), i, unfolded_, [this](const std::string& key) {
            unfolded_.insert(key);
            rebuild();
        });
    }
    column.addWidget(
        note("The fields add up. Type a number or a formula of x, y, z, t and the parameters, then press Enter."));
}

void FieldsPanel::addParameters(QVBoxLayout& column) {
    column.addWidget(heading("Parameters"));
    QFormLayout* card = addCard(column);
    for (std::size_t i = 0; i < document().scene().parameters.size(); ++i) card->addRow(parameterRow(i));
    alignNames(*card);

    auto* definition = new QLineEdit;
    definition->setObjectName("parameters.new");
    definition->setPlaceholderText(document().model().normalized ? "Add one, as in L = 2" : "Add one, as in L = 2 km");
    definition->setEnabled(document().scene().parameters.size() < parameterLimit);
    auto* error = new ErrorLabel;
    connect(definition, &QLineEdit::returnPressed, [this, definition, error] {
        const QString text = definition->text();
        const QString value = text.contains('=') ? text.section('=', 1).trimmed() : "1";
        const Parameter added{{text.section('=', 0, 0).trimmed().toStdString()}, {value.toStdString()}};
        error->report(document().edit([&](Scene& scene) { scene.parameters.push_back(added); }, Rebuild::Yes));
    });
    card->addRow(definition);
    card->addRow(error);
}

QWidget* FieldsPanel::parameterRow(std::size_t index) {
    const Parameter& parameter = document().scene().parameters[index];
    const std::string key = "parameters." + parameter.name.text;
    QToolButton* remove = smallButton(QString::fromStdString(key) + ".remove", "×", "Remove this parameter", [] {});
    auto* slider = new SliderRow(
        document(), key, QString::fromStdString(parameter.name.text),
        [index](Scene& scene) { return std::span(&scene.parameters[index].value, 1); }, parameter.min, parameter.max,
        remove);
    connect(remove, &QToolButton::clicked, this, [this, index, slider] {
        const auto failure = document().edit(
            [&](Scene& scene) { scene.parameters.erase(scene.parameters.begin() + std::ptrdiff_t(index)); },
            Rebuild::Yes);
        if (!failure) return;
        const std::string& user = failure->place().key;
        slider->error().report(InputError((user.empty() ? "a formula" : user) + " still uses this parameter"));
    });
    if (!parameter.description.empty()) slider->setToolTip("<p>" + escaped(parameter.description) + "</p>");
    return slider;
}

QWidget* FieldsPanel::modelAdder() {
    QToolButton* button = smallButton("field.add.model", "+ model", "Add a field from the library", [] {});
    auto* menu = new QMenu(button);
    menu->setToolTipsVisible(true);
    for (const FieldModel& model : fieldLibrary()) {
        QAction* action = menu->addAction(QString::fromStdString(model.title), this, [this, &model] {
            document().edit(
                [&](Scene& scene) { scene.fields.push_back({.type = FieldType::Model, .model = model.name}); },
                Rebuild::Yes);
            scrollToEnd();
        });
        action->setObjectName(QString::fromStdString("field.add." + model.name));
        action->setToolTip("<p>" + QString::fromStdString(model.description) + "</p>");
    }
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setEnabled(document().scene().fields.size() < fieldLimit);
    return button;
}

}  // namespace larmor
