//! What the files of one folder declare.

use std::rc::Rc;

use base::diagnostic::{Diagnostic, Fix};
use base::path::base_name;
use base::sorting::Sorting;
use base::source::Span;
use base::wording::{closest, quoted};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::codes;
use crate::syntax::{Attribute, Block, Body, Clues, ParsedFile};

#[derive(Default)]
pub struct Module {
    pub folder: String,
    pub files: Vec<Span>,
    /// By the address that refers to each: `var.a`, `local.a`, `module.a`, `data.t.a`, `t.a`; and `output.a`.
    pub declarations: IndexMap<String, Declaration>,
    /// The `terraform` and `provider` blocks.
    pub settings: Vec<Rc<Block>>,
    /// The `check`, `import` and `action` blocks, which read values and give none.
    pub side_blocks: Vec<Rc<Block>>,
    /// By the name of each `module` block that calls a folder, that folder.
    pub local_sources: FxHashMap<String, String>,
    pub clues: Clues,
    /// A syntax error may hide declarations.
    pub is_broken: bool,
    /// By what stands before the name in an address.
    names: FxHashMap<String, Vec<String>>,
}

pub enum Declaration {
    Variable(Rc<Block>),
    Local(Attribute),
    Output(Rc<Block>),
    /// A data source too.
    Resource(Rc<Block>),
    Call(Rc<Block>),
}

/// By the index of a declaration, the bodies that override files give it, in their order.
type Overrides = FxHashMap<usize, Vec<Body>>;

/// The kinds of top-level block, and how many labels each has.
#[rustfmt::skip]
const KINDS: [(&str, usize); 17] = [
    ("resource", 2), ("data", 2), ("ephemeral", 2), ("action", 2), ("variable", 1), ("output", 1), ("module", 1),
    ("provider", 1), ("check", 1), ("terraform", 0), ("locals", 0), ("moved", 0), ("import", 0), ("removed", 0),
    ("language", 0), ("symbols", 1), ("atlas", 0),
];

impl Declaration {
    pub fn block(&self) -> Option<&Block> {
        match self {
            Self::Local(_) => None,
            Self::Variable(block) | Self::Output(block) | Self::Resource(block) | Self::Call(block) => Some(block),
        }
    }

    pub fn name_span(&self) -> &Span {
        match self {
            Self::Local(local) => &local.name.span,
            Self::Variable(block) | Self::Output(block) | Self::Resource(block) | Self::Call(block) => {
                block.name_span()
            }
        }
    }

    fn body_mut(&mut self) -> Option<&mut Body> {
        match self {
            Self::Local(_) => None,
            Self::Variable(block) | Self::Output(block) | Self::Resource(block) | Self::Call(block) => {
                Some(&mut Rc::make_mut(block).body)
            }
        }
    }
}

fn is_override(file: &ParsedFile) -> bool {
    let stem = base_name(file.content.file_name()).split('.').next().unwrap_or_default();
    stem == "override" || stem.ends_with("_override")
}

/// OpenTofu reads `a.tofu` in place of `a.tf`, and the two most often declare the same.
fn remove_shadowed(files: &mut Vec<ParsedFile>) -> Vec<Diagnostic> {
    let twin = |file: &ParsedFile| {
        let (stem, end) = file.content.file_name().rsplit_once(".tofu")?;
        Some(format!("{stem}.tf{end}"))
    };
    let shadowed: FxHashSet<String> = files.iter().filter_map(twin).collect();
    let note = |file: Span| {
        Diagnostic::note(base::codes::FILE_PASSED_OVER, format!("{} is not used", quoted(file.file_name())))
            .with_label(&file.trimmed().slice(0..1), "OpenTofu reads the `.tofu` file of this name in its place")
    };
    files.extract_if(.., |file| shadowed.contains(file.content.file_name())).map(|file| note(file.content)).collect()
}

impl Module {
    pub fn read(folder: String, mut files: Vec<ParsedFile>, diagnostics: &mut Vec<Diagnostic>) -> Module {
        files.order_by_key(is_override);
        diagnostics.extend(remove_shadowed(&mut files));
        let contents = files.iter().map(|file| file.content.clone()).collect();
        let mut module = Module { folder, files: contents, ..Module::default() };
        let mut overrides = Overrides::default();
        for file in &files {
            let (parsed, is_override) = (file.parsed(), is_override(file));
            module.is_broken |= !parsed.errors.is_empty();
            if parsed.errors.is_empty() {
                module.clues.only_old = module.clues.only_old.or(parsed.clues.only_old.clone());
                module.clues.only_hcl2 = module.clues.only_hcl2.or(parsed.clues.only_hcl2.clone());
            }
            diagnostics.extend_from_slice(&parsed.errors);
            for block in parsed.body.blocks.iter().cloned() {
                match check_header(&block) {
                    Some(error) => diagnostics.extend((!block.is_broken).then_some(error)),
                    None if matches!(&*block.kind.text, "terraform" | "provider") => module.settings.push(block),
                    None if matches!(&*block.kind.text, "check" | "import" | "action") => {
                        module.side_blocks.push(block)
                    }
                    None => {
                        for (address, declaration) in declared_by(block) {
                            let overrides = is_override.then_some(&mut overrides);
                            diagnostics.extend(module.declare(address, declaration, overrides));
                        }
                    }
                }
            }
        }
        for (index, changes) in overrides {
            if let Some(base) = module.declarations[index].body_mut() {
                *base = overridden(std::mem::take(base), changes);
            }
        }
        diagnostics.extend(module.mixed_dialects());
        module
    }

