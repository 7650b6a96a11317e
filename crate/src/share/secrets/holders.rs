//! The places that give a name a value, and which of the names are secure.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::share::outline::{Entry, Outline};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Of a parameter or a Terraform variable. Without it the value is unknown.
    Default,
    /// In a nested or embedded template, whose caller may rely on it, so something must stand.
    InnerDefault,
    /// In a parameter file or tfvars, where text is never an expression. Without it the value is unknown too.
    Given,
    /// In a variable or a local, or handed to a nested deployment or a module, where something must stand.
    Passed,
}

pub struct Holder<'a> {
    pub name: &'a str,
    pub role: Role,
    /// What to remove so that the name has no value.
    pub entry: &'a Entry,
    pub value: &'a Entry,
    /// Whether it says so itself, as a secure output does.
    is_marked_secure: bool,
}

/// Names are not told apart by template or module: one that is secure anywhere is secure everywhere.
#[derive(Default)]
pub struct Holders<'a> {
    all: Vec<Holder<'a>>,
    /// In lower case, as below.
    declared_secure: Vec<String>,
    /// If the first is secure then so are the others: they give it its value, or it is their type.
    implied: FxHashMap<String, Vec<String>>,
}

/// Where an entry stands.
#[derive(Clone, Copy)]
struct Place<'a> {
    parent_key: &'a str,
    /// Whether nothing but a `parameters` object is around it.
    is_outermost: bool,
    is_tfvars: bool,
}

const TYPE_PARTS: [&str; 3] = ["items", "additionalproperties", "discriminator"];
const TYPE_LISTS: [&str; 3] = ["properties", "prefixitems", "mapping"];

impl<'a> Holders<'a> {
    pub fn add_file(&mut self, outline: &'a Outline) {
        let is_tfvars = outline.is_hcl || outline.file.file_name().to_ascii_lowercase().contains("tfvars");
        outline
            .entries
            .iter()
            .for_each(|entry| self.add(entry, Place { parent_key: "", is_outermost: true, is_tfvars }));
    }

    fn add(&mut self, entry: &'a Entry, place: Place<'a>) {
        let supplied = || entry.children.iter().filter(|child| child.key == "value");
        let is_sensitive_call = entry.value.text().starts_with("sensitive(");
        let is_marked_secure = is_sensitive_call || is_marked_secure(entry);
        let is_declaration = entry.key == "variable"
            || !["variables", "locals", "module"].contains(&place.parent_key)
                && ["type", "$ref", "defaultvalue", "sensitive"].iter().any(|key| entry.child(key).is_some());
        if is_declaration && supplied().next().is_none() {
            self.declare(&entry.name.to_lowercase(), entry);
        }

        let mut hold = |role: Role, whole: &'a Entry, value: &'a Entry| {
            if role != Role::Given
                && value.children.is_empty()
                && let Some(source) = referred_name(&value.text())
            {
                self.implied.entry(entry.name.to_lowercase()).or_default().push(source.to_lowercase());
            }
            self.all.push(Holder { name: &entry.name, role, entry: whole, value, is_marked_secure });
        };
        let defaults = entry.children.iter().filter(|child| child.key == "defaultvalue" || child.key == "default");
        for default in defaults.filter(|_| is_declaration) {
            let is_inner = default.key == "defaultvalue" && !place.is_outermost;
            hold(if is_inner { Role::InnerDefault } else { Role::Default }, default, default);
        }
        let is_block = !entry.name.eq_ignore_ascii_case(&entry.key);
        let is_bare = !is_declaration && entry.child("reference").is_none();
        match place.parent_key {
            "" if place.is_tfvars && place.is_outermost && !is_block => hold(Role::Given, entry, entry),
            _ if is_sensitive_call => hold(Role::Passed, entry, entry),
            "variables" | "locals" | "module" => hold(Role::Passed, entry, entry),
            _ if supplied().next().is_some() && place.is_outermost && !is_block => {
                supplied().for_each(|value| hold(Role::Given, entry, value))
            }
            _ if supplied().next().is_some() => supplied().for_each(|value| hold(Role::Passed, value, value)),
            "parameters" if is_bare => hold(if place.is_outermost { Role::Given } else { Role::Passed }, entry, entry),
            _ => {}
        }

        let is_outermost = place.is_outermost && (entry.key.is_empty() || entry.key == "parameters");
        // In `.tf.json` a module's name is one more level.
        let parent_key = if place.parent_key == "module" && !is_block && entry.child("source").is_some() {
            "module"
        } else {
            &entry.key
        };
        entry.children.iter().for_each(|child| self.add(child, Place { parent_key, is_outermost, ..place }));
    }

    /// A type with a secure part anywhere in it makes the whole value secure.
    fn declare(&mut self, name: &str, declaration: &Entry) {
        if is_marked_secure(declaration) {
            self.declared_secure.push(name.to_owned());
        }
        if let Some(target) = declaration.child("$ref").map(|path| path.text().to_lowercase()) {
            self.implied
                .entry(target.rsplit('/').next().unwrap_or_default().to_owned())
                .or_default()
                .push(name.to_owned());
        }
        for child in &declaration.children {
            if TYPE_PARTS.contains(&child.key.as_str()) {
                self.declare(name, child);
            } else if TYPE_LISTS.contains(&child.key.as_str()) {
                child.children.iter().for_each(|part| self.declare(name, part));
            }
        }
    }

    /// The secure names in lower case, and the places that give them values.
    pub fn into_secure(mut self) -> (FxHashSet<String>, Vec<Holder<'a>>) {
        let mut names = FxHashSet::default();
        while let Some(name) = self.declared_secure.pop() {
            self.declared_secure.extend(self.implied.remove(&name).unwrap_or_default());
            names.insert(name);
        }
        names.remove("");
        self.all.retain(|holder| holder.is_marked_secure || names.contains(&holder.name.to_lowercase()));
        (names, self.all)
    }
}

fn is_marked_secure(declaration: &Entry) -> bool {
    declaration.children.iter().filter(|child| child.children.is_empty()).any(|child| match child.key.as_str() {
        "type" => ["securestring", "secureobject"].iter().any(|kind| child.text().to_lowercase().starts_with(kind)),
        "sensitive" | "ephemeral" => child.text() == "true",
        _ => false,
    })
}

/// Of `[parameters('name')]`, `var.name` and their kin.
fn referred_name(text: &str) -> Option<&str> {
    let between = |text, start: &str, end: &str| str::strip_prefix(text, start)?.strip_suffix(end);
    let hcl = between(text, "${", "}").unwrap_or(text);
    let name = between(text, "[parameters('", "')]")
        .or(between(text, "[variables('", "')]"))
        .or(hcl.strip_prefix("var."))
        .or(hcl.strip_prefix("local."))?;
    (!name.contains(['\'', '}'])).then_some(name)
}
