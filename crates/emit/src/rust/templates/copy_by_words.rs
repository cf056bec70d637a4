    if cfg!(all(feature = "asm", target_arch = "x86_64")) {
        // The assembly stores single words, and a wider load of them would stall.
        return core::array::from_fn(|index| *core::hint::black_box(&new[index]));
    }
