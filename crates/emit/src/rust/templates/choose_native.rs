
/// Makes `native` the assembly where `$applies` holds, and the portable code elsewhere.
macro_rules! choose_native {
    ($applies:meta) => {
        #[cfg($applies)]
        #[allow(unsafe_code)]
        mod x86_64;
        #[cfg(not($applies))]
        use portable as native;
        #[cfg($applies)]
        use x86_64 as native;
    };
}

choose_native!(all(
    feature = "asm",
    target_arch = "x86_64",
    target_pointer_width = "64",
    any(
        target_os = "linux",
        target_os = "android",
        target_os = "freebsd",
        target_os = "netbsd",
        target_os = "dragonfly",
        target_os = "illumos",
    ),
    not(miri),
));
