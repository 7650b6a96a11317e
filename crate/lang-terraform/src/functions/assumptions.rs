//! OpenTofu's functions that promise something about a value and pass it on. The promise is taken on trust.

use super::conversions::{to_list, to_map, to_set, unchanged};
use super::{ANY, Function, LIST, MAP, STRING, function};

pub const FUNCTIONS: &[Function] = &[
    function("assumeequal", (2, 2), ANY, |arguments| Ok(arguments.values[1].clone())),
    function("assumenotnull", (1, 1), ANY, unchanged).marking_secrets(),
    function("assumestringprefix", (2, 2), STRING, |arguments| Ok(arguments.text(0)?.into())).passing_null(),
    function("assumelistlength", (3, 3), LIST, to_list).keeping_members().passing_null(),
    function("assumelistlengthmin", (2, 2), LIST, to_list).keeping_members().passing_null(),
    function("assumelistlengthmax", (2, 2), LIST, to_list).keeping_members().passing_null(),
    function("assumesetlength", (3, 3), LIST, to_set).keeping_members().passing_null(),
    function("assumesetlengthmin", (2, 2), LIST, to_set).keeping_members().passing_null(),
    function("assumesetlengthmax", (2, 2), LIST, to_set).keeping_members().passing_null(),
    function("assumemaplength", (3, 3), MAP, to_map).keeping_members().passing_null(),
    function("assumemaplengthmin", (2, 2), MAP, to_map).keeping_members().passing_null(),
    function("assumemaplengthmax", (2, 2), MAP, to_map).keeping_members().passing_null(),
];
