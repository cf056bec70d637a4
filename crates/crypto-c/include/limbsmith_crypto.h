/* Hashes, ciphers and public-key algorithms on kernels that Limbsmith generates and proves.
 * docs/library-c.md is the manual.
 *
 * Results:  a function that returns int returns 0 on success, and otherwise a LIMBSMITH_ERROR_ below.
 *           It then writes no output, unless its comment says so.
 * Null:     a pointer may be null if its length is 0. Any other null pointer gives LIMBSMITH_ERROR_ARGUMENT,
 *           or aborts the process if the function returns void.
 * Aliasing: out may equal msg. An overlap that a function cannot take gives LIMBSMITH_ERROR_ARGUMENT.
 *           Nothing may overlap a context, unless a comment says so.
 * Threads:  any thread may call any function. A context that is passed as const may be shared.
 * Memory:   nothing is allocated, and no pointer is kept after a call.
 * Stack:    on x86-64 a call takes at most 50 KiB, with two exceptions. Exponentiation (modexp and pow), FFDHE,
 *           and signing or verifying with RSA take 127 KiB. Loading a private key of RSA, or a file with both keys
 *           of FFDHE, takes 165 KiB. A function or an algorithm that a later version adds may take more.
 * Public:   lengths, addresses, nonces, the algorithm, and whether a tag was right.
 * Labels:   "tested" means compared with other libraries, and not proved: that is the padding, buffering and
 *           dispatch of every function. The kernels and loops under them are proved, as machine code or as
 *           source. docs/library-labels.md has the label of each path.
 */
#ifndef LIMBSMITH_CRYPTO_H
#define LIMBSMITH_CRYPTO_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define LIMBSMITH_MUST_USE __attribute__((warn_unused_result))
#else
#define LIMBSMITH_MUST_USE
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The version ---- */

/* Of this header: 1000000 * major + 1000 * minor + patch. */
#define LIMBSMITH_VERSION 1000

/* The LIMBSMITH_VERSION of the library that is linked.
 * Label: tested. */
uint32_t limbsmith_version(void);

/* ---- Errors. A later version may add more. ---- */

enum {
    LIMBSMITH_ERROR_UNAUTHENTIC = -1,  /* The tag or signature does not belong to this message and key. */
    LIMBSMITH_ERROR_LENGTH = -2,       /* A key, tag or output has a length that the algorithm does not take. */
    LIMBSMITH_ERROR_TOO_LONG = -3,     /* The data would pass the standard's limit. */
    LIMBSMITH_ERROR_UNKNOWN = -4,      /* There is no such algorithm, primitive or path. */
    LIMBSMITH_ERROR_UNSUPPORTED = -5,  /* The processor lacks the path, or the algorithm the mode. */
    LIMBSMITH_ERROR_ARGUMENT = -6,     /* A null pointer, an overlap, or a context that is not ready. */
    LIMBSMITH_ERROR_INTERNAL = -7,     /* A bug in the library. Outputs and contexts must not be used. */
    LIMBSMITH_ERROR_KEY = -8,          /* A key is out of range, off its curve, of low order, or of another algorithm. */
    LIMBSMITH_ERROR_ENCODING = -9,     /* A signature or a key file is damaged, or not in its one valid form. */
    LIMBSMITH_ERROR_EVEN_MODULUS = -10,/* A modulus is even. */
    LIMBSMITH_ERROR_RANDOMNESS = -11,  /* The operating system gave no random bytes. */
    LIMBSMITH_ERROR_ENCRYPTED = -12,   /* A key file is encrypted. */
    LIMBSMITH_ERROR_EXHAUSTED = -13,   /* A context has used its last sequence number. */
    LIMBSMITH_ERROR_FAULT = -14,       /* A new signature failed its own check, and was withheld. */
    LIMBSMITH_ERROR_NO_INVERSE = -15   /* A number shares a factor with the modulus. */
};

/* Describes a result. The text is never null, and lasts for ever.
 * Label: tested. */
const char *limbsmith_error_text(int result);

/* ---- Secrets ---- */

/* Writes zeros that the compiler does not remove. Use it on keys, and on contexts that are not finished.
 * Label: tested. */
void limbsmith_wipe(void *secret, size_t len);

/* Compares in constant time. Returns 0 if the bytes are equal, and otherwise LIMBSMITH_ERROR_UNAUTHENTIC.
 * Label: tested. */
LIMBSMITH_MUST_USE int limbsmith_verify(const uint8_t *a, const uint8_t *b, size_t len);

/* ---- Contexts ----
 *
 * An _init function makes one ready. A _finish function that succeeds wipes it, as does an _init that fails.
 * Assignment copies a context of a hash or of HMAC, and a limbsmith_residue. The others must not be copied or moved. */

typedef struct { uint64_t opaque[64]; } limbsmith_hash_ctx;
typedef struct { uint64_t opaque[128]; } limbsmith_hmac_ctx;
typedef struct { uint64_t opaque[32]; } limbsmith_chacha20_ctx;
typedef struct { uint64_t opaque[32]; } limbsmith_poly1305_ctx;
typedef struct { uint64_t opaque[384]; } limbsmith_aead_ctx;

/* ---- Hashes: FIPS 180-4 and RFC 7693 ---- */

enum {
    LIMBSMITH_SHA224 = 1,
    LIMBSMITH_SHA256 = 2,
    LIMBSMITH_SHA384 = 3,
    LIMBSMITH_SHA512 = 4,
    LIMBSMITH_BLAKE2B = 5,
    LIMBSMITH_BLAKE2S = 6
};

/* Label: tested, on the proved kernels of SHA-256. */
void limbsmith_sha224(uint8_t out[28], const uint8_t *msg, size_t len);

/* Label: tested, on the proved kernels of SHA-256. */
void limbsmith_sha256(uint8_t out[32], const uint8_t *msg, size_t len);

/* Label: tested, on the proved kernels of SHA-512. */
void limbsmith_sha384(uint8_t out[48], const uint8_t *msg, size_t len);

/* Label: tested, on the proved kernels of SHA-512. */
void limbsmith_sha512(uint8_t out[64], const uint8_t *msg, size_t len);

/* out_len is 1 to 64. key_len is at most 64, and 0 for a plain hash.
 * Label: tested, on the proved kernels of BLAKE2b. */
int limbsmith_blake2b(uint8_t *out, size_t out_len, const uint8_t *msg, size_t len,
                      const uint8_t *key, size_t key_len);

