#include "cuda/checked_kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <sstream>

namespace larmor {
namespace {

struct Variable {
    std::string space, name;
    long long bytes;
};

bool startsWith(const std::string& line, const std::regex& pattern, std::smatch& match) {
    return std::regex_search(line, match, pattern, std::regex_constants::match_continuous);
}

/// Of the type in a list of qualifiers, such as ".global.v4.f32".
int bytesOf(const std::string& qualifiers) {
    static const std::regex type(R"(\.(?:[bsuf]|bf)(\d+)(x2)?\b)"), vector(R"(\.v(\d))");
    std::smatch match;
    const int lanes = std::regex_search(qualifiers, match, vector) ? std::stoi(match.str(1)) : 1;
    return std::regex_search(qualifiers, match, type) ? lanes * std::stoi(match.str(1)) / (match[2].matched ? 4 : 8)
                                                      : 1;
}

/// The PTX that calls `checkAccess` for one instruction, with its address made generic.
std::string testOf(const std::smatch& access, const std::vector<Variable>& variables, int line) {
    static const std::regex spaces(R"(\.(global|shared|local|const)\b)"), narrowRegister(R"(%r\d+)");
    const std::string qualifiers = access.str(2), base = access.str(3);
    std::smatch named;
    const std::string space = std::regex_search(qualifiers, named, spaces) ? named.str(1) : "";
    const unsigned flags = (access.str(1).starts_with("ld") ? 0 : AccessLedger::writes) |
                           (space == "shared" ? AccessLedger::shared : 0) |
                           (space == "local" ? AccessLedger::local : 0);
    std::string test = fmt::format(
        "{{ .reg .b64 %at, %past; .reg .b32 %flags; .reg .pred %in; {} %at, {}; add.s64 %at, %at, {}; mov.b32 %flags, "
        "{};\n",
        std::regex_match(base, narrowRegister) ? "cvt.s64.s32" : "mov.u64", base,
        access[4].matched ? access.str(4) : "0", flags);
    if (!space.empty()) test += fmt::format("cvta.{}.u64 %at, %at;\n", space);
    const int bytes = bytesOf(qualifiers);
    for (const Variable& variable : variables) {
        if (variable.bytes < bytes || !(space.empty() || space == variable.space)) continue;
        test += fmt::format(
            "cvta.{}.u64 %past, {}; sub.u64 %past, %at, %past; setp.le.u64 %in, %past, {}; @%in mov.b32 %flags, {};\n",
            variable.space, variable.name, variable.bytes - bytes, flags | AccessLedger::inVariable);
    }
    return test +
           fmt::format(
               ".param .b64 at; .param .b32 bytes, line, flags; st.param.b64 [at], %at; st.param.b32 [bytes], {};"
               " st.param.b32 [line], {}; st.param.b32 [flags], %flags; call checkAccess, (at, bytes, line, flags); "
               "}}\n",
               bytes, line);
}

/// The module's declarations and functions, without their line tables, and with tests in the kernel's body.
std::string withTests(const CompiledKernel& kernel) {
    static const std::regex place(R"(\s*\.loc\s+(\d+) (\d+))"),
        declaration(
            R"(\s*(?:\.visible |\.weak )?\.(global|shared|local|const)\b[^=]{0,60}(\.\w+)\s+([\w$]+)(?:\[(\d+)\])?\s*[=;])"),
        access(R"(\s*(ldu?|st|atom|red)(?!\.param)(\.[\w.:]+)\s[^\[]{0,200}\[([%\w$]+)(?:\+(-?\d+))?\])"),
        unlisted(R"(\b(malloc|alloca|cvta\.param)\b)");
    const bool knowsAllMemory = !std::regex_search(kernel.ptx, unlisted);
    std::istringstream lines(kernel.ptx.substr(kernel.ptx.find('\n', kernel.ptx.find(".address_size"))));
    std::vector<Variable> variables;
    std::string result, file;
    bool inKernel = false;
    int sourceLine = 0, depth = 0;
    std::smatch match;
    for (std::string line; std::getline(lines, line) && !line.starts_with("\t.file");) {
        depth += int(std::ranges::count(line, '{') - std::ranges::count(line, '}'));
        if (depth == 0 && line == "}") inKernel = false;
        if (line.find(".entry " + kernel.symbol + "(") != std::string::npos) inKernel = true;
        if (startsWith(line, place, match)) {
            if (inKernel && file.empty()) file = match.str(1);
            if (match.str(1) == file && match.str(2) != "0") sourceLine = std::stoi(match.str(2));
            continue;
        }
        if ((inKernel || depth == 0) && startsWith(line, declaration, match)) {
            const long long count = match[4].matched ? std::stoll(match.str(4)) : 1;
            variables.push_back({match.str(1), match.str(3), count * bytesOf(match.str(2))});
        }
        if (inKernel && knowsAllMemory && startsWith(line, access, match))
            result += testOf(match, variables, sourceLine);
        result += line + '\n';
    }
    return result;
}

}  // namespace

CompiledKernel compileChecked(const KernelSource& source, int architecture) {
    const CompiledKernel plain = compileKernel(source, architecture);
    // The PTX rides in an asm statement between two empty functions, so that NVRTC assembles it.
    // A driver that is older than NVRTC could not.
    const std::string carrier = fmt::format(
        "#include \"cuda/access_check.cuh\"\n"
        "__global__ void carrier(unsigned long long at, unsigned bytes, unsigned line, unsigned flags) {{\n"
        "checkAccess(at, bytes, line, flags);\n"
        "asm volatile(R\"ptx(ret; }}\n{}\n.func carrierEnd() {{)ptx\");\n}}\n",
        withTests(plain));
    CompiledKernel checked = compileKernel({carrier, "carrier"}, architecture);
    checked.symbol = plain.symbol;
    return checked;
}

std::string faultIn(const AccessLedger& ledger) {
    if (ledger.fault == AccessLedger::None) return "";
    const std::string deed =
        fmt::format("line {} {}", ledger.line, (ledger.flags & AccessLedger::writes) != 0 ? "writes" : "reads");
    if (ledger.fault == AccessLedger::Misaligned)
        return fmt::format("{0} {1} bytes at an address that is not a multiple of {1}", deed, ledger.bytes);
    if ((ledger.flags & AccessLedger::shared) != 0) return deed + " out of the bounds of its shared memory";
    if ((ledger.flags & AccessLedger::local) != 0) return deed + " out of the bounds of a local array";
    constexpr long long near = AccessLedger::spacing / 2;
    for (const auto& [first, bytes] : ledger.arrays) {
        const auto offset = static_cast<long long>(ledger.address - first), size = static_cast<long long>(bytes);
        if (size == 0 || offset < -near || offset >= size + near) continue;
        return fmt::format("{} out of bounds, at element {} of {}", deed,
                           (offset < 0 ? offset : std::max(offset, size)) / 4, size / 4);
    }
    return deed + " out of bounds, far from any array";
}

}  // namespace larmor
