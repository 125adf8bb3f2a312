//! Ends a browser's driver.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::Child;

/// Killing a driver alone would leave its browser running.
pub fn ask_to_close(driver: SocketAddr, request: &str) {
    if let Ok(mut stream) = TcpStream::connect(driver) {
        let _ = stream.write_all(format!("{request} HTTP/1.1\r\nHost: {driver}\r\n\r\n").as_bytes());
        let _ = stream.read(&mut [0]);
    }
}

pub fn end(child: &mut Child) {
    let _ = child.kill();
    let _ = child.wait();
}