/* out_len is 1 to 32. key_len is at most 32, and 0 for a plain hash.
 * Label: tested, on the proved kernels of BLAKE2s. */
int limbsmith_blake2s(uint8_t *out, size_t out_len, const uint8_t *msg, size_t len,
                      const uint8_t *key, size_t key_len);

/* Finds a hash by a name such as "sha256". Case, hyphens and underscores are ignored.
 * Label: tested. */
int limbsmith_hash_by_name(int *hash, const char *name);

/* The length of a digest in bytes, or 0 if there is no such hash.
 * Label: tested. */
size_t limbsmith_hash_len(int hash);

/* out_len must be the length of a digest.
 * Label: tested, on the proved kernels of its hash. */
int limbsmith_hash(uint8_t *out, size_t out_len, const uint8_t *msg, size_t len, int hash);

/* Hashes count messages, of any lengths, side by side in the lanes of vectors.
 * out gets the digests end to end, out_len bytes in all. It may overlap no input.
 * Label: tested, on the proved kernels of its hash. */
int limbsmith_hash_many(uint8_t *out, size_t out_len, const uint8_t *const *msgs, const size_t *lens,
                        size_t count, int hash);

/* Starts a message that comes in pieces.
 * Label: tested. */
int limbsmith_hash_init(limbsmith_hash_ctx *ctx, int hash);

/* The same for BLAKE2, with a length of output and a key, which may be empty.
 * Label: tested. */
int limbsmith_hash_init_keyed(limbsmith_hash_ctx *ctx, size_t out_len, const uint8_t *key, size_t key_len,
                              int hash);

/* A message is shorter than 2^61 bytes for SHA-224 and SHA-256, and than 2^64 for the others.
 * Label: tested, on the proved kernels of its hash. */
int limbsmith_hash_update(limbsmith_hash_ctx *ctx, const uint8_t *msg, size_t len);

/* out_len must be the length of the digest.
 * Label: tested, on the proved kernels of its hash. */
int limbsmith_hash_finish(limbsmith_hash_ctx *ctx, uint8_t *out, size_t out_len);

/* As limbsmith_hash_many, with the context's key and length of output. What the context has been given goes
 * before each message. The context stays as it is.
 * Label: tested, on the proved kernels of its hash. */
int limbsmith_hash_finish_many(const limbsmith_hash_ctx *ctx, uint8_t *out, size_t out_len,
                               const uint8_t *const *msgs, const size_t *lens, size_t count);

/* ---- HMAC: RFC 2104. A key has any length, and a tag that of a digest. ---- */

/* Label: tested, on the proved kernels of its hash. */
int limbsmith_hmac(uint8_t *out, size_t out_len, const uint8_t *msg, size_t len,
                   const uint8_t *key, size_t key_len, int hash);

/* Label: tested, on the proved kernels of its hash. */
LIMBSMITH_MUST_USE int limbsmith_hmac_verify(const uint8_t *tag, size_t tag_len, const uint8_t *msg, size_t len,
                                             const uint8_t *key, size_t key_len, int hash);

/* Label: tested, on the proved kernels of its hash. */
int limbsmith_hmac_init(limbsmith_hmac_ctx *ctx, const uint8_t *key, size_t key_len, int hash);

/* Label: tested, on the proved kernels of its hash. */
int limbsmith_hmac_update(limbsmith_hmac_ctx *ctx, const uint8_t *msg, size_t len);

/* Label: tested, on the proved kernels of its hash. */
int limbsmith_hmac_finish(limbsmith_hmac_ctx *ctx, uint8_t *out, size_t out_len);

/* ---- HKDF: RFC 5869 ---- */

/* Extracts and then expands. out_len is at most 255 digests, and out may not overlap info.
 * Label: tested, on the proved kernels of its hash. */
int limbsmith_hkdf(uint8_t *out, size_t out_len, const uint8_t *secret, size_t secret_len,
                   const uint8_t *salt, size_t salt_len, const uint8_t *info, size_t info_len, int hash);

/* Gives the pseudorandom key. out_len must be the length of a digest.
 * Label: tested, on the proved kernels of its hash. */
int limbsmith_hkdf_extract(uint8_t *out, size_t out_len, const uint8_t *secret, size_t secret_len,
                           const uint8_t *salt, size_t salt_len, int hash);

/* key is pseudorandom, and no shorter than a digest. out is as for limbsmith_hkdf.
 * Label: tested, on the proved kernels of its hash. */
int limbsmith_hkdf_expand(uint8_t *out, size_t out_len, const uint8_t *key, size_t key_len,
                          const uint8_t *info, size_t info_len, int hash);

/* ---- ChaCha20: RFC 8439. It does not authenticate. ----
 *
 * counter numbers the first block of 64 bytes. It never wraps: that gives LIMBSMITH_ERROR_TOO_LONG. */

/* Encrypts or decrypts len bytes.
 * Label: tested, on the proved kernels of ChaCha20. */
int limbsmith_chacha20(uint8_t *out, const uint8_t *msg, size_t len, uint32_t counter,
                       const uint8_t nonce[12], const uint8_t key[32]);

/* Label: tested. */
int limbsmith_chacha20_init(limbsmith_chacha20_ctx *ctx, uint32_t counter,
                            const uint8_t nonce[12], const uint8_t key[32]);

/* Takes the next len bytes. Wipe the context after the last.
 * Label: tested, on the proved kernels of ChaCha20. */
int limbsmith_chacha20_update(limbsmith_chacha20_ctx *ctx, uint8_t *out, const uint8_t *msg, size_t len);

/* ---- Poly1305: RFC 8439. A key is for one message only. ---- */

/* Label: tested, on the proved kernels of Poly1305. */
void limbsmith_poly1305(uint8_t out[16], const uint8_t *msg, size_t len, const uint8_t key[32]);

/* Label: tested, on the proved kernels of Poly1305. */
LIMBSMITH_MUST_USE int limbsmith_poly1305_verify(const uint8_t tag[16], const uint8_t *msg, size_t len,
                                                 const uint8_t key[32]);

/* Label: tested, on the proved kernels of Poly1305. */
int limbsmith_poly1305_init(limbsmith_poly1305_ctx *ctx, const uint8_t key[32]);

/* Label: tested, on the proved kernels of Poly1305. */
int limbsmith_poly1305_update(limbsmith_poly1305_ctx *ctx, const uint8_t *msg, size_t len);

