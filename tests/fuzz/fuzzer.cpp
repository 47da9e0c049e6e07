// libFuzzer's entry points. The first argument is the corpus: a folder with the name of a target.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>

#include "support/output_file.h"
#include "targets.h"

namespace {

const larmor::fuzz::Target* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's own declarations
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    const std::filesystem::path first = *argc > 1 ? (*argv)[1] : "";
    // One input of that folder may be given instead, to repeat a fault.
    const std::filesystem::path corpus = is_regular_file(first) ? first.parent_path() : first;
    const auto all = larmor::fuzz::targets();
    const auto found = std::ranges::find(all, corpus.filename().string(), &larmor::fuzz::Target::name);
    if (found == all.end()) {
        for (const larmor::fuzz::Target& target : all) fmt::print("{}\n", target.name);
        std::exit(first.empty() ? 0 : 2);
    }
    chosen = &*found;
    create_directories(corpus);
    int number = 0;
    for (const std::string& seed : chosen->seeds())
        larmor::saveWholeFile(corpus / fmt::format("seed-{}", ++number), seed);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen->accepts({reinterpret_cast<const char*>(data), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
