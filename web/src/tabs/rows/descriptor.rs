//! An AMDGPU kernel descriptor, field by field.

use fatlens_core::frontend::{DecodedDescriptor, DescriptorField};
use yew::prelude::*;

use crate::widgets::LocationLink;

pub fn table(descriptor: &DecodedDescriptor) -> Html {
    html! {
        <>
            <h3>{ "Kernel descriptor" }</h3>
            <LocationLink location={descriptor.location.clone()} />
            <table class="descriptor">
                <thead>
                    <tr>
                        <th>{ "Bits" }</th><th>{ "Field" }</th><th class="number">{ "Raw" }</th><th>{ "Meaning" }</th>
                    </tr>
                </thead>
                <tbody>{ for descriptor.fields.iter().map(row) }</tbody>
            </table>
        </>
    }
}

fn row(field: &DescriptorField) -> Html {
    html! {
        <tr class={classes!(field.is_odd.then_some("odd"))}>
            <th scope="row">{ &field.bits }</th>
            <td class="mono">{ &field.name }</td>
            <td class={classes!("number", (field.raw == 0).then_some("muted"))} title={format!("{:#x}", field.raw)}>{ field.raw }</td>
            <td>
                if field.is_odd {
                    <strong class="caution">{ "Odd: " }</strong>
                }
                { &field.meaning }
            </td>
        </tr>
    }
}