/* Label: tested, on the proved kernels of Poly1305. */
int limbsmith_poly1305_finish(limbsmith_poly1305_ctx *ctx, uint8_t out[16]);

/* ---- Authenticated encryption: RFC 8439 and SP 800-38D ----
 *
 * A nonce must never be used for two messages under one key.
 * A _seal function writes len + 16 bytes: the ciphertext, and then the tag.
 * An _open function takes those, with len counting the tag, and writes len - 16 bytes. If the tag is wrong or len
 * is below 16, it returns LIMBSMITH_ERROR_UNAUTHENTIC. out is then zeros, or still the ciphertext if it is msg.
 * Until the call returns, out may hold unverified plaintext, so no other thread may read it.
 * out either equals msg or does not overlap it, and does not overlap ad.
 * A message has at most 2^38 - 64 bytes for ChaCha20-Poly1305, and 2^36 - 32 for AES-GCM. */

enum {
    LIMBSMITH_CHACHA20POLY1305 = 101,
    LIMBSMITH_AES128GCM = 102,
    LIMBSMITH_AES256GCM = 103
};

/* Label: tested, on the proved kernels of ChaCha20 and Poly1305. */
int limbsmith_chacha20poly1305_seal(uint8_t *out, const uint8_t *msg, size_t len,
                                    const uint8_t *ad, size_t ad_len, const uint8_t nonce[12], const uint8_t key[32]);

/* Label: tested, on the proved kernels of ChaCha20 and Poly1305. */
LIMBSMITH_MUST_USE
int limbsmith_chacha20poly1305_open(uint8_t *out, const uint8_t *msg, size_t len,
                                    const uint8_t *ad, size_t ad_len, const uint8_t nonce[12], const uint8_t key[32]);

/* Label: tested, on the proved kernels of AES-GCM. */
int limbsmith_aes128gcm_seal(uint8_t *out, const uint8_t *msg, size_t len,
                             const uint8_t *ad, size_t ad_len, const uint8_t nonce[12], const uint8_t key[16]);

/* Label: tested, on the proved kernels of AES-GCM. */
LIMBSMITH_MUST_USE
int limbsmith_aes128gcm_open(uint8_t *out, const uint8_t *msg, size_t len,
                             const uint8_t *ad, size_t ad_len, const uint8_t nonce[12], const uint8_t key[16]);

/* Label: tested, on the proved kernels of AES-GCM. */
int limbsmith_aes256gcm_seal(uint8_t *out, const uint8_t *msg, size_t len,
                             const uint8_t *ad, size_t ad_len, const uint8_t nonce[12], const uint8_t key[32]);

/* Label: tested, on the proved kernels of AES-GCM. */
LIMBSMITH_MUST_USE
int limbsmith_aes256gcm_open(uint8_t *out, const uint8_t *msg, size_t len,
                             const uint8_t *ad, size_t ad_len, const uint8_t nonce[12], const uint8_t key[32]);

/* Finds a cipher by a name such as "aes-128-gcm". Case, hyphens and underscores are ignored.
 * Label: tested. */
int limbsmith_aead_by_name(int *aead, const char *name);

/* The length of a key in bytes, or 0 if there is no such cipher.
 * Label: tested. */
size_t limbsmith_aead_key_len(int aead);

/* Prepares a key once for any number of messages. Wipe the context after the last.
 * Label: tested, on the proved kernels of its cipher. */
int limbsmith_aead_init(limbsmith_aead_ctx *ctx, const uint8_t *key, size_t key_len, int aead);

/* Label: tested, on the proved kernels of its cipher. */
int limbsmith_aead_seal(const limbsmith_aead_ctx *ctx, uint8_t *out, const uint8_t *msg, size_t len,
                        const uint8_t *ad, size_t ad_len, const uint8_t nonce[12]);

/* Label: tested, on the proved kernels of its cipher. */
LIMBSMITH_MUST_USE
int limbsmith_aead_open(const limbsmith_aead_ctx *ctx, uint8_t *out, const uint8_t *msg, size_t len,
                        const uint8_t *ad, size_t ad_len, const uint8_t nonce[12]);

/* ---- Hashing to curves: RFC 9380 and SwiftEC ----
 *
 * domain is the RFC's domain separation tag, which is public. An empty one gives LIMBSMITH_ERROR_LENGTH.
 * Give each suite a domain of its own: under one domain, two suites can give related points.
 * Take a suite that ends in _NU only if the protocol names it. No standard has the suites of SwiftEC. */

enum {
    LIMBSMITH_SUITE_P256_RO = 301,
    LIMBSMITH_SUITE_P256_NU = 302,
    LIMBSMITH_SUITE_P384_RO = 303,
    LIMBSMITH_SUITE_P384_NU = 304,
    LIMBSMITH_SUITE_P521_RO = 305,
    LIMBSMITH_SUITE_P521_NU = 306,
    LIMBSMITH_SUITE_SECP256K1_RO = 307,
    LIMBSMITH_SUITE_SECP256K1_NU = 308,
    LIMBSMITH_SUITE_EDWARDS25519_RO = 309,
    LIMBSMITH_SUITE_EDWARDS25519_NU = 310,
    LIMBSMITH_SUITE_BLS12381G1_RO = 311,
    LIMBSMITH_SUITE_BLS12381G1_NU = 312,
    LIMBSMITH_SUITE_P256_SWIFTEC = 313,
    LIMBSMITH_SUITE_SECP256K1_SWIFTEC = 314,
    LIMBSMITH_SUITE_BLS12381G1_SWIFTEC = 315
};

/* Finds a suite by a name such as "P256_XMD:SHA-256_SSWU_RO_". Case, hyphens and underscores are ignored.
 * Label: tested. */
int limbsmith_hash_to_curve_by_name(int *suite, const char *name);

/* The length of both coordinates of a point in bytes, or 0 if there is no such suite.
 * Label: tested. */
size_t limbsmith_hash_to_curve_len(int suite);

/* Writes x and then y, big-endian. out_len must be the length of both.
 * Label: tested, on the proved kernels of its field, assuming the group laws on a Weierstrass curve. */
int limbsmith_hash_to_curve(uint8_t *out, size_t out_len, const uint8_t *msg, size_t len,
                            const uint8_t *domain, size_t domain_len, int suite);

/* Writes the curve's usual short form. out_len must be 32 for edwards25519 (RFC 8032), 48 for G1 (Zcash), and one
 * more than a coordinate's length for the others (SEC 1).
 * Label: tested, on the proved kernels of its field, assuming the group laws on a Weierstrass curve. */
