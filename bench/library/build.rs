//! Links the system's OpenSSL and libsodium.

fn main() {
    // The static libcrypto keeps the internal symbols that the shared one hides.
    println!("cargo::rustc-link-lib=static:-bundle=crypto");
    println!("cargo::rustc-link-lib=sodium");
}
