//! The library's version, as one number.

const fn part(digits: &str) -> u32 {
    match u32::from_str_radix(digits, 10) {
        Ok(part @ ..1000) => part,
        _ => panic!("each part of the version must be below 1,000"),
    }
}

#[unsafe(no_mangle)]
extern "C" fn limbsmith_version() -> u32 {
    const {
        1_000_000 * part(env!("CARGO_PKG_VERSION_MAJOR"))
            + 1_000 * part(env!("CARGO_PKG_VERSION_MINOR"))
            + part(env!("CARGO_PKG_VERSION_PATCH"))
    }
}
