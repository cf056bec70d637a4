//! The constants of the Weierstrass curves.
//!
//! Those of the suites are in RFC 9380, section 8 and appendix E. The RFC prints the square and the cube of each
//! isogeny's `kernel`.

use super::arithmetic::{Constant, number};
use super::g1;
use super::point::Compression;
use super::swift_ec::{Conic, SwiftEc};
use super::weierstrass::{Group, Isogeny, Swu};
use crate::generated::{bls12_381, p256, p384, p521, secp256k1};

const P256_EQUATION: [Constant<[u8; 32]>; 2] =
    [number("-3"), number("0x5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b")];

const G1_GROUP: Group<bls12_381::Field> =
    Group { clear_cofactor: Some(g1::clear_cofactor), compression: Compression::Zcash };

pub(super) static P256: Swu<p256::Field> = Swu {
    equation: P256_EQUATION,
    z: number("-10"),
    root_of_minus_z: number("0x25ac71c31e27646736870398ae7f554d8472e008b3aa2a49d332cbd81bcc3b80"),
    isogeny: None,
    group: Group::SEC1,
};

pub(super) static P384: Swu<p384::Field> = Swu {
    equation: [
        number("-3"),
        number(concat!(
            "0xb3312fa7e23ee7e4988e056be3f82d19181d9c6efe814112",
            "0314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aef"
        )),
    ],
    z: number("-12"),
    root_of_minus_z: number(concat!(
        "0x2accb4a656b0249c71f0500e83da2fdd7f98e383d68b5387",
        "1f872fcb9ccb80c53c0de1f8a80f7e1914e2ec69f5a626b3"
    )),
    isogeny: None,
    group: Group::SEC1,
};

pub(super) static P521: Swu<p521::Field> = Swu {
    equation: [
        number("-3"),
        number(concat!(
            "0x51953eb9618e1c9a1f929a21a0b68540eea2da725b99b315f3b8b489918ef109e1",
            "56193951ec7e937b1652c0bd3bb1bf073573df883d2c34f1ef451fd46b503f00"
        )),
    ],
    z: number("-4"),
    root_of_minus_z: number("2"),
    isogeny: None,
    group: Group::SEC1,
};

pub(super) static SECP256K1: Swu<secp256k1::Field> = Swu {
    equation: [number("0x3f8731abdd661adca08a5558f0f5d272e953d363cb6f0e5d405447c01a444533"), number("1771")],
    z: number("-11"),
    root_of_minus_z: number("0x31fdf302724013e57ad13fb38f842afeec184f00a74789dd286729c8303c4a59"),
    isogeny: Some(Isogeny {
        x: &[
            number("0x8e38e38e38e38e38e38e38e38e38e38e38e38e38e38e38e38e38e38daaaaa88c"),
            number("0x534c328d23f234e6e2a413deca25caece4506144037c40314ecbd0b53d9dd262"),
            number("0x7d3d4c80bc321d5b9f315cea7fd44c5d595d2fc0bf63b92dfff1044f17c6581"),
            number("0x8e38e38e38e38e38e38e38e38e38e38e38e38e38e38e38e38e38e38daaaaa8c7"),
        ],
        y: &[
            number("0x2f684bda12f684bda12f684bda12f684bda12f684bda12f684bda12f38e38d84"),
            number("0x29a6194691f91a73715209ef6512e576722830a201be2018a765e85a9ecee931"),
            number("0xc75e0c32d5cb7c0fa9d0a54b12a0a6d5647ab046d686da6fdffc90fc201d71a3"),
            number("0x4bda12f684bda12f684bda12f684bda12f684bda12f684bda12f684b8e38e23c"),
        ],
        kernel: &[number("1"), number("0x76d6e37b21c1ee0efbe2596a8daa112a0369b5b20faf20dde2952b309546368a")],
    }),
    group: Group::SEC1,
};