int limbsmith_hash_to_curve_compressed(uint8_t *out, size_t out_len, const uint8_t *msg, size_t len,
                                       const uint8_t *domain, size_t domain_len, int suite);

/* out_len is at most 255 digests. out may overlap no input.
 * Label: tested, on the proved kernels of its hash. */
int limbsmith_expand_message_xmd(uint8_t *out, size_t out_len, const uint8_t *msg, size_t len,
                                 const uint8_t *domain, size_t domain_len, int hash);

/* ---- X25519 and X448 ----
 *
 * RFC 7748. Any bytes are a scalar, as each use clamps them, and any bytes are a point. Outputs may overlap inputs. */

/* The secret that a private scalar shares with a peer's point. If that would be all zeros, as for a point of low order, the
 * result is LIMBSMITH_ERROR_KEY. That verdict is public.
 * Label: tested, on the proved kernels of its curve. */
LIMBSMITH_MUST_USE int limbsmith_x25519(uint8_t out[32], const uint8_t scalar[32], const uint8_t point[32]);

/* Label: tested, on the proved kernels of its curve. */
void limbsmith_x25519_public_key(uint8_t out[32], const uint8_t scalar[32]);

/* A private scalar from the operating system's randomness.
 * Label: tested. */
LIMBSMITH_MUST_USE int limbsmith_x25519_generate(uint8_t scalar[32]);

/* limbsmith_x25519 on count scalars and points, which lie end to end as the secrets do. out must overlap neither.
 * A pair that fails gets 32 zeros, and the result is then LIMBSMITH_ERROR_KEY; the other pairs still get their secrets.
 * Label: tested, on the proved kernels of its curve. */
LIMBSMITH_MUST_USE int limbsmith_x25519_many(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count);

/* Label: tested, on the proved kernels of its curve. */
LIMBSMITH_MUST_USE int limbsmith_x448(uint8_t out[56], const uint8_t scalar[56], const uint8_t point[56]);

/* Label: tested, on the proved kernels of its curve. */
void limbsmith_x448_public_key(uint8_t out[56], const uint8_t scalar[56]);

/* Label: tested. */
LIMBSMITH_MUST_USE int limbsmith_x448_generate(uint8_t scalar[56]);

/* ---- ECDH and ECDSA: SEC 1 and RFC 6979 ----
 *
 * Let n be limbsmith_curve_scalar_len(curve). A private key and a shared secret have n bytes, big-endian. A public key
 * has 1 + 2n, or 1 + n if it is compressed. A signature is r and then s, in 2n bytes. An output may overlap any input.
 * Keys and signatures are validated on every call. docs/library-ec.md has the rules. */

/* Each equals its LIMBSMITH_KEY_, below. */
enum {
    LIMBSMITH_P256 = 204,
    LIMBSMITH_P384 = 205,
    LIMBSMITH_P521 = 206,
    LIMBSMITH_SECP256K1 = 207
};

/* Finds a curve by a name such as "P-256". Case, hyphens and underscores are ignored.
 * Label: tested. */
int limbsmith_curve_by_name(int *curve, const char *name);

/* 32, 48 or 66, or 0 if there is no such curve.
 * Label: tested. */
size_t limbsmith_curve_scalar_len(int curve);

/* Writes a random private key.
 * Label: tested, on the proved kernels of its curve. */
LIMBSMITH_MUST_USE int limbsmith_ec_generate(uint8_t *out, size_t out_len, int curve);

/* out_len picks the encoding.
 * Label: tested, on the proved kernels of its curve, assuming the group laws. */
int limbsmith_ec_public_key(uint8_t *out, size_t out_len, const uint8_t *key, size_t key_len, int curve);

/* Validates a public key, and writes it in the encoding that out_len picks.
 * Label: tested, on the proved kernels of its curve. */
LIMBSMITH_MUST_USE
int limbsmith_ec_convert(uint8_t *out, size_t out_len, const uint8_t *public_key, size_t public_len, int curve);

/* Label: tested, on the proved kernels of its curve, assuming the group laws. */
LIMBSMITH_MUST_USE
int limbsmith_ecdh(uint8_t *out, size_t out_len, const uint8_t *key, size_t key_len,
                   const uint8_t *peer, size_t peer_len, int curve);

/* The nonce comes from the key, the message and fresh randomness.
 * Label: tested, on the proved kernels of its curve and hash, assuming the group laws. */
LIMBSMITH_MUST_USE
int limbsmith_ecdsa_sign(uint8_t *out, size_t out_len, const uint8_t *msg, size_t len,
                         const uint8_t *key, size_t key_len, int hash, int curve);

/* The nonce comes from the key and the message alone.
 * Label: tested, on the proved kernels of its curve and hash, assuming the group laws. */
int limbsmith_ecdsa_sign_deterministic(uint8_t *out, size_t out_len, const uint8_t *msg, size_t len,
                                       const uint8_t *key, size_t key_len, int hash, int curve);

/* len must be the length of a digest.
 * Label: tested, on the proved kernels of its curve and hash, assuming the group laws. */
LIMBSMITH_MUST_USE
int limbsmith_ecdsa_sign_digest(uint8_t *out, size_t out_len, const uint8_t *digest, size_t len,
                                const uint8_t *key, size_t key_len, int hash, int curve);

/* Label: tested, on the proved kernels of its curve and hash, assuming the group laws. */
int limbsmith_ecdsa_sign_digest_deterministic(uint8_t *out, size_t out_len, const uint8_t *digest, size_t len,
                                              const uint8_t *key, size_t key_len, int hash, int curve);

/* Its time depends on all its arguments. Both a low and a high s pass.
 * Label: tested, on the proved kernels of its curve and hash, assuming the group laws. */
LIMBSMITH_MUST_USE
int limbsmith_ecdsa_verify(const uint8_t *sig, size_t sig_len, const uint8_t *msg, size_t len,
                           const uint8_t *public_key, size_t public_len, int hash, int curve);

/* len is at least 20. The caller must have computed the digest.
 * Label: tested, on the proved kernels of its curve, assuming the group laws. */
LIMBSMITH_MUST_USE
int limbsmith_ecdsa_verify_digest(const uint8_t *sig, size_t sig_len, const uint8_t *digest, size_t len,
                                  const uint8_t *public_key, size_t public_len, int curve);

