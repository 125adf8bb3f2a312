//! `fatlens open`, which serves the page and one file.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use anyhow::{Context, Result};
use url::Url;

use crate::harness::{Page, built_url, sample};

struct Served(Child, Url);

impl Served {
    fn start(name: &str) -> Result<Self> {
        let page = Url::parse(&built_url()?)?.to_file_path().ok().context("the page is no file")?;
        let mut command = escargot::CargoBuild::new().package("fatlens").bin("fatlens").run()?.command();
        command.args(["open", "--no-browser"]).arg(sample(name)).env("FATLENS_PAGE", page);
        let (mut child, mut address) = (command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?, String::new());
        BufReader::new(child.stdout.take().context("it has no output")?).read_line(&mut address)?;
        Ok(Self(child, Url::parse(address.trim())?))
    }

    fn get(&self, path: &str) -> Result<Vec<u8>> {
        let (mut stream, mut reply) = (TcpStream::connect(&*self.1.socket_addrs(|| None)?)?, Vec::new());
        write!(stream, "GET {path} HTTP/1.0\r\n\r\n")?;
        stream.read_to_end(&mut reply)?;
        Ok(reply)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[tokio::test]
async fn the_file_opens_in_a_page_that_still_may_connect_nowhere() -> Result<()> {
    let (served, page) = (Served::start("nvidia/after.so")?, Page::new().await?);
    page.client.goto(served.1.as_str()).await?;
    page.expect_count("iframe", 1).await?;
    page.client.enter_frame(0).await?;
    page.expect_text(".sentence", "3 kernels").await?;
    let fetched = "const done = arguments[0]; fetch('file').then(() => done('fetched'), () => done('refused'))";
    assert_eq!(page.client.execute_async(fetched, Vec::new()).await?, "refused");
    Ok(())
}

#[test]
fn only_that_file_is_served_and_only_with_the_token() -> Result<()> {
    let (served, other) = (Served::start("nvidia/after.so")?, Served::start("nvidia/before.so")?);
    let own = served.1.path();
    assert_eq!(served.1.host_str(), Some("127.0.0.1"));
    assert!(served.get(&format!("{own}file"))?.ends_with(&std::fs::read(sample("nvidia/after.so"))?));
    for path in
        ["/".into(), "/file".into(), "//file".into(), format!("{}file", other.1.path()), format!("{own}../before.so")]
    {
        assert!(served.get(&path)?.starts_with(b"HTTP/1.0 404"), "{path}");
    }
    Ok(())
}
