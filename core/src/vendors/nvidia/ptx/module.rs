//! What the report needs of a module's statements.

use core::ops::Range;

use nom::Offset;

use super::grammar::{Declaration, Header, Shape, Space, Statement, Statements, Tuning, Variable, version};
use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, partial};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::base::target::Sm;
use crate::report::{Kernel, Launch, Parameter, VariableSpace, VirtualRegisters};
use crate::vendors::text::parsing::Flaw;
use crate::vendors::text::tokens::blank;

#[derive(Default)]
pub struct Module<'a> {
    pub version: Option<(u64, u64)>,
    pub target: Option<&'a str>,
    pub is_debug: bool,
    /// Those with a body.
    pub functions: Vec<Function<'a>>,
    pub shared: Vec<SharedVariable<'a>>,
    /// The names of device functions that are declared with no body.
    pub declared: Vec<&'a [u8]>,
    pub variables: Vec<(VariableSpace, Variable<'a>)>,
    pub has_source_files: bool,
    /// The offset after the last statement that is surely PTX.
    pub end: usize,
}

/// Of a device function, only the name, the body and the shared variables are kept.
#[derive(Default)]
pub struct Function<'a> {
    pub name: &'a [u8],
    pub is_kernel: bool,
    /// From `.entry` to the closing brace.
    pub span: Span,
    pub body: Span,
    pub parameters: Vec<Variable<'a>>,
    pub parameter_span: Option<Span>,
    pub max_threads: Option<[u32; 3]>,
    pub launch: Launch,
    pub registers: Vec<VirtualRegisters>,
    pub has_unknown_registers: bool,
    pub register_span: Option<Span>,
    pub shared: Vec<SharedVariable<'a>>,
}

pub struct SharedVariable<'a> {
    pub name: &'a [u8],
    pub bytes: Result<u64, Fault>,
    pub span: Span,
}

struct Reader<'a, 'm> {
    text: &'a [u8],
    statements: Statements<'a>,
    memory: &'m MemoryBudget,
}

fn span(extent: Range<usize>) -> Span {
    Span::between(extent.start as u64, extent.end as u64)
}

fn widen(known: &mut Option<Span>, span: Span) {
    *known = Some(Span::between(known.unwrap_or(span).offset, span.end()));
}

impl<'a> Module<'a> {
    /// What could be read, and the fault that ended the reading if one did.
    pub fn parse(text: &'a [u8], memory: &MemoryBudget) -> (Self, Result<(), Fault>) {
        let mut module = Self::default();
        let outcome = Reader { text, statements: Statements::without_instructions(text), memory }.module(&mut module);
        (module, outcome)
    }
}

