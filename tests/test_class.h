#pragma once

#include <QCoreApplication>
#include <QTest>

/// Ends a test's file. Its program then runs the class when given the file's name, as in `tests-inputs test_parser`.
#define LARMOR_TEST(Class, Application) \
    static const bool added##Class = larmor::testing::addTest(__FILE__, larmor::testing::runTest<Class, Application>);

namespace larmor::testing {

using TestMain = int (*)(int argc, char** argv);

bool addTest(const char* file, TestMain run);

template <class Class, class Application>
int runTest(int argc, char** argv) {
    if constexpr (requires { Class::initMain(); }) Class::initMain();
    const Application application(argc, argv);
    QCoreApplication::setAttribute(Qt::AA_Use96Dpi);
    Class test;
    return QTest::qExec(&test, argc, argv);
}

}  // namespace larmor::testing
