//! Values as bytes. Only processes that have proved the secret and the version are listened to, so
//! bytes that do not decode are a bug.

use serde::{Deserialize, Serialize};

pub(crate) fn put<T: Serialize + ?Sized>(value: &T, bytes: &mut Vec<u8>) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("plain values can be encoded");
}

pub(crate) fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    put(value, &mut bytes);
    bytes
}

/// Takes the first value off `bytes`.
pub(crate) fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> T {
    let value;
    (value, *bytes) = postcard::take_from_bytes(bytes).expect("peers send what they have encoded");
    value
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(mut bytes: &'a [u8]) -> T {
    take(&mut bytes)
}

/// The values that were put one after another.
pub(crate) fn each<'a, T: Deserialize<'a>>(mut bytes: &'a [u8]) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || (!bytes.is_empty()).then(|| take(&mut bytes)))
}
