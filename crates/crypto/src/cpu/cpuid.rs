//! Reads `cpuid` and `xgetbv`.

use core::arch::x86_64::{__cpuid_count, _xgetbv};

use super::{Design, Feature};

/// In `ecx` of leaf 1: the operating system has enabled `xgetbv`.
const OSXSAVE: u32 = 27;
/// In XCR0: the operating system saves the xmm registers and their upper halves.
const SAVES_YMM: u64 = 0b110;
/// In XCR0: it also saves the mask registers, and all 32 vector registers at 512 bits.
const SAVES_ZMM: u64 = 0b1110_0110;

/// The registers that name features. One that cannot be read is zero.
#[derive(Clone, Copy)]
pub(super) struct Report {
    is_amd: bool,
    leaf1_eax: u32,
    leaf1_ecx: u32,
    leaf7_ebx: u32,
    leaf7_ecx: u32,
    xcr0: u64,
}

fn bit(register: u32, place: u32) -> bool {
    register >> place & 1 == 1
}

/// Changes nothing. Valgrind runs ADX but hides it, so `tests/c/crypto_adx.h` replaces this function, by its name.
#[inline(never)]
extern "C" fn extensions(leaf7_ebx: u32) -> u32 {
    core::hint::black_box(leaf7_ebx)
}

impl Report {
    pub(super) fn read() -> Self {
        #[allow(unused_unsafe, reason = "newer compilers call it safe")]
        // SAFETY: every x86-64 processor has `cpuid`.
        let leaf = |number| unsafe { __cpuid_count(number, 0) };
        let (leaf0, leaf1) = (leaf(0), leaf(1));
        // A leaf above the highest gives the contents of another.
        let leaf7 = (leaf0.eax >= 7).then(|| leaf(7));
        Self {
            is_amd: [leaf0.ebx, leaf0.edx, leaf0.ecx].map(u32::to_le_bytes).as_flattened() == b"AuthenticAMD",
 leaf1_eax: leaf1.eax,
 leaf1_ecx: leaf1.ecx,
            leaf7_ebx: leaf7.map_or(0, |leaf| extensions(leaf.ebx)),
            leaf7_ecx: leaf7.map_or(0, |leaf| leaf.ecx),
            // SAFETY: OSXSAVE says that the instruction is there and enabled.
            xcr0: if bit(leaf1.ecx, OSXSAVE) { unsafe { _xgetbv(0) } } else { 0 },
        }
    }

    pub(super) fn design(self) -> Design {
        let family = ((self.leaf1_eax >> 8) & 0xf) + ((self.leaf1_eax >> 20) & 0xff);
        match family {
            _ if !self.is_amd => Design::Other,
            0x1a.. => Design::Zen5,
            // Zen 3 has this family too.
            0x19 if self.has(Feature::Avx512F) => Design::Zen4,
            0x17.. => Design::Zen1To3,
            _ => Design::Other,
        }
    }

