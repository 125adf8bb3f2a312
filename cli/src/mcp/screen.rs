//! Gets a request whose `params` is no object past `rmcp`, which would answer it without its id.

use std::io;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream};

/// What such a request is sent on as, for the server to refuse.
pub const MALFORMED: &str = "fatlens/malformed-params";
/// A longer line passes unseen.
const LINE_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
struct Request<'a> {
    id: Value,
    #[serde(rename = "method")]
    _method: IgnoredAny,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
}

pub fn screened(input: impl AsyncRead + Unpin + Send + 'static) -> DuplexStream {
    let (near, far) = tokio::io::duplex(1 << 16);
    tokio::spawn(pass_on(input, near));
    far
}

async fn pass_on(input: impl AsyncRead + Unpin, mut output: DuplexStream) -> io::Result<()> {
    let (mut input, mut line) = (BufReader::new(input), Vec::new());
    while (&mut input).take(LINE_BYTES).read_until(b'\n', &mut line).await? > 0 {
        if let Ok(Request { id, params: Some(params), .. }) = serde_json::from_slice(&line)
            && !params.get().starts_with('{')
        {
            line = format!("{}\n", json!({ "jsonrpc": "2.0", "id": id, "method": MALFORMED })).into();
        }
        output.write_all(&line).await?;
        line.clear();
    }
    Ok(())
}
