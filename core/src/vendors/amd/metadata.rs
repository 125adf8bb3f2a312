//! Kernels from a metadata tree: HSA's from V3 on, the YAML of V2, and PAL's pipelines.

use hashbrown::HashMap;

use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, malformed, partial};
use crate::base::limits::Limit;
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::formats::tree::Item;
use crate::report::{Kernel, Launch, Name, Object, Parameter, ParameterName, Place, Spills};

/// Value kinds are kept as references to these, so that millions of arguments allocate nothing.
#[rustfmt::skip]
const VALUE_KINDS: &[&str] = &[
    "by_value", "global_buffer", "hidden_none", "hidden_global_offset_x", "hidden_global_offset_y",
    "hidden_global_offset_z", "hidden_block_count_x", "hidden_block_count_y", "hidden_block_count_z",
    "hidden_group_size_x", "hidden_group_size_y", "hidden_group_size_z", "hidden_remainder_x", "hidden_remainder_y",
    "hidden_remainder_z", "hidden_grid_dims", "hidden_multigrid_sync_arg", "hidden_hostcall_buffer",
];

pub struct Reader<'r> {
    /// Says in which section some bytes of the metadata are.
    pub place: &'r dyn Fn(Span) -> Place,
    pub memory: &'r MemoryBudget,
    pub kernels: &'r mut Vec<Kernel>,
    pub object: &'r mut Object,
    /// The instances of a template mostly have the same arguments, byte for byte.
    pub argument_lists: HashMap<&'r [u8], Arc<[Parameter]>>,
}

impl<'r> Reader<'r> {
    pub fn read(&mut self, root: Item<'r>) {
        let mut each = |key: &str, read: fn(&mut Self, Item<'r>) -> Result<(), Fault>| {
            let Some(list) = root.get(key) else { return };
            let Some(items) = list.list() else {
                return self.object.mark(malformed!(at = list.span().offset, "`{key}` {at} is not a list"));
            };
            items.for_each(|item| read(self, item).unwrap_or_else(|fault| self.object.mark(fault)));
        };
        each("amdhsa.kernels", Self::hsa_kernel);
        each("Kernels", Self::version_2_kernel);
        each("amdpal.pipelines", Self::pipeline);
    }

    fn named(&self, item: Item<'_>, name: Option<&[u8]>) -> Result<Kernel, Fault> {
        let offset = item.span().offset;
        let name = name.ok_or_else(|| malformed!(at = offset, "the kernel {at} has no name"))?;
        self.memory.limits.check_at(Limit::NameBytes, name.len() as u64, "the length of the name", offset)?;
        self.memory.charge::<Kernel>(1, "kernels")?;
        Ok(Kernel { name: Name::from_bytes(name), place: (self.place)(item.span()), ..Kernel::default() })
    }

    fn number(&mut self, item: Item<'_>) -> Option<u32> {
        if item.number().is_none() {
            self.object.mark(partial!(at = item.span().offset, "the figure {at} is not a count"));
        }
        item.number()
    }

    /// Sets the figure that `key` names, in any of the three vocabularies.
    fn set(&mut self, kernel: &mut Kernel, key: &[u8], value: Item<'_>) {
        let source = || Some((self.place)(value.span()));
        match key {
            b".vgpr_count" | b"NumVGPRs" => {
                (kernel.sources.registers, kernel.registers.vgpr) = (source(), self.number(value))
            }
            b".sgpr_count" | b"NumSGPRs" => kernel.registers.sgpr = self.number(value),
            b".agpr_count" => kernel.registers.agpr = self.number(value),
            b".vgpr_spill_count" | b"NumSpilledVGPRs" => kernel.spills.vgpr = self.number(value),
            b".sgpr_spill_count" | b"NumSpilledSGPRs" => kernel.spills.sgpr = self.number(value),
            b".group_segment_fixed_size" | b"GroupSegmentFixedSize" | b".lds_size" => {
                (kernel.sources.shared, kernel.shared_bytes) = (source(), self.number(value));
            }
            b".private_segment_fixed_size" | b"PrivateSegmentFixedSize" | b".scratch_memory_size" => {
                (kernel.sources.private, kernel.private_bytes) = (source(), self.number(value));
            }
            b".kernarg_segment_size" | b"KernargSegmentSize" => kernel.parameter_bytes = self.number(value),
            b".max_flat_workgroup_size" | b"MaxFlatWorkGroupSize" => kernel.max_threads = self.number(value),
            b".wavefront_size" | b"WavefrontSize" => {
                kernel.wavefront_size = self.number(value).and_then(|lanes| lanes.try_into().ok())
            }
            b".reqd_workgroup_size" | b"ReqdWorkGroupSize" => {
                let sizes =
                    value.list().and_then(|sizes| sizes.take(4).map(Item::number).collect::<Option<Vec<u32>>>());
                kernel.launch =
                    Launch { required_block: sizes.and_then(|sizes| sizes.try_into().ok()), ..Launch::default() }
                        .boxed();
            }
            b".uses_dynamic_stack" | b"IsDynamicCallStack" if value.is_true() => {
                kernel.limitations.push("it has a dynamic stack, so its scratch size is a lower bound".into());
            }
            _ => {}
        }
    }

