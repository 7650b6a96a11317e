//! Which release of the provider, and which dialect, a configuration gets.

use base::diagnostic::Diagnostic;
use base::sorting::Sorting;
use base::source::Span;
use base::syntax::spaces;
use base::wording::{listed, quoted};

use super::releases::{self, Sender};
use super::version::{Constraint, Version};
use crate::codes;
use crate::module::Module;
use crate::syntax::{Dialect, Expr, ParsedFile};

const PROVIDER: &str = "azurerm";
/// Each version that a constraint names is tried against all its conditions.
const MOST_NAMED: usize = 64;

pub struct Pin {
    pub text: String,
    /// With its quotes.
    pub span: Span,
    pub constraint: Constraint,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Chooser {
    Options,
    LockFile,
    Constraints,
    Nothing,
}

pub struct Selection {
    /// Those that can be read.
    pub pins: Vec<Pin>,
    pub is_unpinned: bool,
    pub locked: Option<(Version, Span)>,
    /// The releases that all pins admit, oldest first.
    pub admitted: Vec<Version>,
    pub version: Option<Version>,
    pub chosen_by: Chooser,
    /// The dialect, if the files allow only one, and the place that shows it.
    pub required_dialect: Option<(Dialect, Span)>,
    /// For files that both dialects read.
    likely_dialect: Dialect,
}

impl Selection {
    /// `option` is the release that the options name.
    pub fn new(
        modules: &[&Module],
        lock_file: Option<&ParsedFile>,
        option: Option<Version>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Selection {
        let required_dialect = required_dialect(modules);
        // Whoever writes no expression outside a string writes for 0.11, unless a resource came after it.
        let is_old_style = |module: &&Module| {
            module.files.iter().any(|file| !file.trimmed().text().starts_with('{') && file.text().contains("\"${"))
        };
        let is_newer = |address: &String| {
            address.starts_with("azapi_")
                || matches!(address.split('.').next().and_then(Sender::of), Some(Sender::Scoped(_)))
        };
        let has_newer_resource = modules.iter().any(|module| module.declarations.keys().any(is_newer));
        let likely_dialect =
            if modules.iter().any(is_old_style) && !has_newer_resource { Dialect::Old } else { Dialect::Hcl2 };
        let dialect = required_dialect.as_ref().map_or(likely_dialect, |(dialect, _)| *dialect);
        let mut written = modules.iter().flat_map(|module| pins_in(module)).peekable();
        let is_unpinned = written.peek().is_none();
        let pins: Vec<Pin> = written.filter_map(|expr| read_pin(expr, dialect, diagnostics)).collect();
        let locked = lock_file.and_then(|file| locked_version(file, diagnostics));
        let mut named: Vec<Version> = pins.iter().flat_map(|pin| pin.constraint.named()).collect();
        named.retain(|&version| releases::may_exist(version));
        named.order();
        named.dedup();
        if named.len() > MOST_NAMED {
            let message = format!(
                "the pins name more than {MOST_NAMED} releases of azurerm, and the older ones were not checked"
            );
            let warning = Diagnostic::warning(base::codes::INPUT_LIMIT, message);
            diagnostics.push(warning.with_label(&pins[0].span, "this is the first pin"));
        }
        let named = named.into_iter().rev().take(MOST_NAMED);
        let mut admitted: Vec<Version> = releases::known().chain(named).collect();
        admitted.retain(|&version| pins.iter().all(|pin| pin.constraint.admits(version)));
        admitted.order();
        let (version, chosen_by) = match (option, &locked, admitted.last()) {
            (Some(chosen), ..) => (Some(chosen), Chooser::Options),
            (_, Some((locked, _)), _) => (Some(*locked), Chooser::LockFile),
            (.., Some(&newest)) if !pins.is_empty() => (Some(newest), Chooser::Constraints),
            _ => (None, Chooser::Nothing),
        };
        let selection =
            Selection { pins, is_unpinned, locked, admitted, version, chosen_by, required_dialect, likely_dialect };
        diagnostics.extend(selection.conflict());
        selection
    }

    pub fn dialect(&self, release: Option<Version>) -> Dialect {
        let required = self.required_dialect.as_ref().map(|(dialect, _)| *dialect);
        required.or(release.and_then(releases::dialect)).unwrap_or(self.likely_dialect)
    }

    pub fn can_use(&self, release: Version) -> bool {
        releases::dialect(release).is_none_or(|needed| needed == self.dialect(Some(release)))
    }

    fn conflict(&self) -> Option<Diagnostic> {
        let code = codes::PROVIDER_VERSION_CONFLICT;
        if let Some((locked, place)) = &self.locked {
            let pin = self.pins.iter().find(|pin| !pin.constraint.admits(*locked))?;
            let message = format!("the lock file holds azurerm {locked}, which {} does not admit", quoted(&pin.text));
            let error = Diagnostic::error(code, message)
                .with_label(place, "this is locked")
                .with_label(&pin.span, "this excludes it");
            return Some(error.with_note("`terraform init -upgrade` selects a release anew."));
        }
        let message = format!("no release of azurerm meets {}", listed(self.pins.iter().map(|pin| quoted(&pin.text))));
        let label = |error: Diagnostic, pin: &Pin| error.with_label(&pin.span, "every constraint must hold");
        self.admitted.is_empty().then(|| self.pins.iter().take(8).fold(Diagnostic::error(code, message), label))
    }
}

fn pins_in(module: &Module) -> Vec<&Expr> {
    let mut pins = Vec::new();
    for block in &module.settings {
        if block.label(0) == PROVIDER {
            pins.extend(block.body.get("version"));
        }
        for required in block.body.blocks_of("required_providers").filter_map(|required| required.body.get(PROVIDER)) {
            pins.extend(required.member("version").or(required.as_plain_text().map(|_| required)));
        }
    }
    pins
}

fn read_pin(expr: &Expr, dialect: Dialect, diagnostics: &mut Vec<Diagnostic>) -> Option<Pin> {
    let text = expr.as_plain_text().unwrap_or_else(|| expr.span.text().to_owned());
    let Some(constraint) = Constraint::parse(&text, dialect) else {
        let message = format!("{} is not a version constraint", quoted(text));
        let error = Diagnostic::error(codes::PROVIDER_VERSION_CONFLICT, message).with_fixes(spaces::fix(&expr.span));
        diagnostics.push(error.with_label(&expr.span, "write one such as `~> 3.0` or `>= 1.21, < 2.0`"));
        return None;
    };
    Some(Pin { text, span: expr.span.clone(), constraint })
}

fn locked_version(file: &ParsedFile, diagnostics: &mut Vec<Diagnostic>) -> Option<(Version, Span)> {
    let parsed = file.parsed();
    diagnostics.extend_from_slice(&parsed.errors);
    let entry = parsed.body.blocks_of("provider").find(|block| block.label(0).rsplit('/').next() == Some(PROVIDER))?;
    let version = entry.body.get("version")?;
    Some((Version::parse(&version.as_plain_text()?)?, version.span.clone()))
}

fn required_dialect(modules: &[&Module]) -> Option<(Dialect, Span)> {
    let by_version = |required: &Expr| {
        let constraint = Constraint::parse(&required.as_plain_text()?, Dialect::Hcl2)?;
        let samples = [Version(0, 11, 15), Version(0, 12, 31), Version(1, 99, 0)];
        let admitted = constraint.named().take(MOST_NAMED).chain(samples).filter(|&version| constraint.admits(version));
        let admitted: Vec<bool> = admitted.map(|version| version < Version(0, 12, 0)).collect();
        let dialect = if *admitted.first()? { Dialect::Old } else { Dialect::Hcl2 };
        admitted.iter().all(|&is_old| is_old == admitted[0]).then(|| (dialect, required.span.clone()))
    };
    let hcl2 = modules.iter().find_map(|module| Some((Dialect::Hcl2, module.clues.only_hcl2.clone()?)));
    let old = || modules.iter().find_map(|module| Some((Dialect::Old, module.clues.only_old.clone()?.0)));
    let mut settings = modules.iter().flat_map(|module| &module.settings);
    hcl2.or_else(old).or_else(|| settings.find_map(|block| by_version(block.body.get("required_version")?)))
}
