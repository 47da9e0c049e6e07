#pragma once

namespace larmor {

/// What a checked kernel may touch besides its own variables, and the first access that strayed.
struct AccessLedger {
    static constexpr int capacity = 8;
    static constexpr int spacing = 1 << 20;  ///< bytes left after each array, so that an overrun is in no other

    struct Array {
        unsigned long long first, bytes;
    } arrays[capacity];

    enum Fault : unsigned { None, OutOfBounds, Misaligned };
    unsigned fault;
    unsigned line, bytes, flags;
    unsigned long long address;

    // Flags.
    static constexpr unsigned writes = 1, inVariable = 2, shared = 4, local = 8;
};

}  // namespace larmor

#ifdef __CUDACC_RTC__
extern "C" {
__device__ larmor::AccessLedger accessLedger;

/// Ends the thread, unless the access is good.
__device__ __noinline__ void checkAccess(unsigned long long address, unsigned bytes, unsigned line, unsigned flags) {
    using Ledger = larmor::AccessLedger;
    bool inside = flags & Ledger::inVariable;
    for (int k = 0; k < Ledger::capacity && !inside; ++k) {
        const Ledger::Array array = accessLedger.arrays[k];
        inside = array.bytes >= bytes && address - array.first <= array.bytes - bytes;
    }
    if (inside && (address & (bytes - 1)) == 0) return;
    if (atomicCAS(&accessLedger.fault, Ledger::None, inside ? Ledger::Misaligned : Ledger::OutOfBounds) ==
        Ledger::None) {
        accessLedger.line = line, accessLedger.bytes = bytes, accessLedger.flags = flags;
        accessLedger.address = address;
    }
    asm volatile("exit;");
}
}
#endif