    fn add_parameters(&mut self, kernel: &mut Kernel, list: Option<Item<'_>>, read: impl FnMut(Item<'_>) -> Parameter) {
        let Some(list) = list else {
            // With no list, there are no arguments only if the block is empty too.
            kernel.parameters = (kernel.parameter_bytes == Some(0)).then(Arc::default);
            return;
        };
        let items = list.list().ok_or_else(|| malformed!(at = list.span().offset, "the arguments {at} are not a list"));
        let count = list.list().map_or(0, Iterator::count) as u64;
        let allowed = self.memory.limits.check(Limit::Parameters, count, "the count of a kernel's parameters");
        match allowed.and_then(|()| self.memory.charge::<Parameter>(count as usize, "parameters")).and(items) {
            Ok(items) => kernel.parameters = Some(items.map(read).collect()),
            Err(fault) => self.object.mark(fault),
        }
        kernel.sources.parameters = Some((self.place)(list.span()));
    }

    fn hsa_kernel(&mut self, item: Item<'r>) -> Result<(), Fault> {
        let symbol = item.get(".symbol").and_then(Item::text).and_then(|symbol| symbol.strip_suffix(b".kd"));
        let mut kernel = self.named(item, symbol.or_else(|| item.get(".name")?.text()))?;
        item.pairs().for_each(|(key, value)| self.set(&mut kernel, key, value));
        let list = item.get(".args");
        let packed = list.and_then(Item::packed);
        if let Some((list, known)) = list.zip(packed.and_then(|packed| self.argument_lists.get(packed))) {
            (kernel.parameters, kernel.sources.parameters) = (Some(known.clone()), Some((self.place)(list.span())));
        } else {
            self.add_parameters(&mut kernel, list, parameter);
            self.argument_lists.extend(packed.zip(kernel.parameters.clone()));
        }
        self.kernels.push(kernel);
        Ok(())
    }

    fn version_2_kernel(&mut self, item: Item<'_>) -> Result<(), Fault> {
        let mut kernel = self.named(item, item.get("Name").and_then(Item::text))?;
        // This format leaves out a count that is 0.
        if item.get("CodeProps").is_some() {
            (kernel.registers.vgpr, kernel.registers.sgpr) = (Some(0), Some(0));
            kernel.spills = Spills { instructions: None, vgpr: Some(0), sgpr: Some(0) };
        }
        let groups = ["CodeProps", "Attrs"].into_iter().filter_map(|key| item.get(key));
        groups.flat_map(Item::pairs).for_each(|(key, value)| self.set(&mut kernel, key, value));
        // Its arguments have an alignment and no offset.
        let mut end = Some(0u32);
        self.add_parameters(&mut kernel, item.get("Args"), |argument| {
            let parameter = parameter(argument);
            let offset = end
                .zip(argument.get("Align").and_then(Item::number))
                .and_then(|(end, align)| end.checked_next_multiple_of(align));
            end = offset.zip(parameter.size).and_then(|(offset, size)| offset.checked_add(size));
            Parameter { offset, ..parameter }
        });
        self.kernels.push(kernel);
        Ok(())
    }

    /// Each hardware stage is an entry point.
    fn pipeline(&mut self, pipeline: Item<'_>) -> Result<(), Fault> {
        for (stage, item) in pipeline.get(".hardware_stages").into_iter().flat_map(Item::pairs) {
            let name = [".entry_point_symbol", ".entry_point"].into_iter().find_map(|key| item.get(key)?.text());
            let mut kernel = self.named(item, name.or(Some(stage)))?;
            item.pairs().for_each(|(key, value)| self.set(&mut kernel, key, value));
            let stage = String::from_utf8_lossy(stage.get(..16).unwrap_or(stage));
            kernel
                .limitations
                .push(format!("it is the `{stage}` stage of a PAL pipeline, which has no argument list").into());
            self.kernels.push(kernel);
        }
        Ok(())
    }
}

fn parameter(argument: Item<'_>) -> Parameter {
    let mut parameter = Parameter::default();
    for (key, value) in argument.pairs() {
        let text = || value.text().map(String::from_utf8_lossy);
        match key {
            b".offset" => parameter.offset = value.number(),
            b".size" | b"Size" => parameter.size = value.number(),
            b".value_kind" | b"ValueKind" => parameter.kind = value.text().map(value_kind),
            b".name" | b"Name" => {
                parameter.name = text().map(|name| ParameterName::Other(name.into())).unwrap_or_default()
            }
            b".type_name" | b"TypeName" => parameter.type_name = text().map(|name| name.into_owned().into()),
            _ => {}
        }
    }
    parameter
}

/// V2's `GlobalBuffer` is spelled as the later `global_buffer`.
fn value_kind(text: &[u8]) -> Cow<'static, str> {
    if let Some(known) = VALUE_KINDS.iter().find(|known| known.as_bytes() == text) {
        return Cow::Borrowed(known);
    }
    let mut kind = String::new();
    for character in String::from_utf8_lossy(text).chars() {
        kind.extend((character.is_ascii_uppercase() && !kind.is_empty()).then_some('_'));
        kind.push(character.to_ascii_lowercase());
    }
    kind.into()
}
