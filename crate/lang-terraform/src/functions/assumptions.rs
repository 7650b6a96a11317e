//! OpenTofu's functions that promise something about a value and pass it on. The promise is taken on trust.

use super::conversions::{to_list, to_map, to_set, unchanged, unless_null};
use super::{ANY, Function, LIST, MAP, STRING, function};

pub const FUNCTIONS: &[Function] = &[
    function("assumeequal", (2, 2), ANY, |arguments| Ok(arguments.values[1].clone())),
    function("assumenotnull", (1, 1), ANY, unchanged).marking_secrets(),
    function("assumestringprefix", (2, 2), STRING, |arguments| {
        unless_null(arguments, |arguments| Ok(arguments.text(0)?.into()))
    }),
    of_list("assumelistlength", 3),
    of_list("assumelistlengthmin", 2),
    of_list("assumelistlengthmax", 2),
    of_set("assumesetlength", 3),
    of_set("assumesetlengthmin", 2),
    of_set("assumesetlengthmax", 2),
    of_map("assumemaplength", 3),
    of_map("assumemaplengthmin", 2),
    of_map("assumemaplengthmax", 2),
];

const fn of_list(name: &'static str, arity: u8) -> Function {
    function(name, (arity, arity), LIST, |arguments| unless_null(arguments, to_list)).keeping_members()
}

const fn of_set(name: &'static str, arity: u8) -> Function {
    function(name, (arity, arity), LIST, |arguments| unless_null(arguments, to_set)).keeping_members()
}

const fn of_map(name: &'static str, arity: u8) -> Function {
    function(name, (arity, arity), MAP, |arguments| unless_null(arguments, to_map)).keeping_members()
}
