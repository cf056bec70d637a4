//! Random bytes.

use limbsmith_crypto::random;

#[test]
fn every_bit_takes_both_values() {
    for len in [0, 1, 33, 257, 5000] {
        let (mut ones, mut zeros) = (vec![0u8; len], vec![0u8; len]);
        for _ in 0..80 {
            let mut bytes = vec![0; len];
            random::fill(&mut bytes).unwrap();
            for (i, byte) in bytes.into_iter().enumerate() {
                ones[i] |= byte;
                zeros[i] |= !byte;
            }
        }
        assert!(ones.iter().chain(&zeros).all(|&seen| seen == 0xff));
    }
}
