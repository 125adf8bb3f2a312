//! What is on screen, as one value mirrored in the URL fragment, so that links, Back and Forward work.

use fatlens_core::frontend::{Change, Grouping, Id, KernelId, ObjectId, ObjectKind, SizeMeasure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use crate::browser;

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "lowercase")]
pub enum Tab {
    #[default]
    Overview,
    Kernels,
    Objects,
    Code,
    Compatibility,
    Runtime,
    Size,
    Diff,
    Search,
}

impl Tab {
    pub fn label(self) -> &'static str {
        self.into()
    }

    /// Whether it shows only the chosen member.
    pub fn is_narrowed(self) -> bool {
        !matches!(self, Self::Code | Self::Compatibility | Self::Diff)
    }
}

/// Each tab uses the fields that it has a meaning for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewState {
    pub tab: Tab,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub search: String,
    /// Narrows the overview and the tables to this member of a package or folder.
    pub member: Option<String>,
    pub target: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub driver: String,
    pub kind: Option<ObjectKind>,
    /// Narrows a table to this object.
    pub object: Option<ObjectId>,
    /// Whether a table has the relocatable copies too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub relocatable: bool,
    /// Whether the table of kernels shows what their code uses.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub uses: bool,
    /// Whether a search takes either letter case.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub any_case: bool,
    /// The field that a table is grouped by.
    pub group: Option<String>,
    pub change: Option<Change>,
    /// The selected row of a table whose rows have no ids.
    pub row: Option<usize>,
    /// A field, after `-` for downwards.
    pub sort: Option<String>,
    /// The row with the detail pane, or the module in the code viewer.
    pub selected: Option<Id>,
    /// The byte of that module to show.
    pub offset: Option<u64>,
    /// The compiled kernel whose code was asked for.
    pub kernel: Option<KernelId>,
    pub by: Option<Grouping>,
    /// The names that the treemap is zoomed into, a line each.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub zoom: String,
    pub measure: Option<SizeMeasure>,
    /// Whether identical images and kernels are listed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub duplicates: bool,
    /// The launch that occupancy is worked out for.
    pub block: Option<u32>,
    pub dynamic_shared: Option<u32>,
    pub place: Option<Place>,
}

impl ViewState {
    pub fn of(tab: Tab) -> Self {
        Self { tab, ..Self::default() }
    }

    pub fn selecting(&self, tab: Tab, id: &Id) -> Self {
        Self { selected: Some(id.clone()), ..self.beside(tab) }
    }

    /// Another tab, narrowed to the same member.
    pub fn beside(&self, tab: Tab) -> Self {
        Self { member: self.member.clone(), ..Self::of(tab) }
    }

    pub fn href(&self) -> String {
        format!("#{}", serde_urlencoded::to_string(self).unwrap_or_default())
    }

    fn parse(href: &str) -> Self {
        serde_urlencoded::from_str(href.trim_start_matches('#')).unwrap_or_default()
    }

    pub fn in_address_bar() -> Self {
        Self::parse(&browser::window().location().hash().unwrap_or_default())
    }
}

/// A tab's own part of the view, which is too intricate to spell out in an address.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Place(String);

impl Place {
    pub fn of(value: &impl Serialize) -> Self {
        Self(hex::encode(postcard::to_allocvec(value).unwrap_or_default()))
    }

    pub fn open<T: DeserializeOwned>(&self) -> Option<T> {
        postcard::from_bytes(&hex::decode(&self.0).ok()?).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_survives_its_link() {
        let view = ViewState {
            search: "a&b=c #1 <T>".into(),
            target: Some("gfx906:xnack+".into()),
            kind: Some(ObjectKind::LtoIr),
            relocatable: true,
            offset: Some(1 << 40),
            place: Some(Place::of(&[1, 2])),
            ..ViewState::default().selecting(Tab::Kernels, &"3.12.0".parse().unwrap())
        };
        assert_eq!(ViewState::parse(&view.href()), view);
        assert_eq!(ViewState::of(Tab::Code).href(), "#tab=code");
    }

    #[test]
    fn a_damaged_link_gives_the_overview() {
        assert_eq!(ViewState::parse("#tab=kernels&selected=x"), ViewState::default());
    }
}
