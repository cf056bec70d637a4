#[unsafe(naked)]
@signature@
    core::arch::naked_asm!(
        ".p2align 6",
        ".cfi_startproc",
        "3:",
@listing@
        // These fail if an assembler option shortened the code, or lengthened it.
        ".org . + (. - 3b) - @length@",
        ".org 3b + @length@",
        ".cfi_endproc",
        options(att_syntax, raw),
    )
}