/* Returns LIMBSMITH_ERROR_UNAUTHENTIC if s is above half the curve's order. It does not verify the signature.
 * Label: tested, on the proved kernels of its curve. */
LIMBSMITH_MUST_USE int limbsmith_ecdsa_check_low_s(const uint8_t *sig, size_t sig_len, int curve);

/* *out_len is the room in out, and becomes the length, even if the room is too small. 139 bytes are always enough.
 * Label: tested, on the proved kernels of its curve. */
int limbsmith_ecdsa_to_der(uint8_t *out, size_t *out_len, const uint8_t *sig, size_t sig_len, int curve);

/* Takes nothing but what limbsmith_ecdsa_to_der can write.
 * Label: tested, on the proved kernels of its curve. */
LIMBSMITH_MUST_USE
int limbsmith_ecdsa_from_der(uint8_t *out, size_t out_len, const uint8_t *der, size_t der_len, int curve);

/* ---- Ed25519: RFC 8032 ----
 *
 * A private key is a seed of 32 bytes. docs/library-ed25519.md says exactly which signatures are accepted. */

typedef struct { uint64_t opaque[64]; } limbsmith_ed25519_ctx;

/* Label: tested. */
LIMBSMITH_MUST_USE int limbsmith_ed25519_generate(uint8_t seed[32]);

/* Label: tested, on the proved kernels of its curve and hash. */
void limbsmith_ed25519_public_key(uint8_t out[32], const uint8_t seed[32]);

/* It finds the public key first, and so takes twice as long as limbsmith_ed25519_sign_with.
 * Label: tested, on the proved kernels of its curve and hash. */
int limbsmith_ed25519_sign(uint8_t sig[64], const uint8_t *msg, size_t len, const uint8_t seed[32]);

/* Prepares a key once for any number of signatures. Wipe the context after the last.
 * Label: tested, on the proved kernels of its curve and hash. */
int limbsmith_ed25519_init(limbsmith_ed25519_ctx *ctx, const uint8_t seed[32]);

/* Label: tested, on the proved kernels of its curve and hash. */
int limbsmith_ed25519_sign_with(const limbsmith_ed25519_ctx *ctx, uint8_t sig[64], const uint8_t *msg, size_t len);

/* Gives LIMBSMITH_ERROR_KEY if the key is not canonical, off the curve, or of low order.
 * Label: tested, on the proved kernels of its field. */
LIMBSMITH_MUST_USE int limbsmith_ed25519_check_key(const uint8_t public_key[32]);

/* Fails as limbsmith_ed25519_check_key does, or with LIMBSMITH_ERROR_UNAUTHENTIC. The time depends on all inputs.
 * Label: tested, on the proved kernels of its curve and hash. */
LIMBSMITH_MUST_USE
int limbsmith_ed25519_verify(const uint8_t sig[64], const uint8_t *msg, size_t len, const uint8_t public_key[32]);

/* ---- Big numbers. docs/library-big-numbers.md is the manual. ----
 *
 * A number is big-endian, in len bytes unless it has a length of its own. An input of more than 2,048 bytes gives
 * LIMBSMITH_ERROR_TOO_LONG. Values are secret, as are a carry, a borrow and an order. out may overlap any input. */

/* Sets *carry to 1 if the sum wraps around, and otherwise to 0.
 * Label: tested, on the proved kernels of big numbers. */
LIMBSMITH_MUST_USE
int limbsmith_big_add(uint8_t *out, uint8_t *carry, const uint8_t *a, const uint8_t *b, size_t len);

/* Sets *borrow to 1 if a < b, so that the difference wraps around, and otherwise to 0.
 * Label: tested, on the proved kernels of big numbers. */
LIMBSMITH_MUST_USE
int limbsmith_big_sub(uint8_t *out, uint8_t *borrow, const uint8_t *a, const uint8_t *b, size_t len);

/* Sets *order to -1 if a < b, to 0 if they are equal, and to 1 if a > b.
 * Label: tested, on the proved kernels of big numbers. */
LIMBSMITH_MUST_USE
int limbsmith_big_compare(int *order, const uint8_t *a, const uint8_t *b, size_t len);

/* Writes the whole product, in a_len + b_len bytes. It squares, which is faster, if a and b are one buffer.
 * Label: tested, on the proved kernels of big numbers. */
LIMBSMITH_MUST_USE
int limbsmith_big_mul(uint8_t *out, const uint8_t *a, size_t a_len, const uint8_t *b, size_t b_len);

/* ---- Big numbers modulo an odd one ----
 *
 * Numbers are as above. A modulus's parity and its length in bits are public. An operand may exceed it, and a result
 * is below it. out_len must be enough for the modulus's bits, and zeros go before a result to fill it. 0^0 is 1. */

typedef struct { uint64_t opaque[1024]; } limbsmith_modulus;

/* out = base^exponent mod modulus, in one call.
 * Label: tested, on the proved kernels of big numbers and their proved exponentiation. */
LIMBSMITH_MUST_USE
int limbsmith_modexp(uint8_t *out, const uint8_t *base, const uint8_t *exponent, const uint8_t *modulus, size_t len);

/* Prepares a modulus once for any number of operations. If it is secret, wipe the context after the last.
 * Label: tested, on the proved kernels of big numbers. */
LIMBSMITH_MUST_USE int limbsmith_modulus_init(limbsmith_modulus *modulus, const uint8_t *n, size_t len);

/* Its length in bits, or 0 if it is not ready.
 * Label: tested. */
size_t limbsmith_modulus_bits(const limbsmith_modulus *modulus);

/* The remainder of a.
 * Label: tested, on the proved kernels of big numbers. */
LIMBSMITH_MUST_USE
int limbsmith_modulus_reduce(const limbsmith_modulus *modulus, uint8_t *out, size_t out_len,
                             const uint8_t *a, size_t len);

/* The modulus need not be prime. If a has no inverse, out is zeros and the result is LIMBSMITH_ERROR_NO_INVERSE.
 * The library does not branch on that, so it is secret until the caller does.
 * Label: tested. */
LIMBSMITH_MUST_USE int limbsmith_modulus_invert(const limbsmith_modulus *modulus, uint8_t *out, size_t out_len,
                                                const uint8_t *a, size_t len);

/* base^exponent, in a time that grows with exponent_len.
 * Label: tested, on the proved kernels of big numbers and their proved exponentiation. */
