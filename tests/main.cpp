// The main of every test program. Run one from the project's top folder, where it finds its data.
#include <cstdio>
#include <filesystem>
#include <map>
#include <string>

#include "test_class.h"

namespace {

auto& tests() {
    static std::map<std::string, larmor::testing::TestMain> byName;
    return byName;
}

}  // namespace

bool larmor::testing::addTest(const char* file, TestMain run) {
    return tests().emplace(std::filesystem::path(file).stem(), run).second;
}

int main(int argc, char** argv) {
    if (argc > 1 && tests().contains(argv[1])) {
        const larmor::testing::TestMain run = tests().at(argv[1]);
        argv[1] = argv[0];
        return run(argc - 1, argv + 1);
    }
    std::fputs("Name one of these tests, and then any of QtTest's arguments:\n", stderr);
    for (const auto& [name, run] : tests()) std::puts(name.c_str());
    return 2;
}