    /// A second declaration is an error, unless it stands in an override file: then it goes to `overrides`.
    fn declare(
        &mut self,
        address: String,
        mut declaration: Declaration,
        overrides: Option<&mut Overrides>,
    ) -> Option<Diagnostic> {
        let Some((index, _, earlier)) = self.declarations.get_full_mut(&address) else {
            let (kind, name) = address.split_at(address.rfind('.').map_or(0, |dot| dot + 1));
            self.names.entry(kind.to_owned()).or_default().push(name.to_owned());
            self.declarations.insert(address, declaration);
            return None;
        };
        let Some(overrides) = overrides else {
            let error = Diagnostic::error(codes::TERRAFORM_BLOCK, format!("{} is declared twice", quoted(address)))
                .with_label(declaration.name_span(), "this is the second")
                .with_label(earlier.name_span(), "this is the first");
            return Some(error);
        };
        match earlier.block().and(declaration.body_mut()) {
            Some(changes) => overrides.entry(index).or_default().push(std::mem::take(changes)),
            None => *earlier = declaration,
        }
        None
    }

    fn mixed_dialects(&self) -> Option<Diagnostic> {
        let ((old, what), new) = self.clues.only_old.as_ref().zip(self.clues.only_hcl2.as_ref())?;
        let fix = match old.text() {
            "," => Some(Fix::replace("Remove the comma", old, "")),
            _ if what.starts_with("a map") => Some(Fix::replace("Add `=`", old, format!("{} =", old.text()))),
            _ => None,
        };
        let error = Diagnostic::error(codes::TERRAFORM_SYNTAX, format!("only Terraform 0.11 reads {what}"))
            .with_label(old, "0.12 and newer refuse this")
            .with_label(new, "but 0.11 refuses this");
        Some(error.with_fixes(fix))
    }

    pub fn calls(&self) -> impl Iterator<Item = &Block> {
        self.declarations
            .values()
            .filter_map(|declaration| if let Declaration::Call(block) = declaration { Some(&**block) } else { None })
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = &Block> {
        let declarations = self.declarations.values();
        declarations
            .filter_map(|declared| if let Declaration::Variable(block) = declared { Some(&**block) } else { None })
    }

    /// `kind` is the start of an address, such as `var.`.
    pub fn names_after(&self, kind: &str) -> &[String] {
        self.names.get(kind).map_or(&[], Vec::as_slice)
    }

    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        self.names_after("output.").iter().map(String::as_str)
    }

    /// The folder that a `module` block names, if it is a local one.
    pub fn local_source(&self, call: &Block) -> Option<String> {
        self.local_sources.get(call.label(0)).cloned()
    }
}

/// Each with its address.
fn declared_by(block: Rc<Block>) -> Vec<(String, Declaration)> {
    let (first, second) = (block.label(0), block.label(1));
    vec![match &*block.kind.text {
        "variable" => (format!("var.{first}"), Declaration::Variable(block)),
        "output" => (format!("output.{first}"), Declaration::Output(block)),
        "module" => (format!("module.{first}"), Declaration::Call(block)),
        "resource" => (format!("{first}.{second}"), Declaration::Resource(block)),
        kind @ ("data" | "ephemeral") => (format!("{kind}.{first}.{second}"), Declaration::Resource(block)),
        "locals" => {
            let local = |local: Attribute| (format!("local.{}", local.name.text), Declaration::Local(local));
            return block.body.attributes.iter().cloned().map(local).collect();
        }
        _ => return Vec::new(),
    }]
}

/// An argument or a nested block replaces all of its name in the bodies before its own.
fn overridden(base: Body, changes: Vec<Body>) -> Body {
    let mut bodies: Vec<Body> = std::iter::once(base).chain(changes).collect();
    let mut replaced = FxHashSet::default();
    for Body { attributes, blocks } in bodies.iter_mut().rev() {
        attributes.retain(|attribute| !replaced.contains(&attribute.name.text));
        blocks.retain(|block| !replaced.contains(&block.kind.text));
        replaced.extend(attributes.iter().map(|attribute| attribute.name.text.clone()));
        replaced.extend(blocks.iter().map(|block| block.kind.text.clone()));
    }
    let mut merged = Body::default();
    for body in bodies {
        merged.attributes.extend(body.attributes);
        merged.blocks.extend(body.blocks);
    }
    merged
}

fn check_header(block: &Block) -> Option<Diagnostic> {
    let (kind, place) = (&*block.kind.text, &block.kind.span);
    let Some(&(_, count)) = KINDS.iter().find(|(known, _)| *known == kind) else {
        // A newer Terraform may have more kinds, so only a near miss is sure to be a typo.
        let meant = closest(kind, KINDS.map(|(known, _)| known));
        let diagnostic = match meant {
            Some(_) => Diagnostic::error(codes::TERRAFORM_BLOCK, format!("Terraform has no {} block", quoted(kind))),
            None => Diagnostic::warning(codes::TERRAFORM_BLOCK, format!("Rehearse knows no {} block", quoted(kind))),
        };
        let fix = meant.map(|meant| Fix::change_to(meant, place, place.text().replace(kind, meant)));
        return Some(diagnostic.with_suggestion(place, meant, "it is passed over").with_fixes(fix));
    };
    let wanted = ["no label", "one label, its name", "two labels, its type and its name"][count];
    let error = Diagnostic::error(codes::TERRAFORM_BLOCK, format!("a `{kind}` block has {wanted}"));
    (block.labels.len() != count).then(|| error.with_label(place, format!("this one has {}", block.labels.len())))
}
