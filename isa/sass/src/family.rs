//! Which targets share a table.

pub struct Family {
    /// The first of them names the table.
    pub targets: &'static [u16],
    pub(crate) packed: &'static [u8],
}

macro_rules! family {
    ($first:literal $(, $other:literal)*) => {
        Family {
            targets: &[$first $(, $other)*],
            packed: include_bytes!(concat!(env!("OUT_DIR"), "/sm_", $first, ".txt")),
        }
    };
}

pub static FAMILIES: [Family; 7] = [
    family!(70, 72),
    family!(75),
    family!(80, 86, 87, 88, 89),
    family!(90),
    family!(100, 103, 110),
    // It has the encoding of sm_100, but other names for many things.
    family!(107),
    family!(120, 121),
];

/// CUDA 12's sm_101 is CUDA 13's sm_110.
pub fn renamed(target: u16) -> u16 {
    if target == 101 { 110 } else { target }
}

impl Family {
    pub fn of(target: u16) -> Option<&'static Self> {
        FAMILIES.iter().find(|family| family.targets.contains(&target))
    }
}
