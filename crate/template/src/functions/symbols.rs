//! Functions that look a name up.

use base::change::Draft;
use base::tree::string_literal;
use base::value::{Kind, Value};
use base::wording::{closest, quoted};

use super::Body::Shallow;
use super::{ANY, Arguments, CallError, CallResult, Function, INT, Refusal, function, shown};
use crate::codes;
use crate::symbol_reads::Section;

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("parameters(name)", "A parameter's value.", (1, 1), ANY, Shallow(parameters)),
    function("variables(name)", "A variable's value.",
        (1, 1), ANY, Shallow(|arguments| symbol(arguments, Section::Variables))),
    function("copyIndex(loop?, offset?)", "This member's number in its loop, from 0.",
        (0, 2), INT, Shallow(copy_index)),
    function("lambdaVariables(name)", "An argument of the lambda around this.", (1, 1), ANY, Shallow(lambda_variables)),
];

fn parameters(arguments: &Arguments) -> CallResult {
    let Some(own) = arguments.site.frame.function_arguments else {
        return symbol(arguments, Section::Parameters);
    };
    let name = arguments.str(0)?;
    let message = || format!("this function has no parameter {}, and cannot read those of the template", quoted(name));
    own.get(name).cloned().ok_or_else(|| not_found(message(), name, own.iter().map(|(key, _)| &**key)))
}

fn symbol(arguments: &Arguments, section: Section) -> CallResult {
    arguments.site.evaluator.symbol(section, arguments.str(0)?, arguments.site)
}

fn not_found<'a>(message: String, name: &str, names: impl Iterator<Item = &'a str>) -> Refusal {
    CallError::new(codes::UNKNOWN_NAME, message).at(0).for_this_value().suggesting(closest(name, names)).into()
}

fn copy_index(arguments: &Arguments) -> CallResult {
    let Some(loops) = arguments.site.frame.loops else {
        return Err(arguments.site.not_allowed(
            "only works inside a `copy` loop",
            "give the resource a `copy` with a `name` and a `count`, or write the number itself",
        ));
    };
    let is_named = arguments.len() == 2 || (arguments.len() == 1 && !arguments[0].may_be(Kind::Int));
    let name = if is_named { arguments.str(0)? } else { "" };
    let index = loops.find(name).ok_or_else(|| match name {
        "" => {
            let (site, offset) = (arguments.site, arguments.site.call.arguments.first());
            let shown_offset = offset.map_or(String::new(), |offset| format!(", {}", shown(offset, site.frame)));
            let named = format!("copyIndex({}{shown_offset})", string_literal(loops.name));
            let copied = offset.map(|offset| Draft::copy_part(offset, site.frame.node));
            let all: Option<Vec<Draft>> = [Some(loops.name.into())].into_iter().chain(copied).collect();
            let fix = all.and_then(|all| {
                site.rewrite(format!("Change it to {}", quoted(&named)), Draft::Call("copyIndex", all))
            });
            let error = CallError::new(codes::UNKNOWN_NAME, "in this loop `copyIndex` needs the loop's name");
            error.advising(format!("write {}", quoted(&named))).with_fix(fix).into()
        }
        _ => not_found(format!("there is no loop {} around this", quoted(name)), name, loops.names()),
    })?;
    match (index, arguments.optional(usize::from(is_named), Arguments::int)?.unwrap_or(0)) {
        (Value::Int(index, _), offset) => Ok(index.wrapping_add(offset).into()),
        (unknown, 0) => Ok(unknown.clone()),
        (unknown, offset) => Ok(super::numbers::unknown_sum(unknown, offset)),
    }
}

fn lambda_variables(arguments: &Arguments) -> CallResult {
    let Some(variables) = arguments.site.frame.lambda_variables else {
        return Err(arguments.site.not_allowed(
            "only works inside a `lambda`, and never in what `reference` or `list*` is given",
            "Azure must know every resource that is read before it deploys; use a `copy` loop for that",
        ));
    };
    let name = arguments.str(0)?;
    let missing =
        || not_found(format!("no lambda around this has a variable {}", quoted(name)), name, variables.names());
    variables.find(name).cloned().ok_or_else(missing)
}
