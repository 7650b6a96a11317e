//! What an expression reads: parameters, variables, or a loop's index.

use std::fmt;

use base::tree::{Expr, Form, Node};

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Parameters,
    Variables,
}

/// `variables('name').member.member`
pub struct SymbolRead<'a> {
    pub section: Section,
    pub name: &'a str,
    pub members: Vec<&'a str>,
}

impl<'a> SymbolRead<'a> {
    pub fn of(expr: &'a Expr) -> Option<SymbolRead<'a>> {
        let (base, accesses) = match &expr.form {
            Form::Access { base, accesses } => (&**base, &accesses[..]),
            _ => (expr, &[][..]),
        };
        let call = base.as_call()?;
        let section = [Section::Variables, Section::Parameters].into_iter().find(|section| call.is(section.key()))?;
        let members = accesses.iter().map_while(|access| access.key.as_literal_str()).collect();
        Some(SymbolRead { section, name: call.arguments.first()?.as_literal_str()?, members })
    }

    /// If the node is `[variables('name')]` or `[parameters('name')]`, and nothing more.
    pub fn lone(node: &'a Node) -> Option<SymbolRead<'a>> {
        SymbolRead::of(node.expr().filter(|expr| expr.as_call().is_some())?)
    }

    /// `parts` are in the order in which they start, so the base of an access comes straight after it.
    pub fn among(parts: impl Iterator<Item = &'a Expr>) -> impl Iterator<Item = SymbolRead<'a>> {
        let mut follows_access = false;
        parts.filter_map(move |expr| {
            let is_base = std::mem::replace(&mut follows_access, matches!(expr.form, Form::Access { .. }));
            SymbolRead::of(expr).filter(|_| !is_base)
        })
    }
}

/// All parts of all expressions that are written in the node.
pub fn exprs_in(node: &Node) -> impl Iterator<Item = &Expr> {
    node.descendants().filter_map(Node::expr).flat_map(Expr::descendants)
}

pub fn calls(node: &Node, function: &str) -> bool {
    exprs_in(node).filter_map(Expr::as_call).any(|call| call.is(function))
}

/// A node that does means something else, or nothing, outside its loop.
pub fn reads_index(node: &Node) -> bool {
    calls(node, "copyIndex")
}

impl Section {
    /// In a template, and as a function.
    pub fn key(self) -> &'static str {
        if self == Section::Parameters { "parameters" } else { "variables" }
    }

    pub(crate) fn other(self) -> Section {
        if self == Section::Parameters { Section::Variables } else { Section::Parameters }
    }
}

impl fmt::Display for Section {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if *self == Section::Parameters { "parameter" } else { "variable" })
    }
}
