//! Which images and rows are wanted.

use clap::Args;
use fatlens_core::frontend::{Filters, ObjectKind, Selection};

const HEADING: &str = "Filters (repeat one for any of its values)";

// Images that these leave out are not decoded.
#[derive(Args, Clone)]
struct PlaceFilters {
    /// Only this GPU: sm_90, gfx90a, gfx906:xnack+ or a whole triple
    #[arg(long = "target", value_name = "TARGET", help_heading = HEADING)]
    targets: Vec<String>,

    /// Only this object or unit, and what is inside it
    #[arg(long = "object", value_name = "ID", help_heading = HEADING)]
    objects: Vec<String>,

    /// Only this path in a folder or an archive; * is a wildcard
    #[arg(long = "member", value_name = "PATH", help_heading = HEADING)]
    members: Vec<String>,
}

#[derive(Args, Clone)]
struct KindFilter {
    /// Only images of this kind
    #[arg(long = "kind", value_name = "KIND", value_parser = super::named::<ObjectKind>(), help_heading = HEADING)]
    kinds: Vec<ObjectKind>,
}

#[derive(Args, Clone)]
struct NameFilter {
    /// Only kernels with this name: stored, demangled, or pasted from a profiler; * is a wildcard
    #[arg(long = "name", value_name = "NAME", help_heading = HEADING)]
    names: Vec<String>,
}

// For two files, where a row's id would mean two things.
#[derive(Args, Clone)]
pub struct PairFilters {
    #[command(flatten)]
    places: PlaceFilters,
    #[command(flatten)]
    names: NameFilter,
    #[command(flatten)]
    kinds: KindFilter,
}

#[derive(Args)]
pub struct ImageFilters {
    #[command(flatten)]
    places: PlaceFilters,
    #[command(flatten)]
    kinds: KindFilter,
}

// For commands that read code, where the kind of image is given.
#[derive(Args)]
pub struct CodeFilters {
    #[command(flatten)]
    places: PlaceFilters,

    #[command(flatten)]
    names: NameFilter,

    /// Only the row with this id
    #[arg(long = "id", value_name = "ID", help_heading = HEADING)]
    ids: Vec<String>,
}

// For commands that show PTX where a kernel has both that and SASS.
#[derive(Args)]
pub struct LanguageFilters {
    #[command(flatten)]
    rows: CodeFilters,

    /// Only NVIDIA machine code. Without this, it is shown where nothing else matches
    #[arg(long, help_heading = HEADING)]
    sass: bool,

    /// Only PTX
    #[arg(long, help_heading = HEADING)]
    ptx: bool,
}

#[derive(Args)]
pub struct RowFilters {
    #[command(flatten)]
    rows: CodeFilters,
    #[command(flatten)]
    kinds: KindFilter,
}

impl ImageFilters {
    pub fn selection(self) -> Selection {
        let PlaceFilters { targets, objects, members } = self.places;
        Selection { targets, objects, members, kinds: self.kinds.kinds }
    }
}

impl CodeFilters {
    pub fn filters(self) -> Filters {
        let Self { places: PlaceFilters { targets, objects, members }, names: NameFilter { names }, ids } = self;
        Filters { names, ids, targets, objects, kinds: Vec::new(), members }
    }
}

impl PairFilters {
    pub fn filters(self) -> Filters {
        let Self { places, names, kinds } = self;
        RowFilters { rows: CodeFilters { places, names, ids: Vec::new() }, kinds }.filters()
    }
}

impl LanguageFilters {
    pub fn filters(self) -> Filters {
        let kinds = [self.ptx.then_some(ObjectKind::Ptx), self.sass.then_some(ObjectKind::Cubin)];
        Filters { kinds: kinds.into_iter().flatten().collect(), ..self.rows.filters() }
    }
}

impl RowFilters {
    pub fn filters(self) -> Filters {
        Filters { kinds: self.kinds.kinds, ..self.rows.filters() }
    }
}
