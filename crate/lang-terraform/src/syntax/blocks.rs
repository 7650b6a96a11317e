//! Files, blocks and arguments, and how reading goes on after an error.

use std::rc::Rc;

use base::diagnostic::Diagnostic;
use base::syntax::spaces::is_false_space;
use base::wording::quoted;

use super::cursor::{ParseResult, Parser, is_word_character, syntax_error};
use super::{Attribute, Block, Body, Expr, Form, Name, Parsed, Role};

/// Each error may have read on to the end of the file, so their number bounds the work.
const MOST_ERRORS: usize = 20;

impl Parser<'_> {
    pub fn file(mut self, role: Role) -> Parsed {
        let (mut body, mut errors) = (Body::default(), Vec::new());
        while !self.skip_lines().is_empty() && errors.len() < MOST_ERRORS {
            let (start, count) = (self.at, body.blocks.len());
            if let Err(error) = self.item(&mut body) {
                errors.push(self.recover(start, body.blocks.get_mut(count).map(Rc::make_mut), *error, role));
            }
        }
        let rest = self.skip_lines();
        if !rest.is_empty() {
            let message = format!("after {MOST_ERRORS} syntax errors the rest of this file is not checked");
            let warning = Diagnostic::warning(base::codes::INPUT_LIMIT, message);
            let place = self.span(self.at..self.at + rest.len()).slice(0..1);
            errors.push(warning.with_label(&place, "Rehearse stopped here"));
        }
        for assigned in body.attributes.extract_if(.., |attribute| role == Role::Configuration && is_block(attribute)) {
            self.note_only_old(&assigned.name.span, "a block written with `=`");
            body.blocks.push(as_block(assigned).into());
        }
        match role {
            Role::Values => self.read_blocks_as_maps(&mut body, None),
            _ => body.blocks.iter_mut().for_each(|block| self.find_maps(Rc::make_mut(block))),
        }
        let stray = body.attributes.first().filter(|_| role == Role::Configuration && errors.is_empty());
        errors.extend(stray.map(|Attribute { name, .. }| {
            let message = format!("the argument {} stands outside any block", quoted(&name.text));
            *syntax_error(message, &name.span, "move it into a block, or into a `.tfvars` file")
        }));
        errors.splice(0..0, self.false_space_error().map(|error| error.with_fixes(self.false_space_fix())));
        Parsed { body, errors, clues: self.clues }
    }

    /// Moves to the next top-level item after the broken one at `start`, and gives the error to tell.
    fn recover(&mut self, start: usize, broken: Option<&mut Block>, error: Diagnostic, role: Role) -> Diagnostic {
        let indent = start - self.text[..start].trim_end_matches([' ', '\t']).len();
        let starts_item = |line: &str| {
            let content = line.trim_start_matches([' ', '\t']);
            let is_item =
                if role == Role::Values { content.starts_with(char::is_alphabetic) } else { starts_block(content) };
            is_item && line.len() - content.len() <= indent
        };
        let rest = &self.text[start..];
        let next = rest.match_indices('\n').map(|(at, _)| at + 1).find(|&at| starts_item(&rest[at..]));
        let stopped = std::mem::replace(&mut self.at, start + next.unwrap_or(rest.len()));
        let Some(block) = broken else { return error };
        block.span = self.span_from(start).trimmed();
        block.body.attributes.retain(|attribute| block.span.contains(&attribute.name.span));
        block.body.blocks.retain(|inner| block.span.contains(&inner.kind.span));
        // What ran on into the next block lacks its end, whatever went wrong there.
        if stopped > self.at && !error.place().is_some_and(|place| block.span.contains(place)) {
            let header = block.kind.span.to(block.name_span());
            let label = "a closing bracket is missing before the next block";
            return *syntax_error("a block is never closed", &header, label);
        }
        error
    }

    /// Adds an argument or a block to `body`; a block even if it is broken.
    fn item(&mut self, body: &mut Body) -> ParseResult<()> {
        let name = self.name("an argument or a block")?;
        if name.span.text().starts_with('"') {
            self.note_only_old(&name.span, "a name in quotes");
        }
        if self.eat("=") {
            self.allow_line_break_before(&["\"", "[", "{", "<<"], "a value on the line after its `=`");
            let value = self.expression()?;
            body.attributes.push(Attribute { name, value });
            return self.end_item();
        }
        let mut labels = Vec::new();
        while !self.opens_block() {
            labels.push(self.name(if labels.is_empty() { "`=` or `{`" } else { "`{`" })?);
        }
        let mut inner = Body::default();
        let opened = self.at - 1;
        let result = self.nested(true, |parser| parser.items(&mut inner, opened));
        let span = name.span.to(&self.span(self.at..self.at));
        body.blocks.push(Block { kind: name, labels, span, body: inner, is_broken: result.is_err() }.into());
        result?;
        self.eat_old_comma();
        Ok(())
    }

    fn opens_block(&mut self) -> bool {
        self.allow_line_break_before(&["{"], "a block's `{` on a line of its own");
        self.eat("{")
    }

    /// Line breaks mean nothing to 0.11.
    fn allow_line_break_before(&mut self, tokens: &[&str], what: &'static str) {
        let start = self.at;
        if self.peek().starts_with('\n') && tokens.iter().any(|token| self.skip_lines().starts_with(token)) {
            self.note_only_old(&self.span(self.at..self.at + 1), what);
        } else {
            self.at = start;
        }
    }

    fn items(&mut self, body: &mut Body, opened: usize) -> ParseResult<()> {
        while !self.skip_lines().is_empty() && !self.rest().starts_with('}') {
            self.item(body)?;
        }
        self.close("}", opened, "`}`")
    }

    fn eat_old_comma(&mut self) -> bool {
        let has_comma = self.eat(",");
        if has_comma {
            self.note_only_old(&self.span_from(self.at - 1), "a comma between a block's arguments");
        }
        has_comma
    }

    fn end_item(&mut self) -> ParseResult<()> {
        if self.eat_old_comma() || self.is_at_end_of_item() {
            return Ok(());
        }
        if !self.is_at_plain_key() {
            return Err(self.unexpected("a new line"));
        }
        self.skip_blanks();
        self.note_only_old(&self.span(self.at..self.at + 1), "two arguments on one line");
        Ok(())
    }

    pub fn is_at_end_of_item(&self) -> bool {
        self.peek().chars().next().is_none_or(|next| matches!(next, '\n' | '}'))
    }

    /// Whether a bare name and `=` come next.
    pub fn is_at_plain_key(&self) -> bool {
        let rest = self.peek();
        let after = rest.trim_start_matches(|next| is_word_character(next) || next == '.');
        let operator = after.trim_start_matches(|next| matches!(next, ' ' | '\t') || is_false_space(next));
        after.len() < rest.len() && operator.starts_with('=') && !operator.starts_with("==")
    }

    /// Bare, where 0.11 allows dots too, or in quotes.
    pub fn name(&mut self, expected: &str) -> ParseResult<Name> {
        if self.peek().starts_with('"') {
            self.skip_blanks();
            let string = self.string()?;
            let text = string.as_plain_text().unwrap_or_else(|| string.span.text().trim_matches('"').to_owned());
            return Ok(Name { text: text.into(), span: string.span });
        }
        let first = self.word(expected)?;
        let start = self.at - first.text.len();
        let is_dotted = !self.take_while(&|next| is_word_character(next) || next == '.').is_empty();
        Ok(if is_dotted { self.name_from(start) } else { first })
    }

    /// 0.11 may write a map as a block. Only a schema tells the two apart, so this knows the maps that matter.
    fn find_maps(&mut self, block: &mut Block) {
        let only = match (&*block.kind.text, block.label(0)) {
            ("locals" | "module", _) => None,
            ("variable", _) => Some("default"),
            ("resource", "azurerm_template_deployment" | "azurestack_template_deployment") => Some("parameters"),
            ("data" | "resource", "template_file") => Some("vars"),
            _ => return,
        };
        self.read_blocks_as_maps(&mut block.body, only);
    }

    fn read_blocks_as_maps(&mut self, body: &mut Body, only: Option<&str>) {
        for block in body.blocks.extract_if(.., |block| only.is_none_or(|name| &*block.kind.text == name)) {
            self.note_only_old(&block.kind.span, "a map written as a block, without `=`");
            body.attributes.push(as_map(block));
        }
    }
}

