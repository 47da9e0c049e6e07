#include "panels/fields_panel.h"

#include <fmt/core.h>

#include "panels/entry_row.h"
#include "panels/parameter_row.h"

namespace larmor {

FieldsPanel::FieldsPanel(Document& document) : Panel(document) {
    rebuild();
}

void FieldsPanel::build(QVBoxLayout& column) {
    addParameters(column);
    const auto adder = [this](FieldType type, const QString& tip) {
        const QString name = QString::fromStdString(fieldTypeNames[std::size_t(type)]);
        QToolButton* button = smallButton("field.add." + name, "+ " + name, tip, [this, type] {
            document().edit([&](Scene& scene) { scene.fields.push_back({type}); }, Rebuild::Yes);
        });
        button->setEnabled(document().scene().fields.size() < fieldLimit);
        return button;
    };
    column.addSpacing(4);
    column.addLayout(row({heading("Fields"), adder(FieldType::Uniform, "Add a field that is the same everywhere"),
                          adder(FieldType::Formula, "Add a field that depends on x, y, z and t")},
                         0));
    for (std::size_t i = 0; i < document().scene().fields.size(); ++i) addField(column, i);
    column.addWidget(
        note("The fields add up. Type a number or a formula of x, y, z, t and the parameters, then press Enter."));
}

void FieldsPanel::addParameters(QVBoxLayout& column) {
    column.addWidget(heading("Parameters"));
    QFormLayout* card = addCard(column);
    for (std::size_t i = 0; i < document().scene().parameters.size(); ++i)
        card->addRow(new ParameterRow(document(), i));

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

void FieldsPanel::addField(QVBoxLayout& column, std::size_t index) {
    const std::string key = fmt::format("field.{}", index);
    const QString name = QString::fromStdString(key);
    const FieldType type = document().scene().fields[index].type;
    QFormLayout* card = addCard(column);
    auto* error = new ErrorLabel;
    QComboBox* types = choiceBox(name + ".type", fieldTypeNames, int(type), [](int /*chosen*/) {});
    connect(types, &QComboBox::activated, [this, index, type, types, error](int chosen) {
        error->report(
            document().edit([&](Scene& scene) { scene.fields[index].type = FieldType(chosen); }, Rebuild::Yes));
        types->setCurrentIndex(int(type));
    });
    QToolButton* remove = smallButton(name + ".remove", "×", "Remove this field", [this, index] {
        document().edit([&](Scene& scene) { scene.fields.erase(scene.fields.begin() + std::ptrdiff_t(index)); },
                        Rebuild::Yes);
    });
    card->addRow(row({types, new QWidget, remove}, 1));
    card->addRow(error);

    const bool si = !document().model().normalized;
    for (const auto& [symbol, member, unit] :
         {std::tuple("E", &Field::electric, "V/m"), std::tuple("B", &Field::magnetic, "T")}) {
        const auto access = [index, vector = member](Scene& scene) {
            return std::span<Entry>(scene.fields[index].*vector);
        };
        const QString letter = symbol;
        const QString component = letter + "<sub>%1</sub>";
        // Formulas need the whole width.
        const bool stacked = type == FieldType::Formula;
        auto* boxes = new EntryRow(
            document(), key + "." + symbol, access,
            stacked ? QStringList{component.arg('x'), component.arg('y'), component.arg('z')} : QStringList());
        boxes->setToolTip(QString("The x, y and z components of %1%2")
                              .arg(letter, si ? QString(". A bare number is in %1.").arg(unit) : ""));
        if (stacked) {
            card->addRow(boxes);
        } else {
            boxes->addTo(*card, si ? QString("%1 (%2)").arg(letter, unit) : letter);
        }
    }
}

}  // namespace larmor