    pub(super) fn has(self, feature: Feature) -> bool {
        let avx = bit(self.leaf1_ecx, 28) && self.xcr0 & SAVES_YMM == SAVES_YMM;
        let avx512 = avx && bit(self.leaf7_ebx, 16) && self.xcr0 & SAVES_ZMM == SAVES_ZMM;
        match feature {
            Feature::Pclmul => bit(self.leaf1_ecx, 1),
            Feature::Ssse3 => bit(self.leaf1_ecx, 9),
            Feature::Sse41 => bit(self.leaf1_ecx, 19),
            Feature::Movbe => bit(self.leaf1_ecx, 22),
            Feature::Aes => bit(self.leaf1_ecx, 25),
            Feature::Bmi1 => bit(self.leaf7_ebx, 3),
            Feature::Bmi2 => bit(self.leaf7_ebx, 8),
            Feature::Adx => bit(self.leaf7_ebx, 19),
            Feature::Sha => bit(self.leaf7_ebx, 29),
            Feature::Avx => avx,
            Feature::Avx2 => avx && bit(self.leaf7_ebx, 5),
            Feature::Vaes => avx && bit(self.leaf7_ecx, 9),
            Feature::Vpclmul => avx && bit(self.leaf7_ecx, 10),
            Feature::Avx512F => avx512,
            Feature::Avx512Dq => avx512 && bit(self.leaf7_ebx, 17),
            Feature::Avx512Ifma => avx512 && bit(self.leaf7_ebx, 21),
            Feature::Avx512Bw => avx512 && bit(self.leaf7_ebx, 30),
            Feature::Avx512Vl => avx512 && bit(self.leaf7_ebx, 31),
            Feature::Neon => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::arch::is_x86_feature_detected as std_has;

    use super::Feature::*;
    use super::{Design, Feature, Report};

    const EVERYTHING: Report = Report { is_amd: true, leaf1_eax: 0, leaf1_ecx: !0, leaf7_ebx: !0, leaf7_ecx: !0, xcr0: !0 };

    #[test]
    fn designs_are_told_apart() {
        for (is_amd, leaf1_eax, leaf7_ebx, expected) in [
            (true, 0x0060_0f20, 0, Design::Other),
            (true, 0x0083_0f10, 0, Design::Zen1To3),
            (true, 0x00a0_0f11, 0, Design::Zen1To3),
            (true, 0x00a1_0f11, !0, Design::Zen4),
            (true, 0x00b0_0f21, !0, Design::Zen5),
            (false, 0x00b0_0f21, !0, Design::Other),
        ] {
            assert_eq!(Report { is_amd, leaf1_eax, leaf7_ebx, ..EVERYTHING }.design(), expected);
        }
    }

    #[test]
    fn detection_agrees_with_the_standard_library() {
        let report = Report::read();
        for (feature, expected) in [
            (Ssse3, std_has!("ssse3")),
            (Sse41, std_has!("sse4.1")),
            (Avx, std_has!("avx")),
            (Avx2, std_has!("avx2")),
            (Bmi1, std_has!("bmi1")),
            (Bmi2, std_has!("bmi2")),
            (Adx, std_has!("adx")),
            (Movbe, std_has!("movbe")),
            (Aes, std_has!("aes")),
            (Pclmul, std_has!("pclmulqdq")),
            (Sha, std_has!("sha")),
            (Vaes, std_has!("vaes")),
            (Vpclmul, std_has!("vpclmulqdq")),
            (Avx512F, std_has!("avx512f")),
            (Avx512Vl, std_has!("avx512vl")),
            (Avx512Bw, std_has!("avx512bw")),
            (Avx512Dq, std_has!("avx512dq")),
            (Avx512Ifma, std_has!("avx512ifma")),
        ] {
            assert_eq!(report.has(feature), expected, "{feature:?}");
        }
    }

    #[test]
    fn wide_registers_need_the_operating_system() {
        const YMM: [Feature; 4] = [Avx, Avx2, Vaes, Vpclmul];
        const ZMM: [Feature; 5] = [Avx512F, Avx512Vl, Avx512Bw, Avx512Dq, Avx512Ifma];
        for (xcr0, ymm, zmm) in [
            (0x00, false, false),
            (0x03, false, false),
            (0xe3, false, false),
            (0x07, true, false),
            (0x67, true, false),
            (0xa7, true, false),
            (0xc7, true, false),
            (0xe7, true, true),
        ] {
            let report = Report { xcr0, ..EVERYTHING };
            assert_eq!(YMM.map(|feature| report.has(feature)), [ymm; 4], "{xcr0:#x}");
            assert_eq!(ZMM.map(|feature| report.has(feature)), [zmm; 5], "{xcr0:#x}");
            assert!([Sse41, Aes, Sha, Bmi2].iter().all(|&feature| report.has(feature)));
        }
    }
}
