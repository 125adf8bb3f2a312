//! The fatlens page.

fn main() {}
