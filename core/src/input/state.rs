//! Reads the three encodings of a state into one list of objects.

use std::borrow::Cow;

use serde::Deserialize;

use crate::address;
use crate::json::{Raw, Str};
use crate::model::state::{Encoding, Object, State};

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Shown<'a> {
    pub values: Option<ShownValues<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct ShownValues<'a> {
    outputs: Raw<'a>,
    root_module: Option<ShownModule<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct ShownModule<'a> {
    address: Str<'a>,
    resources: Option<Vec<ShownResource<'a>>>,
    child_modules: Option<Vec<ShownModule<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct ShownResource<'a> {
    address: Str<'a>,
    index: Raw<'a>,
    schema_version: Raw<'a>,
    values: Raw<'a>,
    sensitive_values: Raw<'a>,
    depends_on: Raw<'a>,
    tainted: Option<bool>,
    deposed_key: Option<Str<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct RawResource<'a> {
    module: Str<'a>,
    mode: Str<'a>,
    #[serde(rename = "type")]
    kind: Str<'a>,
    name: Str<'a>,
    instances: Option<Vec<RawInstance<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct RawInstance<'a> {
    index_key: Raw<'a>,
    status: Option<Str<'a>>,
    deposed: Option<Str<'a>>,
    schema_version: Raw<'a>,
    attributes: Raw<'a>,
    attributes_flat: Option<Raw<'a>>,
    sensitive_attributes: Raw<'a>,
    dependencies: Raw<'a>,
}

pub(super) fn from_shown(values: Option<ShownValues<'_>>) -> State<'_> {
    let values = values.unwrap_or_default();
    let mut state = State {
        outputs: values.outputs,
        ..State::default()
    };
    let mut modules = Vec::from_iter(values.root_module);
    while let Some(module) = modules.pop() {
        modules.extend(module.child_modules.into_iter().flatten().rev());
        for resource in module.resources.into_iter().flatten() {
            // Terraform 0.12 leaves the module and the key out of these addresses.
            let mut address = resource.address.0;
            if !address.starts_with("module.") && !module.address.is_empty() {
                address = address::join(&module.address, &address).into();
            }
            if !resource.index.is_null() && !address.ends_with(']') {
                address.to_mut().push_str(&address::key(resource.index));
            }
            state.objects.push(Object {
                address,
                deposed: resource.deposed_key,
                tainted: resource.tainted == Some(true),
                schema_version: resource.schema_version.whole_number(),
                encoding: Encoding::Shown,
                attributes: resource.values,
                sensitive: resource.sensitive_values,
                dependencies: resource.depends_on,
            });
        }
    }
    state
}

pub(super) fn from_raw<'a>(resources: Vec<RawResource<'a>>, outputs: Raw<'a>) -> State<'a> {
    let mut state = State {
        outputs,
        ..State::default()
    };
    for resource in resources {
        let block = address::block(&resource.module, &resource.mode, &resource.kind, &resource.name);
        state
            .objects
            .extend(resource.instances.into_iter().flatten().map(|instance| Object {
                address: [block.as_str(), &address::key(instance.index_key)].concat().into(),
                deposed: instance.deposed,
                tainted: instance.status.as_deref() == Some("tainted"),
                schema_version: instance.schema_version.whole_number(),
                encoding: if instance.attributes_flat.is_some() {
                    Encoding::Flat
                } else {
                    Encoding::Raw
                },
                attributes: instance.attributes_flat.unwrap_or(instance.attributes),
                sensitive: instance.sensitive_attributes,
                dependencies: instance.dependencies,
            }));
    }
    state
}

/// Version 3 and earlier, where a module is a path and `aws_instance.web.2` is an instance.
pub(super) fn from_legacy(modules: Raw<'_>) -> State<'_> {
    let mut state = State::default();
    for module in modules.elements() {
        let names = module.get("path").elements().skip(1).filter_map(Raw::scalar);
        let prefix: String = names.map(|name| format!("module.{name}.")).collect();
        if prefix.is_empty() {
            state.outputs = module.get("outputs");
        }
        for (name, resource) in module.get("resources").members() {
            let address = match name.rsplit_once('.') {
                Some((block, index)) if index.parse::<usize>().is_ok() => format!("{prefix}{block}[{index}]"),
                _ => format!("{prefix}{name}"),
            };
            let deposed = resource.get("deposed").elements().enumerate();
            let deposed = deposed.map(|(at, object)| (Some(Str(Cow::Owned(format!("{at:08x}")))), object));
            state
                .objects
                .extend(
                    [(None, resource.get("primary"))]
                        .into_iter()
                        .chain(deposed)
                        .map(|(deposed, object)| Object {
                            address: address.clone().into(),
                            deposed,
                            tainted: object.get("tainted").text() == "true",
                            encoding: Encoding::Flat,
                            attributes: object.get("attributes"),
                            ..Object::default()
                        }),
                );
        }
    }
    state
}
