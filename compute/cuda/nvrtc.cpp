#include "cuda/nvrtc.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nvrtc.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "cuda/shared_library.h"
#include "support/error.h"
#include "support/resources.h"
#include "support/text.h"

namespace larmor {
namespace {

void* openLibrary(const std::string& path) {
    void* library = dlopen(path.c_str(), RTLD_NOW);
    if (library == nullptr) throw Error(path + " was not found");
    return library;
}

/// NVRTC is opened at run time, so that the program starts on a machine without it.
struct Nvrtc {
    void* library;

    decltype(&nvrtcCreateProgram) create = LARMOR_FIND(nvrtcCreateProgram);
    decltype(&nvrtcDestroyProgram) destroy = LARMOR_FIND(nvrtcDestroyProgram);
    decltype(&nvrtcCompileProgram) compile = LARMOR_FIND(nvrtcCompileProgram);
    decltype(&nvrtcGetProgramLogSize) logSize = LARMOR_FIND(nvrtcGetProgramLogSize);
    decltype(&nvrtcGetProgramLog) log = LARMOR_FIND(nvrtcGetProgramLog);
    decltype(&nvrtcGetCUBINSize) cubinSize = LARMOR_FIND(nvrtcGetCUBINSize);
    decltype(&nvrtcGetCUBIN) cubin = LARMOR_FIND(nvrtcGetCUBIN);
    decltype(&nvrtcGetPTXSize) ptxSize = LARMOR_FIND(nvrtcGetPTXSize);
    decltype(&nvrtcGetPTX) ptx = LARMOR_FIND(nvrtcGetPTX);
    decltype(&nvrtcAddNameExpression) addName = LARMOR_FIND(nvrtcAddNameExpression);
    decltype(&nvrtcGetLoweredName) symbolOf = LARMOR_FIND(nvrtcGetLoweredName);
    decltype(&nvrtcGetErrorString) errorText = LARMOR_FIND(nvrtcGetErrorString);
    decltype(&nvrtcGetNumSupportedArchs) architectureCount = LARMOR_FIND(nvrtcGetNumSupportedArchs);
    decltype(&nvrtcGetSupportedArchs) architectures = LARMOR_FIND(nvrtcGetSupportedArchs);
    decltype(&nvrtcVersion) version = LARMOR_FIND(nvrtcVersion);

    void check(nvrtcResult result) const {
        if (result != NVRTC_SUCCESS) throw Error(fmt::format("NVRTC failed: {}", errorText(result)));
    }

    /// One of a program's products: its log, its PTX or its machine code.
    std::vector<char> read(nvrtcProgram program, decltype(logSize) sizeOf, decltype(log) copy) const {
        std::size_t size = 0;
        check(sizeOf(program, &size));
        std::vector<char> bytes(size);
        if (size > 0) check(copy(program, bytes.data()));
        return bytes;
    }
};

std::vector<int> architecturesOf(const Nvrtc& api) {
    int count = 0;
    api.check(api.architectureCount(&count));
    std::vector<int> known(count);
    api.check(api.architectures(known.data()));
    return known;
}

/// A card that is newer than the toolkit gets the PTX of the last one before it, which its driver compiles.
std::string targetFor(const Nvrtc& api, int architecture) {
    std::vector<int> known = architecturesOf(api);
    std::erase_if(known, [&](int each) { return each > architecture; });
    const int nearest = known.empty() ? architecture : std::ranges::max(known);
    return fmt::format("--gpu-architecture={}_{}", nearest == architecture ? "sm" : "compute", nearest);
}

nvrtcProgram createProgram(const Nvrtc& api, const std::string& source) {
    constexpr std::string_view folder = "compute/";
    std::vector<const char*> names;
    std::vector<const char*> headers;
    for (const Resource& resource : resources()) {
        if (!resource.path.starts_with(folder)) continue;
        names.push_back(resource.path.data() + folder.size());
        headers.push_back(resource.text.data());  // NOLINT(bugprone-suspicious-stringview-data-usage): ends in a zero
    }
    nvrtcProgram program = nullptr;
    api.check(api.create(&program, source.c_str(), "kernel.cu", int(names.size()), headers.data(), names.data()));
    return program;
}

CompiledKernel compileWith(const Nvrtc& api, const KernelSource& source, int architecture) {
    const auto destroy = [&](nvrtcProgram program) { api.destroy(&program); };
    const std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, decltype(destroy)> owner(createProgram(api, source.text),
                                                                                        destroy);
    nvrtcProgram program = owner.get();
    api.check(api.addName(program, source.name.c_str()));

    const std::string target = targetFor(api, architecture);
    std::vector options{target.c_str(), "--std=c++20", "-default-device", "-minimal"};
    if (source.fastFloat32) options.insert(options.end(), {"--ftz=true", "--prec-div=false", "--prec-sqrt=false"});
    if (source.checked) options.push_back("-lineinfo");
    if (api.compile(program, int(options.size()), options.data()) != NVRTC_SUCCESS) {
        throw Error(fmt::format("NVRTC could not compile the kernel for sm_{}: {}", architecture,
                                api.read(program, api.logSize, api.log).data()));
    }
    const char* symbol = nullptr;
    api.check(api.symbolOf(program, source.name.c_str(), &symbol));
    return {api.read(program, api.cubinSize, api.cubin), symbol, api.read(program, api.ptxSize, api.ptx).data()};
}

/// NVRTC asks for its builtins by name alone, so off the library path it finds them only if they are loaded already.
void loadBuiltins(const Nvrtc& api) {
    int major = 0, minor = 0;
    Dl_info file{};
    api.check(api.version(&major, &minor));
    if (dladdr(reinterpret_cast<void*>(api.version), &file) == 0) return;
    const std::string name = fmt::format("libnvrtc-builtins.so.{}.{}", major, minor);
    dlopen(std::filesystem::path(file.dli_fname).replace_filename(name).c_str(), RTLD_LAZY);
}

Nvrtc firstThatCompiles(const std::vector<std::string>& paths) {
    std::vector<std::string> reasons;
    for (const std::string& path : paths) {
        try {
            const Nvrtc api{openLibrary(path)};
            loadBuiltins(api);
            // An architecture that it does not know stops it at PTX, which is quickest.
            compileWith(api, {"__global__ void __maxnreg__(40) trial() {}", "trial"}, architecturesOf(api).at(0) + 1);
            return api;
        } catch (const Error& error) {
            reasons.emplace_back(trimmed(error.what(), " \n"));
        }
    }
    throw Error(fmt::format("no NVRTC of 12.4 or later, the CUDA Toolkit's run-time compiler, works here ({})",
                            fmt::join(reasons, "; ")));
}

const Nvrtc& nvrtc() {
    const std::string name = fmt::format("libnvrtc.so.{}", CUDART_VERSION / 1000);
    static const Nvrtc library = firstThatCompiles({name, LARMOR_CUDA_LIBRARY_DIR "/" + name});
    return library;
}

}  // namespace

void requireNvrtc() {
    nvrtc();
}

CompiledKernel compileKernel(const KernelSource& source, int architecture) {
    return compileWith(nvrtc(), source, architecture);
}

}  // namespace larmor