LIMBSMITH_MUST_USE
int limbsmith_modulus_pow(const limbsmith_modulus *modulus, uint8_t *out, size_t out_len,
                          const uint8_t *base, size_t base_len, const uint8_t *exponent, size_t exponent_len);

/* The same, in a time that depends on the exponent's value. The base and the modulus stay secret.
 * Label: tested, on the proved kernels of big numbers and their proved exponentiation. */
LIMBSMITH_MUST_USE
int limbsmith_modulus_pow_vartime(const limbsmith_modulus *modulus, uint8_t *out, size_t out_len,
                                  const uint8_t *base, size_t base_len, const uint8_t *exponent, size_t exponent_len);

/* A number in Montgomery's form, for sums and products. With any modulus but its own it gives meaningless results.
 * It is a context: a function that fails to make one wipes it. out may be a or b. Wipe one that is secret. */
typedef struct { uint64_t opaque[384]; } limbsmith_residue;

/* Puts a number in Montgomery's form.
 * Label: tested, on the proved kernels of big numbers. */
LIMBSMITH_MUST_USE
int limbsmith_modulus_enter(const limbsmith_modulus *modulus, limbsmith_residue *out, const uint8_t *a, size_t len);

/* Takes a number out of it.
 * Label: tested, on the proved kernels of big numbers. */
LIMBSMITH_MUST_USE
int limbsmith_modulus_leave(const limbsmith_modulus *modulus, uint8_t *out, size_t out_len, const limbsmith_residue *a);

/* Label: tested, on the proved kernels of big numbers. */
LIMBSMITH_MUST_USE
int limbsmith_modulus_add(const limbsmith_modulus *modulus, limbsmith_residue *out,
                          const limbsmith_residue *a, const limbsmith_residue *b);

/* Label: tested, on the proved kernels of big numbers. */
LIMBSMITH_MUST_USE
int limbsmith_modulus_sub(const limbsmith_modulus *modulus, limbsmith_residue *out,
                          const limbsmith_residue *a, const limbsmith_residue *b);

/* Label: tested, on the proved kernels of big numbers. */
LIMBSMITH_MUST_USE
int limbsmith_modulus_mul(const limbsmith_modulus *modulus, limbsmith_residue *out,
                          const limbsmith_residue *a, const limbsmith_residue *b);

/* Label: tested, on the proved kernels of big numbers. */
LIMBSMITH_MUST_USE
int limbsmith_modulus_square(const limbsmith_modulus *modulus, limbsmith_residue *out, const limbsmith_residue *a);

/* ---- Random bytes ---- */

/* Fills out with secret random bytes from the operating system. After a failure out must not be used.
 * Label: tested. */
LIMBSMITH_MUST_USE int limbsmith_random(uint8_t *out, size_t len);

/* ---- Keys of any algorithm, and their files. docs/library-keys.md is the manual. ----
 *
 * A key is a context: a function that fails to make one wipes it. Wipe a private key after its last use.
 * Where out_len is a pointer, it gives the room in out and gets the result's length. Too little room gives
 * LIMBSMITH_ERROR_LENGTH, and out_len still gets the length. */

typedef struct { uint64_t opaque[3072]; } limbsmith_private_key;
typedef struct { uint64_t opaque[1024]; } limbsmith_public_key;

enum {
    LIMBSMITH_KEY_X25519 = 201,
    LIMBSMITH_KEY_X448 = 202,
    LIMBSMITH_KEY_ED25519 = 203,
    LIMBSMITH_KEY_P256 = 204,
    LIMBSMITH_KEY_P384 = 205,
    LIMBSMITH_KEY_P521 = 206,
    LIMBSMITH_KEY_SECP256K1 = 207,
    LIMBSMITH_KEY_RSA = 208,
    LIMBSMITH_KEY_FFDHE2048 = 209,
    LIMBSMITH_KEY_FFDHE3072 = 210,
    LIMBSMITH_KEY_FFDHE4096 = 211,
    LIMBSMITH_KEY_FFDHE6144 = 212,
    LIMBSMITH_KEY_FFDHE8192 = 213
};

enum {
    LIMBSMITH_FORMAT_BARE = 1,   /* The bytes that _init takes. RSA has none. */
    LIMBSMITH_FORMAT_PKCS8 = 2,  /* Every private key. */
    LIMBSMITH_FORMAT_SPKI = 3,   /* Every public key. */
    LIMBSMITH_FORMAT_SEC1 = 4,   /* Private keys on the NIST curves and secp256k1. */
    LIMBSMITH_FORMAT_PKCS1 = 5,  /* Keys of RSA, unless they are only for PSS. */
    LIMBSMITH_FORMAT_PEM = 16    /* Add this to one of the last four for PEM in place of DER. No zero ends it. */
};

/* Room for any result of the algorithms above. A later version may add algorithms that need more, and raise these.
 * A program that is older then gets LIMBSMITH_ERROR_LENGTH for such a result. */
enum { LIMBSMITH_MAX_SIGNATURE_LEN = 1024, LIMBSMITH_MAX_SHARED_LEN = 1024, LIMBSMITH_MAX_KEY_FILE_LEN = 8192 };

/* Finds an algorithm by a name such as "ed25519", "P-256" or "ffdhe2048". Case, hyphens and underscores are ignored.
 * Label: tested. */
int limbsmith_key_by_name(int *algorithm, const char *name);

/* A random key. RSA gives LIMBSMITH_ERROR_UNSUPPORTED.
 * Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve. */
LIMBSMITH_MUST_USE int limbsmith_private_key_generate(limbsmith_private_key *key, int algorithm);

/* From bare bytes: those of RFC 7748, a seed of Ed25519, or a big-endian scalar or exponent.
 * Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve. */
LIMBSMITH_MUST_USE
int limbsmith_private_key_init(limbsmith_private_key *key, const uint8_t *bytes, size_t len, int algorithm);

/* From PKCS #8, SEC 1 or PKCS #1, in DER or PEM. A file that needs a password gives LIMBSMITH_ERROR_ENCRYPTED.
 * Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve. */
LIMBSMITH_MUST_USE int limbsmith_private_key_decode(limbsmith_private_key *key, const uint8_t *file, size_t len);

/* A format that cannot hold the key gives LIMBSMITH_ERROR_UNSUPPORTED.
 * Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve. */
int limbsmith_private_key_encode(const limbsmith_private_key *key, uint8_t *out, size_t *out_len, int format);

/* A LIMBSMITH_KEY_, or 0 if the key is not ready.
 * Label: tested. */
