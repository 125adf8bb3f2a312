//! Holds fatlens's account of a package against the vendors'. Every allowed difference is decided here.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;

use super::model::{Description, Digest, Kernel, Kind, Reference};
use super::subject::{Object, ObjectKind};
use super::tally::{Aspect, Check, Explanation, Tally};
use super::vendor::{Account, Form, Route};
use crate::corpus::Package;

pub struct Judge<'a> {
    pub package: &'a Package,
    pub objects: &'a [Object],
    pub account: &'a Account,
    pub tally: &'a mut Tally,
}

#[derive(Default)]
struct Copies {
    ours: usize,
    theirs: usize,
}

/// The checks of one kernel.
struct Checks<'a> {
    tally: &'a mut Tally,
    kind: Kind,
    place: [&'a str; 3],
}

impl<'a> Judge<'a> {
    pub fn run(&mut self) {
        self.compare_images();
        self.compare_counts();
        for object in self.objects {
            self.require_complete(object);
            if let (ObjectKind::Image(kind), Some(description)) = (&object.kind, self.description(object)) {
                self.compare_kernels(*kind, object, description);
            }
        }
    }

    fn description(&self, object: &Object) -> Option<&'a Description> {
        self.account.descriptions.get(object.sha256.as_ref()?)
    }

    fn compare_images(&mut self) {
        let mut copies: BTreeMap<(Kind, Option<&Digest>), Copies> = BTreeMap::new();
        for object in self.objects {
            if let ObjectKind::Image(kind) = object.kind {
                copies.entry((kind, object.sha256.as_ref())).or_default().ours += 1;
            }
        }
        for image in &self.account.images {
            copies.entry((image.kind, Some(&image.digest))).or_default().theirs += 1;
            match image.route {
                Route::Carved(Form::Fatbin) => self.tally.explain(Explanation::FatbinMissed, 1),
                Route::Carved(Form::ZstdFrame) => self.tally.explain(Explanation::FrameMissed, 1),
                Route::Carved(Form::CompressedBundle | Form::Image(_)) | Route::Library => {}
            }
        }
        for ((kind, digest), Copies { ours, theirs }) in copies {
            let check = Check { kind: Some(kind), aspect: Aspect::Digest };
            self.tally.compare(check, &(self.package.name, digest), ours, theirs);
        }
    }

    /// Guards against both sides missing the same code.
    fn compare_counts(&mut self) {
        let kernel_counts: HashMap<&Digest, usize> =
            self.objects.iter().filter_map(|object| Some((object.sha256.as_ref()?, object.kernels.len()))).collect();
        for count in self.package.counts {
            let images =
                self.account.images.iter().filter(|image| {
                    image.kind != Kind::Ptx && image.origin.to_string_lossy().ends_with(count.path_end)
                });
            let ours: usize = images.filter_map(|image| kernel_counts.get(&image.digest)).sum();
            let check = Check { kind: None, aspect: Aspect::KernelCount };
            self.tally.compare(check, &[self.package.name, count.path_end], ours, count.kernels);
        }
    }

    fn require_complete(&mut self, object: &Object) {
        if object.target.as_deref() == Some("spir64_gen") {
            return self.tally.explain(Explanation::Sycl, 1);
        }
        let place = (self.package.name, &object.id, &object.limitations);
        self.tally.compare(Check { kind: None, aspect: Aspect::Inspection }, &place, &*object.inspection, "complete");
    }

    fn compare_kernels(&mut self, kind: Kind, object: &Object, description: &Description) {
        self.tally.explain(Explanation::DeviceFunction, description.device_functions);
        self.tally.explain(Explanation::OldCuobjdump, description.needs_old_cuobjdump.into());
        let mut by_name: BTreeMap<&str, (Vec<&Kernel>, Vec<&Reference>)> = BTreeMap::new();
        object.kernels.iter().for_each(|ours| by_name.entry(&ours.name).or_default().0.push(ours));
        description.kernels.iter().for_each(|theirs| by_name.entry(&theirs.kernel.name).or_default().1.push(theirs));
        let compiled = if kind == Kind::Ptx { self.nearest_cubin_kernels(object) } else { HashMap::new() };
        for (name, (ours, theirs)) in by_name {
            let mut checks = Checks { tally: self.tally, kind, place: [self.package.name, &object.id, name] };
            checks.equal(Aspect::Names, ours.len(), theirs.len());
            for (ours, theirs) in ours.into_iter().zip(theirs) {
                match kind {
                    Kind::Cubin => checks.cubin(ours, theirs, description.is_relocatable),
                    Kind::Ptx => checks.ptx(ours, compiled.get(name).copied()),
                    Kind::Amdgpu => checks.amdgpu(ours, theirs),
                    Kind::Ascend => checks.equal(Aspect::CodeBytes, ours.code_bytes, theirs.kernel.code_bytes),
                }
            }
        }
    }

    /// cuobjdump's account of the cubin, in the fatbin of `ptx`, whose target is nearest to that of `ptx`.
    fn nearest_cubin_kernels(&self, ptx: &Object) -> HashMap<&'a str, &'a Kernel> {
        let number = |object: &Object| -> u32 {
            let target = object.target.as_deref().unwrap_or_default();
            target.trim_matches(|letter: char| !letter.is_ascii_digit()).parse().unwrap_or(0)
        };
        let is_sibling = |other: &&Object| other.unit_id == ptx.unit_id && other.kind == ObjectKind::Image(Kind::Cubin);
        let nearest = self.objects.iter().filter(is_sibling).min_by_key(|cubin| number(cubin).abs_diff(number(ptx)));
        let kernels = nearest.and_then(|cubin| self.description(cubin)).into_iter().flat_map(|cubin| &cubin.kernels);
        kernels.map(|reference| (reference.kernel.name.as_str(), &reference.kernel)).collect()
    }
}

