//! The steps that Terraform takes for a change, and the provider's function behind each.

use leptos::prelude::*;

use crate::report::LifecycleStep;
use crate::widgets::Faint;

#[component]
pub fn Lifecycle(steps: Vec<LifecycleStep>) -> impl IntoView {
    if steps.is_empty() {
        return None;
    }
    let table = view! {
        <h3>"What Terraform does, in order"</h3>
        <table>
            <thead>
                <tr>
                    <th>"During"</th>
                    <th>"Step"</th>
                    <th>"SDKv2"</th>
                    <th>"Plugin Framework"</th>
                </tr>
            </thead>
            <tbody>{steps.into_iter().map(row).collect_view()}</tbody>
        </table>
    };
    Some(table.into_any())
}

fn row(step: LifecycleStep) -> AnyView {
    let during = if step.at_apply { "apply" } else { "plan" };
    let timeout = step.timeout.map(|timeout| {
        let text = format!(" · timeout {timeout}");
        view! { <Faint text /> }
    });
    view! {
        <tr>
            <td class="faint">{during}</td>
            <th scope="row">{step.name.to_string()} {timeout}</th>
            <td>
                <code>{step.sdk.to_string()}</code>
            </td>
            <td>
                <code>{step.framework.to_string()}</code>
            </td>
        </tr>
    }
    .into_any()
}
