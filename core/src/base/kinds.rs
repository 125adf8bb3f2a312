//! The words for what a file, a unit or an object is, and for how far it was read.

use crate::base::prelude::*;

named_enum! {
    /// What a file or member is, by its content.
    #[derive(strum::EnumIter)]
    pub enum Format {
        Elf, Pe, Coff, Ar, Zip, Tar, Gzip, Zstd, CudaFatbin, HipBundle, OffloadBinary, Ptx, AmdgpuAssembly, Folder,
        Xz, Bzip2, Lz4, Rpm, Cpio, Kpack, Spirv,
        /// Binary, and of no known format. GPU code was found in it by scanning.
        Data,
    }
}

named_enum! {
    pub enum UnitKind { CudaFatbin, HipBundle, OffloadBinary, Image, Kpack }
}

named_enum! {
    #[derive(Default)]
    pub enum ObjectKind {
        Ptx, Cubin, Amdgpu, LtoIr, Ascend, Host,
        #[default]
        Unknown,
        HipBundle, CudaGroup, Member, NativeSection, Spirv,
    }
}

impl ObjectKind {
    pub fn is_container(self) -> bool {
        matches!(self, Self::HipBundle | Self::CudaGroup | Self::Member)
    }

    pub fn is_gpu_image(self) -> bool {
        !self.is_container() && !matches!(self, Self::Host | Self::NativeSection)
    }

    pub fn is_machine_code(self) -> bool {
        matches!(self, Self::Cubin | Self::Amdgpu | Self::Ascend)
    }
}

named_enum! {
    /// How the target that a container states relates to the one that the image states.
    pub enum Consistency { Unexamined, SingleSource, Consistent, BaseOnly, Conflict, Unknown }
}

named_enum! {
    pub enum Compression { None, Lz4, Zstd, Zlib, Unsupported, Xz, Bzip2 }
}

named_enum! {
    /// How far an object was read.
    pub enum Inspection { Inventory, NotSelected, Complete, Partial, Unsupported, Malformed, Capacity }
}

impl Inspection {
    /// Whether something that was asked for is missing.
    pub fn is_gap(self) -> bool {
        self > Self::Complete
    }
}
