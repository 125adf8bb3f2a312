//! For a compiled kernel that cannot be shown: the commands that disassemble it.

use fatlens_core::frontend::query::detail::Kernel;
use fatlens_core::frontend::{self, KernelId};
use yew::prelude::*;

use crate::browser;
use crate::engine::use_answer;
use crate::view_state::{Tab, ViewState};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub kernel: KernelId,
}

#[component]
pub fn Disassembly(props: &Props) -> Html {
    let answer = use_answer(Kernel(props.kernel.clone())).and_then(|answered| answered.answer.clone().ok());
    let Some(Some(kernel)) = answer.as_deref() else { return Html::default() };
    let commands = kernel.disassembly.as_ref().map(|frontend::Disassembly { file, object, command }| {
        format!("fatlens extract {file} --object {object} --out {}\n{command}", frontend::Disassembly::FOLDER)
    });
    let text = if kernel.code.is_empty() { "The file has no text of it." } else { "Its PTX is below." };
    html! {
        <section class="disassembly" aria-label="Machine code">
            <details open={kernel.code.is_empty()}>
                <summary>
                    <a class="mono" href={ViewState::selecting(Tab::Kernels, &kernel.id).href()}>{ &kernel.short_name }</a>
                    { " is machine code" }{ kernel.target.as_ref().map(|target| format!(" for {target}")) }
                    { ". " }{ text }{ " " }<strong>{ "Commands that disassemble it" }</strong>
                </summary>
                if let Some(commands) = commands {
                    <pre class="mono" tabindex="0">{ commands.clone() }</pre>
                    <button onclick={move |_| browser::copy(&commands)}>{ "Copy commands" }</button>
                }
                if kernel.code.is_empty() {
                    <a class="others" href={ViewState::of(Tab::Code).href()}>{ "See the file's other code" }</a>
                }
            </details>
        </section>
    }
}