impl<'a> Reader<'a, '_> {
    fn checked<T>(&self, read: Result<T, Flaw<'a>>) -> Result<T, Fault> {
        read.map_err(|flaw| flaw.in_text(self.text))
    }

    fn module(&mut self, module: &mut Module<'a>) -> Result<(), Fault> {
        module.version = version(self.text).ok().and_then(|(_, (major, minor))| Some((major, minor?)));
        let missing = Flaw { at: blank(self.text), what: "it does not start with `.version`" };
        let has_parameters_in_body = self.checked(module.version.ok_or(missing))? < (1, 4);
        while let Some(read) = self.statements.next() {
            let (statement, extent) = self.checked(read)?;
            let mut end = if matches!(statement, Statement::Other) { module.end } else { extent.end };
            match (statement, extent) {
                (Statement::File(_), _) => module.has_source_files = true,
                (
                    Statement::Variables(
                        declaration @ Declaration {
                            space: Some(space @ (Space::Global | Space::Constant)),
                            is_extern: false,
                            ..
                        },
                    ),
                    _,
                ) => {
                    let space = if space == Space::Global { VariableSpace::Global } else { VariableSpace::Constant };
                    for variable in declaration.variables().map_while(Result::ok) {
                        self.memory.charge::<Variable<'_>>(1, "variables")?;
                        module.variables.push((space, variable));
                    }
                }
                (Statement::Target(names), _) => {
                    for word in names.iter().map(|name| name.word()) {
                        module.target = module.target.or(Sm::parse(word).map(|_| word));
                        module.is_debug |= word == "debug";
                    }
                }
                (Statement::Variables(declaration @ Declaration { space: Some(Space::Shared), .. }), extent) => {
                    self.shared(declaration, span(extent), &mut module.shared)?;
                }
                (Statement::Function(header), extent) => {
                    let mut function = self.header(&header)?;
                    if header.has_body {
                        end = self.body(&mut function, has_parameters_in_body)?;
                        (function.span, function.body) = (span(extent.start..end), span(extent.end..end));
                        self.memory.charge::<(Function<'_>, Kernel)>(1, "functions")?;
                        module.functions.push(function);
                    } else if !header.is_kernel {
                        self.memory.charge::<&[u8]>(1, "functions")?;
                        module.declared.push(header.name);
                    }
                }
                _ => {}
            }
            module.end = end;
        }
        let missing = Flaw { what: "it has no `.target` that names a GPU", ..Flaw::cut_off(self.text) };
        self.checked(module.target.map(drop).ok_or(missing))
    }

    fn header(&self, header: &Header<'a>) -> Result<Function<'a>, Fault> {
        let mut function = Function { name: header.name, is_kernel: header.is_kernel, ..Function::default() };
        if let Some(list) = header.parameters.filter(|_| header.is_kernel) {
            function.parameter_span = Some(Span::new(self.text.offset(list.0) as u64, list.0.len() as u64));
            self.parameters(list.iter(), &mut function)?;
        }
        for tuning in header.tuning() {
            match tuning {
                Tuning::MaxThreads(threads) => function.max_threads = Some(threads),
                Tuning::RequiredThreads(threads) => function.launch.required_block = Some(threads),
                Tuning::RequiredCluster(blocks) => function.launch.cluster = Some(blocks),
                Tuning::MinBlocks(blocks) => function.launch.min_blocks = Some(blocks),
                Tuning::MaxRegisters(registers) => function.launch.max_registers = Some(registers),
            }
        }
        Ok(function)
    }

    fn parameters(
        &self,
        mut variables: impl Iterator<Item = Result<Variable<'a>, Flaw<'a>>>,
        function: &mut Function<'a>,
    ) -> Result<(), Fault> {
        variables.try_for_each(|variable| {
            self.memory.charge::<(Variable<'_>, Parameter)>(1, "parameters")?;
            function.parameters.push(self.checked(variable)?);
            Ok(())
        })
    }

    /// Gives the offset at which the body ends. Up to PTX 1.3, parameters stand in it.
    fn body(&mut self, function: &mut Function<'a>, has_parameters: bool) -> Result<usize, Fault> {
        let mut depth = 0usize;
        loop {
            let read = self.statements.next().unwrap_or(Err(Flaw::cut_off(self.text)));
            match self.checked(read)? {
                (Statement::End, extent) => return Ok(extent.end),
                (Statement::Open, _) => depth += 1,
                (Statement::Close, _) => depth -= 1,
                (Statement::Variables(declaration), extent) => match declaration.space {
                    Some(Space::Shared) => self.shared(declaration, span(extent), &mut function.shared)?,
                    Some(Space::Register) if function.is_kernel => {
                        for variable in declaration.variables() {
                            function.add_registers(&self.checked(variable)?);
                        }
                        widen(&mut function.register_span, span(extent));
                    }
                    Some(Space::Parameter) if function.is_kernel && has_parameters && depth == 0 => {
                        self.parameters(declaration.variables(), function)?;
                        widen(&mut function.parameter_span, span(extent));
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }

    /// Dynamic shared memory has no size here, and is left out.
    fn shared(
        &self,
        declaration: Declaration<'a>,
        span: Span,
        into: &mut Vec<SharedVariable<'a>>,
    ) -> Result<(), Fault> {
        for variable in declaration.variables() {
            let variable = self.checked(variable)?;
            // Twice, for the message of a variable with no size.
            self.memory.charge::<SharedVariable<'_>>(2, "shared variables")?;
            if !(declaration.is_extern && variable.shape == Shape::Unsized) {
                let unknown =
                    || partial!("the size of the shared variable at offset {:#x} cannot be told", span.offset);
                into.push(SharedVariable { name: variable.name, bytes: variable.size().ok_or_else(unknown), span });
            }
        }
        Ok(())
    }
}

impl Function<'_> {
    fn add_registers(&mut self, variable: &Variable<'_>) {
        let Some(type_name) = variable.element_type().filter(|_| variable.qualifiers.unknown.is_none()) else {
            self.has_unknown_registers = true;
            return;
        };
        let count = variable.count.unwrap_or(1);
        match self.registers.iter_mut().find(|known| known.type_name == type_name) {
            Some(known) => known.count = known.count.saturating_add(count),
            None => self.registers.push(VirtualRegisters { type_name, count }),
        }
    }
}
