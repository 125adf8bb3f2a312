//! For a compiled kernel that cannot be shown: the commands that disassemble it.

use fatlens_core::frontend::query::detail::Kernel;
use fatlens_core::frontend::query::viewer::Function;
use fatlens_core::frontend::{self, KernelId};
use yew::prelude::*;

use crate::browser;
use crate::engine::{use_answer, use_file};
use crate::navigator::use_navigator;
use crate::view_state::Tab;

#[derive(Properties, PartialEq)]
pub struct BannerProps {
    pub kernel: KernelId,
    pub shown: Function,
}

#[component]
pub fn DisassemblyBanner(BannerProps { kernel, shown }: &BannerProps) -> Html {
    let shown =
        use_answer(shown.clone()).and_then(|one| Some(one.answer.as_deref().ok()?.as_ref()?.entry.name.clone()));
    html! { <Disassembly kernel={kernel.clone()} beside={Some(shown.unwrap_or_default())} /> }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub kernel: KernelId,
    /// The stored name of the function in the viewer. Beside another one, the commands are not shown.
    #[prop_or_default]
    pub beside: Option<String>,
}

#[component]
pub fn Disassembly(props: &Props) -> Html {
    let (file, navigator) = (use_file(), use_navigator());
    let answer = use_answer(Kernel(props.kernel.clone())).and_then(|answered| answered.answer.clone().ok());
    let Some(Some(kernel)) = answer.as_deref() else { return Html::default() };
    if props.beside.as_ref().is_some_and(|name| *name != kernel.name) {
        return Html::default();
    }
    let commands = kernel.disassembly.as_ref().map(|way @ frontend::Disassembly { object, command, .. }| {
        let files = way.files(file.workers.chosen.arguments());
        format!("fatlens extract {files} --object {object} --out {}\n{command}", frontend::Disassembly::FOLDER)
    });
    let text = if kernel.code.is_empty() { "The file has no text of it." } else { "Its PTX is below." };
    html! {
        <section class="disassembly" aria-label="Machine code">
            <details open={kernel.code.is_empty()}>
                <summary>
                    <a class="mono" href={navigator.view().selecting(Tab::Kernels, &kernel.id).href()}>{ &kernel.short_name }</a>
                    { " is machine code" }{ kernel.target.as_ref().map(|target| format!(" for {target}")) }
                    { ". " }{ text }{ " " }<strong>{ "Commands that disassemble it" }</strong>
                </summary>
                if let Some(commands) = commands {
                    <pre class="mono" tabindex="0">{ commands.clone() }</pre>
                    <button onclick={move |_| browser::copy(&commands)}>{ "Copy commands" }</button>
                }
                if kernel.code.is_empty() {
                    <a class="others" href={navigator.view().beside(Tab::Code).href()}>{ "See the file's other code" }</a>
                }
            </details>
        </section>
    }
}