pub(super) static G1: Swu<bls12_381::Field> = Swu {
    equation: [
        number(concat!(
            "0x144698a3b8e9433d693a02c96d4982b0ea985383ee66a8",
            "d8e8981aefd881ac98936f8da0e0f97f5cf428082d584c1d"
        )),
        number(concat!(
            "0x12e2908d11688030018b12e8753eee3b2016c1f0f24f4070",
            "a0b9c14fcef35ef55a23215a316ceaa5d1cc48e98e172be0"
        )),
    ],
    z: number("11"),
    root_of_minus_z: number(concat!(
        "0x4610e003bd3ac94dfa9246c390d7a78942602029175a4ca",
        "366d601f33f3946e3ed39794735c38315d874bc1d70637c3"
    )),
    isogeny: Some(Isogeny {
        x: &[
            number(concat!(
                "0x6e08c248e260e70bd1e962381edee3d31d79d7e22c837bc",
                "23c0bf1bc24c6b68c24b1b80b64d391fa9c8ba2e8ba2d229"
            )),
            number(concat!(
                "0x10321da079ce07e272d8ec09d2565b0dfa7dccdde6787f96",
                "d50af36003b14866f69b771f8c285decca67df3f1605fb7b"
            )),
            number(concat!(
                "0x169b1f8e1bcfa7c42e0c37515d138f22dd2ecb803a0c5c99",
                "676314baf4bb1b7fa3190b2edc0327797f241067be390c9e"
            )),
            number(concat!(
                "0x80d3cf1f9a78fc47b90b33563be990dc43b756ce79f5574",
                "a2c596c928c5d1de4fa295f296b74e956d71986a8497e317"
            )),
            number(concat!(
                "0x17b81e7701abdbe2e8743884d1117e53356de5ab275b4db1",
                "a682c62ef0f2753339b7c8f8c8f475af9ccb5618e3f0c88e"
            )),
            number(concat!(
                "0xd6ed6553fe44d296a3726c38ae652bfb11586264f0f8ce1",
                "9008e218f9c86b2a8da25128c1052ecaddd7f225a139ed84"
            )),
            number(concat!(
                "0x1630c3250d7313ff01d1201bf7a74ab5db3cb17dd952799b",
                "9ed3ab9097e68f90a0870d2dcae73d19cd13c1c66f652983"
            )),
            number(concat!(
                "0xe99726a3199f4436642b4b3e4118e5499db995a1257fb3f",
                "086eeb65982fac18985a286f301e77c451154ce9ac8895d9"
            )),
            number(concat!(
                "0x1778e7166fcc6db74e0609d307e55412d7f5e4656a8dbf25",
                "f1b33289f1b330835336e25ce3107193c5b388641d9b6861"
            )),
            number(concat!(
                "0xd54005db97678ec1d1048c5d10a9a1bce032473295983e5",
                "6878e501ec68e25c958c3e3d2a09729fe0179f9dac9edcb0"
            )),
            number(concat!(
                "0x17294ed3e943ab2f0588bab22147a81c7c17e75b2f6a8417",
                "f565e33c70d1e86b4838f2a6f318c356e834eef1b3cb83bb"
            )),
            number(concat!(
                "0x11a05f2b1e833340b809101dd99815856b303e88a2d7005f",
                "f2627b56cdb4e2c85610c2d5f2e62d6eaeac1662734649b7"
            )),
        ],
        y: &[
            number(concat!(
                "0x15e6be4e990f03ce4ea50b3b42df2eb5cb181d8f84965a39",
                "57add4fa95af01b2b665027efec01c7704b456be69c8b604"
            )),
            number(concat!(
                "0x5c129645e44cf1102a159f748c4a3fc5e673d81d7e86568",
                "d9ab0f5d396a7ce46ba1049b6579afb7866b1e715475224b"
            )),
            number(concat!(
                "0x245a394ad1eca9b72fc00ae7be315dc757b3b080d4c1580",
                "13e6632d3c40659cc6cf90ad1c232a6442d9d3f5db980133"
            )),
            number(concat!(
                "0xb182cac101b9399d155096004f53f447aa7b12a3426b08e",
                "c02710e807b4633f06c851c1919211f20d4c04f00b971ef8"
            )),
            number(concat!(
                "0x18b46a908f36f6deb918c143fed2edcc523559b8aaf0c246",
                "2e6bfe7f911f643249d9cdf41b44d606ce07c8a4d0074d8e"
            )),
            number(concat!(
                "0x19713e47937cd1be0dfd0b8f1d43fb93cd2fcbcb6caf493f",
                "d1183e416389e61031bf3a5cce3fbafce813711ad011c132"
            )),
            number(concat!(
                "0xe1bba7a1186bdb5223abde7ada14a23c42a0ca7915af6fe",
                "06985e7ed1e4d43b9b3f7055dd4eba6f2bafaaebca731c30"
            )),
            number(concat!(
                "0x9fc4018bd96684be88c9e221e4da1bb8f3abd16679dc26c",
                "1e8b6e6a1f20cabe69d65201c78607a360370e577bdba587"
            )),
            number(concat!(
                "0x987c8d5333ab86fde9926bd2ca6c674170a05bfe3bdd81f",
                "fd038da6c26c842642f64550fedfe935a15e4ca31870fb29"
            )),
            number(concat!(
                "0x4ab0b9bcfac1bbcb2c977d027796b3ce75bb8ca2be184cb",
                "5231413c4d634f3747a87ac2460f415ec961f8855fe9d6f2"
            )),
            number(concat!(
                "0x16603fca40634b6a2211e11db8f0a6a074a7d0d4afadb7bd",
                "76505c3d3ad5544e203f6326c95a807299b23ab13633a5f0"
            )),
            number(concat!(
                "0x8cc03fdefe0ff135caf4fe2a21529c4195536fbe3ce50b8",
                "79833fd221351adc2ee7f8dc099040a841b6daecf2e8fedb"
            )),
            number(concat!(
                "0x1f86376e8981c217898751ad8746757d42aa7b90eeb791c",
                "09e4a3ec03251cf9de405aba9ec61deca6355c77b0e5f4cb"
            )),
            number(concat!(
                "0xcc786baa966e66f4a384c86a3b49942552e2d658a31ce2",
                "c344be4b91400da7d26d521628b00523b8dfe240c72de1f6"
            )),
            number(concat!(
                "0x134996a104ee5811d51036d776fb46831223e96c254f383d",
                "0f906343eb67ad34d6c56711962fa8bfe097e75a2e41c696"
            )),
            number(concat!(
                "0x90d97c81ba24ee0259d1f094980dcfa11ad138e48a86952",
                "2b52af6c956543d3cd0c7aee9b3ba3c2be9845719707bb33"
            )),
        ],
        kernel: &[
            number("1"),
            number(concat!(
                "0x4afe09d5cf4956a23b6b71f59d2b3407b415a774b7be81b",
                "bb6fa99cbc798e0ac98ba725a5bc328016b1c268b4766e85"
            )),
            number(concat!(
                "0x94440f65f408a6e930e16e3e92dd17bf60d6e9679a8d3d5",
                "8593de55ac23703042d609537eb3549aac234d896ca82944"
            )),
            number(concat!(
                "0x1335c502c1f54c49aceea65e87fd7203ba0f626f305fc0cf",
                "d606a5dae9f3c8e81a4b3b69600129fabd307c69bf319d39"
            )),
            number(concat!(
                "0x264908af037bcede00d054cf5d4775e83eb6cf63c76b969",
                "f8ed174fb59fcff78d201f46f6cfc4ed6552e59ce75177b0"
            )),
            number(concat!(
                "0x133341fb0962a34cb0504a9c4fada0a5090d38679b4c040d",
                "5d1c3afb023a3409fcc0815fea66d8b02bbef9c8b5a66e07"
            )),
        ],
    }),
    group: G1_GROUP,
};

