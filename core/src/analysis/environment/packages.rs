//! Which package each file belongs to, by the lists that pip and conda keep, or else by its path.

use hashbrown::HashMap;

use crate::analysis::runtime::TextFile;
use crate::base::id::InputId;
use crate::base::prelude::*;
use crate::base::words::file_name;
use crate::report::Report;
use crate::source::Inputs;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Package {
    pub name: String,
    pub version: Option<String>,
}

pub struct Packages {
    installed: Vec<Package>,
    /// For each file that may hold code, its place in `installed`.
    owners: HashMap<Arc<str>, Option<usize>>,
    file_name: String,
}

#[derive(Deserialize)]
struct CondaRecord {
    name: String,
    version: String,
    files: Vec<String>,
}

impl Package {
    /// From `NAME-VERSION`, with perhaps more after another dash, as wheels and their `.dist-info` are named.
    fn of_wheel(stem: &str) -> Self {
        let mut parts = stem.split('-');
        Self { name: parts.next().unwrap_or(stem).replace('_', "-"), version: parts.next().map(String::from) }
    }

    fn of_archive(name: &str) -> Option<Self> {
        let of_conda = || {
            let mut parts = name.strip_suffix(".conda")?.rsplitn(3, '-').skip(1).map(String::from);
            Some(Self { version: parts.next(), name: parts.next()? })
        };
        name.strip_suffix(".whl").map(Self::of_wheel).or_else(of_conda)
    }
}

impl Packages {
    pub fn read(report: &Report, inputs: &dyn Inputs) -> Self {
        let members =
            report.entries.iter().chain(&report.members_without_code).filter_map(|entry| entry.object.member.clone());
        let owners = members.map(|member| (member, None)).collect();
        let mut packages = Self { installed: Vec::new(), owners, file_name: report.artifact.name.clone() };
        for (index, input) in report.inputs.iter().enumerate() {
            let text = || TextFile::read(inputs, InputId(index), input).ok();
            let folder = &input.path[..input.path.len() - file_name(&input.path).len()];
            let (root, folder) =
                folder.trim_end_matches('/').rsplit_once('/').unwrap_or(("", folder.trim_end_matches('/')));
            if let Some(stem) = folder.strip_suffix(".dist-info").filter(|_| input.path.ends_with("/RECORD"))
                && let Some(record) = text()
            {
                // Each line is PATH,HASH,SIZE.
                let paths = record.text().lines().filter_map(|line| line.rsplitn(3, ',').nth(2));
                packages.claim(Package::of_wheel(stem), root, paths.map(|path| path.trim_matches('"')));
            } else if folder == "conda-meta"
                && let Some(Ok(CondaRecord { name, version, files })) =
                    text().map(|file| serde_json::from_str(file.text()))
            {
                packages.claim(Package { name, version: Some(version) }, root, files.iter().map(String::as_str));
            }
        }
        packages
    }

    fn claim<'p>(&mut self, package: Package, root: &str, paths: impl Iterator<Item = &'p str>) {
        let mut path = String::new();
        for relative in paths {
            path.clear();
            path.extend([root, if root.is_empty() { "" } else { "/" }, relative]);
            if let Some(owner) = self.owners.get_mut(path.as_str()) {
                owner.get_or_insert(self.installed.len());
            }
        }
        self.installed.push(package);
    }

    /// Whether these are an environment, in which a library that none of them has is missing.
    pub fn are_installed(&self) -> bool {
        !self.installed.is_empty()
    }

    pub fn of(&self, member: Option<&str>) -> Package {
        let (path, unversioned) =
            (member.unwrap_or_default(), |name: &str| Package { name: name.into(), version: None });
        // A member of an archive belongs to the package that has the archive.
        let mut files = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
        let listed = files.find_map(|file| Some(self.installed[(*self.owners.get(file)?)?].clone()));
        let archive = || [self.file_name.as_str()].into_iter().chain(path.split('/')).find_map(Package::of_archive);
        listed.or_else(archive).unwrap_or_else(|| match path.rsplit_once("-packages/") {
            Some((_, inside)) => unversioned(inside.split('/').next().unwrap_or(inside)),
            None if self.are_installed() && !path.starts_with('/') => {
                unversioned(path.split('/').next().unwrap_or(path))
            }
            None => unversioned(member.unwrap_or(&self.file_name)),
        })
    }
}
