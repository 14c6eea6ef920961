//! Hashes that are stored, and so must be the same on every machine and in every release.

/// A short name that depends only on the bytes.
pub(crate) fn content_id(bytes: &[u8]) -> String {
    hmac_sha256::Hash::hash(bytes)[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Quick enough to take of every case.
pub(crate) fn quick_hash(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}
