#pragma once

#include <fmt/format.h>

#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>
#include <functional>
#include <string>

#include "scene/reader.h"
#include "simulation/simulation.h"
#include "test_class.h"

/// Fails unless the distance between two numbers, or two vectors, is within the tolerance.
#define LARMOR_NEAR(actual, expected, tolerance)                                           \
    do {                                                                                   \
        const std::string nearMiss = larmor::testing::missOf(actual, expected, tolerance); \
        QVERIFY2(nearMiss.empty(), (#actual " " + nearMiss).c_str());                      \
    } while (false)

#define LARMOR_CONTAINS(text, part)                                                                      \
    do {                                                                                                 \
        const QString larmorSearched = larmor::testing::asQString(text);                                 \
        QVERIFY2(larmorSearched.contains(larmor::testing::asQString(part)), qPrintable(larmorSearched)); \
    } while (false)

namespace larmor::testing {

std::string missOf(double actual, double expected, double tolerance);
std::string missOf(const Vec3d& actual, const Vec3d& expected, double tolerance);

/// The larger of two misses. Unlike std::max, it keeps a NaN.
double worseOf(double a, double b);

/// A file in the folder that LARMOR_SAMPLES names, which holds files of other programs. Empty if it is not there.
std::string samplePath(const QString& name);

QString asQString(const QString& text);
QString asQString(const std::string& text);
QString asQString(const char* text);

/// The back end that LARMOR_TEST_BACKEND names; the CPU if it is unset.
LaunchSettings launchUnderTest();
bool onCuda();

/// Call from initTestCase.
void skipUnlessBackendRuns();

/// One particle with q = m = 1 in normalized units, at the origin with v = (1, 0, 0), in B = (0, 0, 1); then
/// `overrides`.
Scene unitScene(const std::vector<std::string>& overrides = {});

/// The same in SI units: a proton at 1e6 m/s in 1 T, not relativistic.
Scene protonScene(const std::vector<std::string>& overrides = {});

Simulation start(const Scene& scene);
std::vector<ParticleRecord> recordsOf(Simulation& simulation);

/// Runs the scene to its end, and returns its first particle.
Particle<double> endOf(const Scene& scene);

/// Runs the scene to its end.
std::vector<ParticleRecord> recordsAtEnd(const Scene& scene);

/// Goes on to that time.
std::vector<ParticleRecord> recordsAt(Simulation& simulation, double time);

/// A card takes the counts that the tolerances of a random process are meant for. The CPU takes fewer particles, and
/// the tolerances grow by `noise`.
Count countOf(Count full);
double noise();

/// The mean of a quantity over particles.
double meanOf(const std::vector<ParticleRecord>& records, const std::function<double(const ParticleRecord&)>& quantity);

/// Each warning on a line.
std::string warningsOf(const Scene& scene);

/// The message of the InputError that `action` throws; empty if it throws none.
std::string inputErrorOf(const std::function<void()>& action);

struct Outcome {
    int status;
    QString output;
    QString errors;

    QJsonObject json() const;
};

/// Runs the project's programs, which stand beside the test's own, in a folder of their own.
class Shell {
public:
    void start(QProcess& process, const QString& program, const QStringList& arguments) const;
    static Outcome finish(QProcess& process);
    Outcome run(const QString& program, const QStringList& arguments) const;

    QString pathOf(const QString& name) const { return folder_.filePath(name); }
    void write(const QString& name, const std::string& text) const;
    QString read(const QString& name) const;

    /// Of a CSV file with no comma inside a cell.
    QList<QStringList> rowsOf(const QString& name) const;

    /// Returns false if the system cannot make the German locale.
    bool useDecimalComma();

    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();

private:
    QTemporaryDir folder_;
};

}  // namespace larmor::testing
