pub const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