int limbsmith_private_key_algorithm(const limbsmith_private_key *key);

/* Computes the public key of a private one.
 * Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve. */
int limbsmith_public_key_derive(limbsmith_public_key *key, const limbsmith_private_key *private_key);

/* From bare bytes: those of RFC 7748 or 8032, a point of SEC 1, or a big-endian number as long as FFDHE's prime.
 * Label: tested, on the proved kernels of its algorithm. */
LIMBSMITH_MUST_USE
int limbsmith_public_key_init(limbsmith_public_key *key, const uint8_t *bytes, size_t len, int algorithm);

/* From SubjectPublicKeyInfo or PKCS #1, in DER or PEM.
 * Label: tested, on the proved kernels of its algorithm. */
LIMBSMITH_MUST_USE int limbsmith_public_key_decode(limbsmith_public_key *key, const uint8_t *file, size_t len);

/* A format that cannot hold the key gives LIMBSMITH_ERROR_UNSUPPORTED.
 * Label: tested. */
int limbsmith_public_key_encode(const limbsmith_public_key *key, uint8_t *out, size_t *out_len, int format);

/* A LIMBSMITH_KEY_, or 0 if the key is not ready.
 * Label: tested. */
int limbsmith_public_key_algorithm(const limbsmith_public_key *key);

/* Ed25519; hedged ECDSA in DER, with SHA-384 on P-384, SHA-512 on P-521 and otherwise SHA-256; or RSA-PSS with
 * SHA-256 and 32 bytes of salt, unless the key's file binds it to others.
 * Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve. */
LIMBSMITH_MUST_USE int limbsmith_key_sign(const limbsmith_private_key *key, uint8_t *out, size_t *out_len,
                                          const uint8_t *msg, size_t len);

/* Checks such a signature, with any length of salt that the key allows. One of the wrong form is
 * LIMBSMITH_ERROR_UNAUTHENTIC too.
 * Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve. */
LIMBSMITH_MUST_USE int limbsmith_key_verify(const limbsmith_public_key *key, const uint8_t *signature,
                                            size_t signature_len, const uint8_t *msg, size_t len);

/* X25519, X448, ECDH or FFDHE, whose result is as long as its prime. A peer of another algorithm or of low order
 * gives LIMBSMITH_ERROR_KEY.
 * Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve. */
LIMBSMITH_MUST_USE int limbsmith_key_agree(const limbsmith_private_key *key, uint8_t *out, size_t *out_len,
                                           const limbsmith_public_key *peer);

/* ---- RSA-PSS: RFC 8017, for 2,048 to 8,192 bits. docs/library-rsa.md is the manual. ----
 *
 * hash is one of SHA-2, and serves MGF1 too. salt is a length in bytes, or a LIMBSMITH_SALT_.
 * A key of another algorithm gives LIMBSMITH_ERROR_KEY, as does one whose file binds it to another hash or more salt. */

enum {
    LIMBSMITH_SALT_DIGEST = -1,  /* As long as a digest. */
    LIMBSMITH_SALT_ANY = -2,     /* Verification takes all that the key allows. Signing uses a digest's or the key's. */
    LIMBSMITH_SALT_LONGEST = -3  /* The most that the modulus has room for. */
};

/* Each is big-endian, and may start with zeros. */
typedef struct {
    struct { const uint8_t *bytes; size_t len; } n, e, d, p, q, dp, dq, q_inverse;
} limbsmith_rsa_components;

/* Checks the numbers against each other.
 * Label: tested, on the proved kernels of big numbers. */
LIMBSMITH_MUST_USE
int limbsmith_rsa_private_key_init(limbsmith_private_key *key, const limbsmith_rsa_components *components);

/* e is odd, from 3 to 2^64 - 1.
 * Label: tested, on the proved kernels of big numbers. */
LIMBSMITH_MUST_USE int limbsmith_rsa_public_key_init(limbsmith_public_key *key, const uint8_t *n, size_t n_len,
                                                     const uint8_t *e, size_t e_len);

/* Points out at the key's numbers. They lie in the key, and last until it is changed or wiped. n and e start with no
 * zero; d is as long as n, and the others as their primes.
 * Label: tested. */
LIMBSMITH_MUST_USE
int limbsmith_rsa_private_key_components(const limbsmith_private_key *key, limbsmith_rsa_components *out);

/* The same for n and e. The other numbers are null, with a length of 0.
 * Label: tested. */
LIMBSMITH_MUST_USE
int limbsmith_rsa_public_key_components(const limbsmith_public_key *key, limbsmith_rsa_components *out);

/* The length in bytes of the modulus and of every signature, or 0 if this is no key of RSA.
 * Label: tested. */
size_t limbsmith_rsa_signature_len(const limbsmith_public_key *key);

/* out_len must be the length of a signature. Each one is blinded, and verified before it is written.
 * Label: tested, on the proved kernels of big numbers and its hash. */
LIMBSMITH_MUST_USE int limbsmith_rsa_pss_sign(const limbsmith_private_key *key, uint8_t *out, size_t out_len,
                                              const uint8_t *msg, size_t len, int hash, int salt);

/* Label: tested, on the proved kernels of big numbers and its hash. */
LIMBSMITH_MUST_USE int limbsmith_rsa_pss_sign_digest(const limbsmith_private_key *key, uint8_t *out, size_t out_len,
                                                     const uint8_t *digest, size_t digest_len, int hash, int salt);

/* Label: tested, on the proved kernels of big numbers and its hash. */
LIMBSMITH_MUST_USE
int limbsmith_rsa_pss_verify(const limbsmith_public_key *key, const uint8_t *signature, size_t signature_len,
                             const uint8_t *msg, size_t len, int hash, int salt);

/* Label: tested, on the proved kernels of big numbers and its hash. */
LIMBSMITH_MUST_USE
int limbsmith_rsa_pss_verify_digest(const limbsmith_public_key *key, const uint8_t *signature, size_t signature_len,
                                    const uint8_t *digest, size_t digest_len, int hash, int salt);

/* ---- HPKE: RFC 9180. docs/library-hpke.md is the manual. ----
 *
 * The keys choose the KEM: X25519, X448, P-256, P-384 or P-521. sender is null unless the mode authenticates.
 * enc goes from the sender to the recipient, and has limbsmith_hpke_enc_len bytes.
 * Sealing and opening take the buffers of authenticated encryption, above. If the cipher refuses a call, out is zeros,
 * or unchanged if it is msg, and the message does not count. Wipe a context after its last use. */