/// The conics have other such points. This is the one that the authors' own implementation takes.
pub(super) static SWIFT_P256: SwiftEc<p256::Field> = SwiftEc {
    equation: P256_EQUATION,
    conic: Conic::Through {
        x: [
            number("0xaff6b62b9ba6e935ee77f3028bd55c61f3e7d055bae29e6e4cc4a5fe9678f9b0"),
            number("0xc0eadcf79383ea0a3476cea1ce8f72e45c6bee73ed61b11e84a528dfafa5c4cc"),
            number("0xa01293a6c8b22d96231019fae855473c18305f568a3ac3236676b402d30e0c9e"),
        ],
        y: [
            number("0xe36d48f3c7177e63c167be5c8c8aa06f819d5441c58264382b14721294cdb533"),
            number("0x3b768f89a303a9af8bddd128daba3daae4e522c70e9f18f6a3690151b67f09ad"),
        ],
    },
    group: Group::SEC1,
};

pub(super) static SWIFT_SECP256K1: SwiftEc<secp256k1::Field> = SwiftEc {
    equation: [number("0"), number("7")],
    conic: Conic::Split {
        root_of_minus_three: number("0xa2d2ba93507f1df233770c2a797962cc61f6d15da14ecd47d8d27ae1cd5f852"),
    },
    group: Group::SEC1,
};

pub(super) static SWIFT_G1: SwiftEc<bls12_381::Field> = SwiftEc {
    equation: [number("0"), number("4")],
    conic: Conic::Split {
        root_of_minus_three: number(concat!(
            "0xbe32ce5fbeed9ca374d38c0ed41eefd5",
            "bb675277cdf12d11bc2fb026c41400045c03fffffffdfffd"
        )),
    },
    group: G1_GROUP,
};