/// Whether the text starts as a top-level block does.
pub fn starts_block(text: &str) -> bool {
    let (keyword, rest) = text.split_at(text.find(|next: char| !next.is_ascii_lowercase()).unwrap_or(text.len()));
    let is_in_header = |next: char| next.is_alphanumeric() || " \t\"_-./".contains(next) || is_false_space(next);
    let after_labels = rest.trim_start_matches(is_in_header);
    let has_labels = !rest[..rest.len() - after_labels.len()].trim().is_empty();
    after_labels.starts_with('{')
        && match keyword {
            "terraform" | "locals" | "moved" | "import" | "removed" => !has_labels,
            "resource" | "data" | "variable" | "output" | "module" | "provider" | "check" | "ephemeral" => has_labels,
            _ => false,
        }
}

/// `locals = { … }`
fn is_block(attribute: &Attribute) -> bool {
    matches!(&*attribute.name.text, "locals" | "terraform") && matches!(attribute.value.form, Form::Object(_))
}

fn as_block(Attribute { name, value }: Attribute) -> Block {
    let members = if let Form::Object(members) = value.form { members } else { Vec::new() };
    let attribute = |(key, value): (Expr, Expr)| Attribute {
        name: Name { text: key.as_plain_text().unwrap_or_default().into(), span: key.span },
        value,
    };
    let body = Body { attributes: members.into_iter().map(attribute).collect(), blocks: Vec::new() };
    Block { span: name.span.to(&value.span), kind: name, labels: Vec::new(), body, is_broken: false }
}

fn as_map(block: Rc<Block>) -> Attribute {
    let block = Rc::unwrap_or_clone(block);
    let attributes = block.body.attributes.into_iter().chain(block.body.blocks.into_iter().map(as_map));
    let members = attributes.map(|attribute| (attribute.name.to_expr(), attribute.value)).collect();
    let braces = block.span.slice(block.span.text().find('{').unwrap_or(0)..usize::MAX);
    Attribute { name: block.kind, value: Expr { span: braces, form: Form::Object(members) } }
}