typedef struct { uint64_t opaque[768]; } limbsmith_hpke_ctx;

enum { LIMBSMITH_HPKE_EXPORT_ONLY = 100 };

/* Room for enc with the KEMs above. A later version may add KEMs that need more, and raise it. */
enum { LIMBSMITH_HPKE_MAX_ENC_LEN = 133 };

typedef struct {
    int hash;              /* Of the KDF: LIMBSMITH_SHA256, LIMBSMITH_SHA384 or LIMBSMITH_SHA512. */
    int aead;              /* A cipher, such as LIMBSMITH_AES128GCM, or LIMBSMITH_HPKE_EXPORT_ONLY. */
    const uint8_t *info;
    size_t info_len;
    const uint8_t *psk;    /* Empty, or a pre-shared key of at least 32 bytes. */
    size_t psk_len;
    const uint8_t *psk_id; /* Empty exactly if psk is. */
    size_t psk_id_len;
} limbsmith_hpke_setup;

/* The length of enc for a LIMBSMITH_KEY_, or 0 if that has no KEM.
 * Label: tested. */
size_t limbsmith_hpke_enc_len(int algorithm);

/* DeriveKeyPair, from a secret seed of at least 32 bytes.
 * Label: tested, on the proved kernels of its curve and hash, assuming the group laws on a Weierstrass curve. */
LIMBSMITH_MUST_USE
int limbsmith_hpke_derive_key(limbsmith_private_key *key, const uint8_t *seed, size_t seed_len, int algorithm);

/* seed is null, or stands in for the system's randomness. It is then secret, and must never be used again.
 * Label: tested, on the proved kernels of its curve, hash and cipher, assuming the group laws on a Weierstrass curve. */
LIMBSMITH_MUST_USE
int limbsmith_hpke_sender_init(limbsmith_hpke_ctx *ctx, uint8_t *enc, size_t enc_len,
                               const limbsmith_hpke_setup *setup, const limbsmith_public_key *recipient,
                               const limbsmith_private_key *sender, const uint8_t *seed, size_t seed_len);

/* Label: tested, on the proved kernels of its curve, hash and cipher, assuming the group laws on a Weierstrass curve. */
LIMBSMITH_MUST_USE
int limbsmith_hpke_receiver_init(limbsmith_hpke_ctx *ctx, const uint8_t *enc, size_t enc_len,
                                 const limbsmith_hpke_setup *setup, const limbsmith_private_key *recipient,
                                 const limbsmith_public_key *sender);

/* Seals a sender's next message, into len + 16 bytes. After 2^96 - 1 it gives LIMBSMITH_ERROR_EXHAUSTED.
 * Label: tested, on the proved kernels of its cipher. */
LIMBSMITH_MUST_USE int limbsmith_hpke_seal(limbsmith_hpke_ctx *ctx, uint8_t *out, const uint8_t *msg, size_t len,
                                           const uint8_t *ad, size_t ad_len);

/* Opens a receiver's next message, into len - 16 bytes.
 * Label: tested, on the proved kernels of its cipher. */
LIMBSMITH_MUST_USE int limbsmith_hpke_open(limbsmith_hpke_ctx *ctx, uint8_t *out, const uint8_t *msg, size_t len,
                                           const uint8_t *ad, size_t ad_len);

/* A secret that both sides can export. out_len is at most 255 digests, and out may not overlap purpose.
 * Label: tested, on the proved kernels of its hash. */
int limbsmith_hpke_export(const limbsmith_hpke_ctx *ctx, uint8_t *out, size_t out_len,
                          const uint8_t *purpose, size_t purpose_len);

/* This and the next three set up a context for one call. An enc that is written may not overlap out.
 * Label: tested, on the proved kernels of its curve, hash and cipher, assuming the group laws on a Weierstrass curve. */
LIMBSMITH_MUST_USE
int limbsmith_hpke_seal_once(uint8_t *out, const uint8_t *msg, size_t len, const uint8_t *ad, size_t ad_len,
                             uint8_t *enc, size_t enc_len, const limbsmith_hpke_setup *setup,
                             const limbsmith_public_key *recipient, const limbsmith_private_key *sender);

/* Label: tested, on the proved kernels of its curve, hash and cipher, assuming the group laws on a Weierstrass curve. */
LIMBSMITH_MUST_USE
int limbsmith_hpke_open_once(uint8_t *out, const uint8_t *msg, size_t len, const uint8_t *ad, size_t ad_len,
                             const uint8_t *enc, size_t enc_len, const limbsmith_hpke_setup *setup,
                             const limbsmith_private_key *recipient, const limbsmith_public_key *sender);

/* Label: tested, on the proved kernels of its curve, hash and cipher, assuming the group laws on a Weierstrass curve. */
LIMBSMITH_MUST_USE
int limbsmith_hpke_send_export(uint8_t *out, size_t out_len, const uint8_t *purpose, size_t purpose_len,
                               uint8_t *enc, size_t enc_len, const limbsmith_hpke_setup *setup,
                               const limbsmith_public_key *recipient, const limbsmith_private_key *sender);

/* Label: tested, on the proved kernels of its curve, hash and cipher, assuming the group laws on a Weierstrass curve. */
LIMBSMITH_MUST_USE
int limbsmith_hpke_receive_export(uint8_t *out, size_t out_len, const uint8_t *purpose, size_t purpose_len,
                                  const uint8_t *enc, size_t enc_len, const limbsmith_hpke_setup *setup,
                                  const limbsmith_private_key *recipient, const limbsmith_public_key *sender);

/* ---- The provider ----
 *
 * A primitive, such as "sha256", has several paths, such as "sha_ni", which give the same results. Its first use
 * picks the best that the processor and the operating system support. Names that are returned last for ever. */

/* The name of a primitive, or null if index is past the last.
 * Label: tested. */
const char *limbsmith_primitive_at(size_t index);

/* The name of the path that runs, or null if there is no such primitive.
 * Label: tested. */
const char *limbsmith_path(const char *primitive);

/* The name of a path in this build, or null if index is past the last. The processor may lack it.
 * Label: tested. */
const char *limbsmith_path_at(const char *primitive, size_t index);

/* Makes the whole process take a path, for tests and benchmarks. Contexts that are ready stay valid.
 * Label: tested. */
int limbsmith_path_force(const char *primitive, const char *path);

#ifdef __cplusplus
}
#endif

#endif