impl Checks<'_> {
    fn equal<Value: PartialEq + Debug>(&mut self, aspect: Aspect, ours: Value, theirs: Value) {
        self.tally.compare(Check { kind: Some(self.kind), aspect }, &self.place, ours, theirs);
    }

    fn machine_code(&mut self, ours: &Kernel, theirs: &Kernel) {
        self.equal(Aspect::Registers, &ours.registers, &theirs.registers);
        self.equal(Aspect::Shared, ours.shared_bytes, theirs.shared_bytes);
        self.equal(Aspect::Parameters, &ours.parameters, &theirs.parameters);
        self.equal(Aspect::ParameterBytes, ours.parameter_bytes, theirs.parameter_bytes);
        self.equal(Aspect::MaxThreads, ours.max_threads, theirs.max_threads);
    }

    fn cubin(&mut self, ours: &Kernel, reference: &Reference, is_relocatable: bool) {
        let theirs = &reference.kernel;
        self.machine_code(ours, theirs);
        self.equal(Aspect::ConstantBanks, &ours.constant_banks, &theirs.constant_banks);
        self.equal(Aspect::CodeBytes, ours.code_bytes, theirs.code_bytes);
        let has_frame = reference.frame_bytes.is_some_and(|bytes| bytes > 0);
        if is_relocatable && has_frame && theirs.private_bytes == Some(0) {
            self.tally.explain(Explanation::RelocatableStack, 1);
            self.equal(Aspect::Stack, ours.private_bytes, reference.frame_bytes);
        } else {
            self.equal(Aspect::Stack, ours.private_bytes, theirs.private_bytes);
        }
        if has_frame && ours.spills.instructions.is_none() && theirs.spills.instructions == Some(0) {
            self.tally.explain(Explanation::SpillsUnknown, 1);
        } else {
            self.equal(Aspect::Spills, &ours.spills, &theirs.spills);
        }
    }

    fn ptx(&mut self, ours: &Kernel, compiled: Option<&Kernel>) {
        let Some(compiled) = compiled else { return self.tally.explain(Explanation::PtxWithoutCubin, 1) };
        let layout = |kernel: &Kernel| -> Option<Vec<_>> {
            Some(kernel.parameters.as_ref()?.iter().map(|parameter| [parameter.offset, parameter.size]).collect())
        };
        self.equal(Aspect::Parameters, layout(ours), layout(compiled));
        self.equal(Aspect::ParameterBytes, ours.parameter_bytes, compiled.parameter_bytes);
    }

    fn amdgpu(&mut self, ours: &Kernel, reference: &Reference) {
        let theirs = &reference.kernel;
        self.machine_code(ours, theirs);
        self.equal(Aspect::Stack, ours.private_bytes, theirs.private_bytes);
        self.equal(Aspect::Spills, &ours.spills, &theirs.spills);
        self.equal(Aspect::WavefrontSize, ours.wavefront_size, theirs.wavefront_size);
        if theirs.code_bytes == Some(0) && ours.code_bytes > Some(0) {
            self.tally.explain(Explanation::SizelessSymbol, 1);
        } else {
            self.equal(Aspect::CodeBytes, ours.code_bytes, theirs.code_bytes);
        }
        self.tally.explain(Explanation::ReservedBits, theirs.has_odd_bits.into());
        self.equal(Aspect::OddBits, ours.has_odd_bits, theirs.has_odd_bits);
        // Two missing blocks must not pass as equal.
        let printed = ours.descriptor.as_deref().unwrap_or("no block");
        self.equal(Aspect::Descriptor, Some(printed), theirs.descriptor.as_deref());
    }
}
