//! Each kind of index has its own type, so that one cannot be taken for another.
//!
//! Addresses, scripts and variables keep the plain numbers that `mitama-vm` gives them.

use index_vec::define_index_type;

define_index_type! {
    /// A basic block: a run of ops that is only entered at its top and only left at its end.
    pub(crate) struct Block = u32;
}

define_index_type! {
    /// A variable's place in the order that decision diagrams test them in.
    pub(crate) struct Level = u32;
}

define_index_type! {
    /// A stack of open calls.
    pub(crate) struct Stack = u32;
}

define_index_type! {
    /// A block under one call stack, in one symbolic pass.
    pub(crate) struct SiteId = u32;
}

define_index_type! {
    /// The states that were new at one visit to a site.
    pub(crate) struct LayerId = u32;
}

define_index_type! {
    /// Some states on their way from a layer to a site.
    pub(crate) struct StepId = u32;
}

define_index_type! {
    /// A route, by its last decision.
    pub(crate) struct TrailId = u32;
}

define_index_type! {
    /// A condition that the planner wants to make true.
    pub(crate) struct NeedId = u32;
}

define_index_type! {
    /// A change to a variable that the planner can bring about.
    pub(crate) struct ActionId = u32;
}
