//! What the page shows before it has a file.

use yew::prelude::*;

use super::file_input;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub on_example: Callback<()>,
}

#[component]
pub fn Welcome(props: &Props) -> Html {
    html! {
        <main class="welcome">
            { logo() }
            <div>
                <h2>{ "Drop a binary to see the GPU code in it" }</h2>
                <p class="muted">{ "Which GPUs it is built for, what each kernel uses, and its PTX." }</p>
            </div>
            <Choices on_example={&props.on_example} />
            <dl class="formats">
                <dt>{ "Hosts" }</dt><dd>{ "ELF and PE libraries and programs" }</dd>
                <dt>{ "NVIDIA" }</dt><dd>{ "fatbin, cubin, PTX" }</dd>
                <dt>{ "AMD" }</dt><dd>{ "HIP bundle, AMDGPU code object, kpack" }</dd>
                <dt>{ "Others" }</dt><dd>{ "SPIR-V, SYCL, Ascend NPU objects" }</dd>
                <dt>{ "Packages" }</dt><dd>{ "wheel, conda, deb, RPM, container image, zip, tar, static library, several files or a folder" }</dd>
                <dt>{ "Reports" }</dt><dd>{ "JSON saved by this page or the command" }</dd>
            </dl>
            <p class="muted">{ "Your file never leaves this browser: the page is not allowed to connect anywhere." }</p>
        </main>
    }
}

#[component]
pub fn Choices(props: &Props) -> Html {
    html! {
        <div class="choices">
            <button class="primary large" onclick={|_| file_input::browse()}>{ "Browse…" }</button>
            <button class="large" onclick={|_| file_input::browse_for_folder()}>{ "Choose a folder" }</button>
            <button id="example" class="large" onclick={props.on_example.reform(drop)}>{ "Try an example" }</button>
        </div>
    }
}

pub fn logo() -> Html {
    Html::from_html_unchecked(include_str!("../../../www/icon.svg").into())
}
