//! `fatlens mcp`.

use std::io;
use std::num::NonZeroUsize;

use clap::Args;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::arguments::Effort;
use crate::exit::{Done, Failure};
use crate::mcp::{Bound, Server, screened};

pub const EXAMPLES: &str = r#"Examples:
  fatlens mcp --keep-reports 4

In an assistant's settings:
  {"mcpServers": {"fatlens": {"command": "fatlens", "args": ["mcp"]}}}"#;

#[derive(Args)]
pub struct Arguments {
    /// Keep this many reports; the least recently used goes first
    #[arg(long, value_name = "N", default_value = "16")]
    keep_reports: NonZeroUsize,
    /// Keep this many bytes of reports, with their PTX text
    #[arg(long, value_name = "BYTES", default_value_t = 2 << 30)]
    keep_bytes: u64,
    #[command(flatten)]
    effort: Effort,
}

pub fn run(Arguments { keep_reports, keep_bytes, effort }: Arguments) -> Done {
    let server = Server::new(effort.reader(), Bound { reports: keep_reports.get(), bytes: keep_bytes });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(async {
        match server.serve((screened(tokio::io::stdin()), tokio::io::stdout())).await {
            Ok(service) => service.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    });
    // A read that is still running has no one to answer.
    runtime.shutdown_background();
    served.map_err(Failure::Protocol)
}
