//! Joins Trunk's output into one HTML file, under a policy that lets it connect nowhere.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::GzEncoder};
use lzma_rust2::{LzmaOptions, LzmaWriter};
use sha2::{Digest, Sha256};

/// Fills the two marked places of `index.html`. `www/start-page.js` unpacks the assets.
pub fn page(parts: &Path, www: &Path) -> Result<String> {
    let base64 = text(&www.join("base64.js"))?;
    let script = text(&parts.join("fatlens-web.js"))? + &base64 + &text(&www.join("start-page.js"))?;
    ensure!(!script.contains("</script"), "the script would end its own element");
    let worker_script = text(&parts.join("worker.js"))? + &text(&www.join("start-worker.js"))?;
    let unpacker_script = text(&parts.join("unpacker.js"))? + &base64 + &text(&www.join("start-unpacker.js"))?;
    let icon = BASE64_STANDARD.encode(bytes(&www.join("icon.svg"))?);

    let head = format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{}\">\n\
         <link rel=\"icon\" href=\"data:image/svg+xml;base64,{icon}\">",
        policy(&script)
    );
    let body = [
        gzipped("unpacker-script", unpacker_script.as_bytes())?,
        gzipped("unpacker-wasm", &bytes(&parts.join("unpacker_bg.wasm"))?)?,
        packed("worker-wasm", &bytes(&parts.join("worker_bg.wasm"))?)?,
        gzipped("worker-script", worker_script.as_bytes())?,
        gzipped("page-wasm", &bytes(&parts.join("fatlens-web_bg.wasm"))?)?,
        gzipped("example", &bytes(&parts.join("libdemo.so"))?)?,
        format!("<script type=\"module\">{script}</script>"),
    ];
    let html = fill(&text(&parts.join("index.html"))?, "<!-- policy and icon -->", &head)?;
    fill(&html, "<!-- assets and script -->", &body.join("\n"))
}

pub fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// Workers come from blobs alone, because one loaded from a URL would not inherit this policy.
fn policy(script: &str) -> String {
    let hash = BASE64_STANDARD.encode(Sha256::digest(script));
    format!(
        "default-src 'none'; script-src 'sha256-{hash}' 'wasm-unsafe-eval'; worker-src blob:; \
         style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
    )
}

/// Zopfli's gzip is a few percent smaller, and as quick to unpack.
fn gzipped(id: &str, bytes: &[u8]) -> Result<String> {
    let options = zopfli::Options { iteration_count: 3_u64.try_into()?, ..zopfli::Options::default() };
    let mut packed = Vec::new();
    zopfli::compress(options, zopfli::Format::Gzip, bytes, &mut packed)?;
    let packed = BASE64_STANDARD.encode(packed);
    Ok(format!("<script type=\"application/gzip\" id=\"{id}\">{packed}</script>"))
}

/// LZMA packs code a quarter smaller than gzip, and is slower to unpack. The page is drawn without waiting for it.
fn packed(id: &str, bytes: &[u8]) -> Result<String> {
    let size = bytes.len();
    // Wasm has no alignment for `pb` to follow.
    let options = LzmaOptions {
        dict_size: size.try_into()?,
        pb: 0,
        nice_len: LzmaOptions::NICE_LEN_MAX,
        ..LzmaOptions::with_preset(9)
    };
    let mut encoder = LzmaWriter::new_use_header(Vec::new(), &options, Some(size as u64))?;
    encoder.write_all(bytes)?;
    let packed = BASE64_STANDARD.encode(encoder.finish()?);
    Ok(format!("<script type=\"application/x-lzma\" id=\"{id}\" data-size=\"{size}\">{packed}</script>"))
}

fn fill(html: &str, marker: &str, content: &str) -> Result<String> {
    ensure!(html.contains(marker), "index.html lacks {marker}");
    Ok(html.replacen(marker, content, 1))
}

fn bytes(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Browsers hash a script after turning CRLF into LF.
fn text(path: &Path) -> Result<String> {
    Ok(String::from_utf8(bytes(path)?)?.replace("\r\n", "\n"))
}
