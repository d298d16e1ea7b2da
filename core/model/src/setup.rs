//! What an apply takes from the configuration rather than from planned values: provider settings, provisioners and
//! write-only arguments. No change shows these, so two plans with equal changes can still do different things.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::value::Value;

#[derive(Default)]
pub struct Setups {
    /// By the address of each resource or action block, with no keys.
    pub blocks: FxHashMap<String, Setup>,
    /// The settings of each provider configuration, by its name.
    pub providers: FxHashMap<String, Rc<Value<'static>>>,
}

/// Each expression stands as its constant, or as what it refers to with the value of each variable filled in.
#[derive(Default)]
pub struct Setup {
    pub provider: Rc<Value<'static>>,
    pub provisioners: Value<'static>,
    /// In the shape of the object. Those that the planned object lacks are write-only.
    pub arguments: Value<'static>,
}
