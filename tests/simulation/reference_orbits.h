#pragma once

#include <QJsonArray>
#include <QJsonDocument>

#include "testing.h"

// The orbits of data/orbits.json, which were computed independently of Larmor.
namespace larmor::testing {

inline Vec3d vectorOf(const QJsonValue& list) {
    return {list[0].toDouble(), list[1].toDouble(), list[2].toDouble()};
}

inline Entry entryOf(double value) {
    return {fmt::format("{}", value)};
}

/// Adds the column "orbit", and a row for each case.
inline void addReferenceOrbits() {
    QTest::addColumn<QJsonObject>("orbit");
    QFile file("tests/data/orbits.json");
    QVERIFY(file.open(QIODevice::ReadOnly));
    for (const QJsonValue orbit : QJsonDocument::fromJson(file.readAll())["cases"].toArray()) {
        QTest::newRow(qPrintable(orbit["name"].toString())) << orbit.toObject();
    }
}

/// All of a case but its fields.
inline Scene sceneWithoutFields(const QJsonObject& orbit, int refinement = 1) {
    Scene scene;
    scene.units = orbit["units"] == "si" ? Units::Si : Units::Normalized;
    scene.run.relativistic = orbit["relativistic"].toBool();
    scene.run.pusher = Pusher::Boris;
    scene.run.dt = entryOf(orbit["dt"].toDouble() / refinement);
    scene.run.steps = entryOf(orbit["steps"].toDouble() * refinement);
    Source& source = scene.sources.emplace_back();
    source.charge = entryOf(orbit["charge"].toDouble());
    source.mass = entryOf(orbit["mass"].toDouble());
    for (int i = 0; i < 3; ++i) {
        source.position.values["at"][i] = entryOf(orbit["x0"][i].toDouble());
        source.velocity.values["value"][i] = entryOf(orbit["v0"][i].toDouble());
    }
    return scene;
}

}  // namespace larmor::testing
