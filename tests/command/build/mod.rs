//! Small valid inputs, written from the formats' layouts. A test changes one thing in them.

/// Joins byte strings and little-endian numbers.
macro_rules! bytes {
    ($($part:expr),* $(,)?) => { [$(crate::build::Bytes::bytes(&$part)),*].concat() };
}

pub mod bombs;
pub mod bundle;
pub mod code_object;
pub mod cubin;
pub mod elf;
pub mod fatbin;
pub mod host;
#[path = "../../library/pack.rs"]
pub mod pack;
pub mod pe;
pub mod ptx;

trait Bytes {
    fn bytes(&self) -> Vec<u8>;
}

macro_rules! implement_bytes {
    ($method:ident: $($kind:ty),*) => {$(
        impl Bytes for $kind {
            fn bytes(&self) -> Vec<u8> {
                self.$method().to_vec()
            }
        }
    )*};
}
implement_bytes!(to_le_bytes: u8, u16, u32, u64);
implement_bytes!(as_bytes: &str, String);
implement_bytes!(as_slice: Vec<u8>);

fn zeros(count: usize) -> Vec<u8> {
    vec![0; count]
}

fn padded(mut bytes: Vec<u8>, alignment: usize) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(alignment), 0);
    bytes
}
