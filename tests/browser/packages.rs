//! Packages, folders and several files, and narrowing the views to one member.

use std::fs;
use std::io::{Cursor, Write};

use anyhow::Result;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::harness::{Page, column, sample};

const MEMBERS: &str = "#members a";

fn zip_of(members: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in members {
        zip.start_file(path, SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

#[tokio::test]
async fn a_member_narrows_every_view_until_its_filter_is_removed() -> Result<()> {
    let wheel = zip_of([
        ("pkg/cuda.so".into(), fs::read(sample("nvidia/libdemo.so"))?),
        ("pkg/notes.txt".into(), b"no code".to_vec()),
        ("pkg/rocm.so".into(), fs::read(sample("amd/libtwo-zstd.so"))?),
    ])?;
    let page = Page::with_content("pkg.whl", &wheel).await?;
    page.expect(MEMBERS, |paths| paths == ["pkg/cuda.so", "pkg/rocm.so"]).await?;

    page.press("pkg/rocm.so").await?;
    page.expect(".sentence", |texts| texts.iter().any(|text| text.contains("AMD") && !text.contains("NVIDIA"))).await?;
    assert!(page.client.current_url().await?.as_str().contains("member=pkg%2Frocm.so"));
    page.press("Objects").await?;
    page.expect(&column("kind"), |kinds| !kinds.is_empty() && kinds.iter().all(|kind| kind != "cubin")).await?;
    page.press("Kernels").await?;
    page.expect(&column("kind"), |kinds| !kinds.is_empty() && kinds.iter().all(|kind| kind == "amdgpu")).await?;

    page.press("In pkg/rocm.so").await?;
    page.expect_text(&column("kind"), "cubin").await
}

#[tokio::test]
async fn thousands_of_members_draw_only_a_screenful() -> Result<()> {
    let ptx = b".version 8.0\n.target sm_80\n.address_size 64\n.entry k()\n{\nret;\n}\n";
    let page = Page::with_content("many.zip", &zip_of((0..2000).map(|n| (format!("{n}.ptx"), ptx.to_vec())))?).await?;
    page.expect_text("#members [role=columnheader]", "2,000 members").await?;
    page.expect(MEMBERS, |paths| (5..100).contains(&paths.len())).await.map(drop)
}

#[tokio::test]
async fn several_files_are_members_in_the_order_of_their_names() -> Result<()> {
    let page = Page::new().await?;
    let paths = ["amd/libtwo.so", "nvidia/libdemo.so"].map(|name| sample(name).display().to_string());
    page.type_into("input[type=file]", &paths.join("\n")).await?;
    page.expect_text(".file-name", "2 files").await?;
    page.expect(MEMBERS, |paths| paths == ["libdemo.so", "libtwo.so"]).await.map(drop)
}

#[tokio::test]
async fn a_chosen_folder_gives_paths_relative_to_it() -> Result<()> {
    let parent = tempfile::tempdir()?;
    let folder = parent.path().join("build");
    fs::create_dir_all(folder.join("lib"))?;
    fs::copy(sample("nvidia/libdemo.so"), folder.join("lib/a.so"))?;
    fs::copy(sample("amd/libtwo.so"), folder.join("z.so"))?;
    let page = Page::new().await?;
    page.type_into("#folder", &folder.to_string_lossy()).await?;
    page.expect_text(".file-name", "build").await?;
    page.expect(MEMBERS, |paths| paths == ["lib/a.so", "z.so"]).await.map(drop)
}

#[tokio::test]
async fn each_container_gives_the_kernels_of_the_bare_library() -> Result<()> {
    let page = Page::with_sample("nvidia/after.so").await?;
    let kernels = async |name: &str| {
        page.expect_text("header", name).await?;
        page.expect_state("done").await?;
        page.press("Kernels").await?;
        page.expect(&column("demangled"), |names| names.len() == 9).await
    };
    let bare = kernels("after.so").await?;
    let streams = ["k.tar.xz", "k.tar.bz2", "k.tar.lz4", "k.so.xz", "k-bzip2.zip"];
    for name in streams.into_iter().chain(["k.deb", "k.rpm", "k.pyz", "self-extractor", "oci.tar.gz", "docker.tar.gz"])
    {
        page.choose_file(&sample(&format!("packages/{name}"))).await?;
        assert_eq!(kernels(name).await?, bare, "{name}");
    }
    Ok(())
}

#[tokio::test]
async fn files_that_point_to_others_are_whole_beside_them() -> Result<()> {
    let groups = [
        ["packages/thin.a", "nvidia/kernels.o", "nvidia/rdc_callee.o"],
        ["packages/libkpacked.so", "packages/gfx1100.kpack", "packages/gfx942.kpack"],
    ];
    for names in groups {
        let page = Page::new().await?;
        page.type_into("input[type=file]", &names.map(|name| sample(name).display().to_string()).join("\n")).await?;
        page.expect_text("header", "read completely").await?;
        page.expect_text(".sentence", "kernels").await?;
    }
    Ok(())
}
