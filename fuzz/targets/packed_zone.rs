//! Stored zones. The target appends the checksum, or no mutation would get past it.

#![no_main]

use ta_dbm::{Word, Zone};

fn read<W: Word>(dimension: usize, bytes: &[u8]) {
    if let Ok(zone) = Zone::<W>::from_bytes(dimension, bytes) {
        assert_eq!(zone.to_bytes(), bytes, "a zone has one byte form");
    }
}

libfuzzer_sys::fuzz_target!(|unsealed: &[u8]| {
    let sealed = [unsealed, &crc32fast::hash(unsealed).to_le_bytes()].concat();
    // Reading is cubic in the dimension, and larger ones bring no new case.
    let dimension = unsealed.get(4).map_or(1, |low_byte| usize::from(*low_byte % 32));
    for bytes in [unsealed, &sealed] {
        read::<i16>(dimension, bytes);
        read::<i32>(dimension, bytes);
        read::<i64>(dimension, bytes);
    }
});
