//! Expressions, by precedence climbing.

use base::value::Value;
use base::wording::quoted;

use super::cursor::{ParseResult, Parser, is_word_character, syntax_error};
use super::{Call, Expr, For, Form, Iteration, Step};
use crate::convert::parse_number;

/// Each with its precedence. One that starts as another does comes before it.
#[rustfmt::skip]
const OPERATORS: [(&str, u8); 13] = [
    ("||", 1), ("&&", 2), ("==", 3), ("!=", 3), ("<=", 4), (">=", 4), ("<", 4), (">", 4),
    ("+", 5), ("-", 5), ("*", 6), ("/", 6), ("%", 6),
];

/// The most used of those that came with HCL2.
const NEWER_FUNCTIONS: &str =
    "templatefile jsondecode yamldecode try can tobool tolist tomap tonumber toset tostring range regex";

impl Parser<'_> {
    pub fn expression(&mut self) -> ParseResult<Expr> {
        self.skip_blanks();
        let start = self.at;
        let mut expr = self.operation(0)?;
        if self.eat("?") {
            let [then, otherwise] = self.nested(self.ends_at_line_break, |parser| {
                let then = parser.expression()?;
                parser.expect(":")?;
                Ok([then, parser.expression()?])
            })?;
            expr = self.finish(start, Form::Conditional(Box::new([expr, then, otherwise])));
        }
        let is_in_both_dialects = match expr.form {
            Form::Literal(Value::Null) | Form::For(_) => false,
            Form::Literal(_) | Form::Template(_) => true,
            Form::Tuple(_) | Form::Object(_) => !self.is_in_interpolation,
            _ => self.is_in_interpolation,
        };
        if !is_in_both_dialects {
            self.note_only_hcl2(&expr.span);
        }
        Ok(expr)
    }

    pub fn finish(&self, start: usize, form: Form) -> Expr {
        Expr { span: self.span_from(start), form }
    }

    fn operator(&self) -> Option<(&'static str, u8)> {
        let rest = self.peek();
        OPERATORS.into_iter().find(|(symbol, _)| rest.starts_with(symbol) && !rest.starts_with("/*"))
    }

    /// Operands joined by operators that bind tighter than `outer`.
    fn operation(&mut self, outer: u8) -> ParseResult<Expr> {
        self.skip_blanks();
        let start = self.at;
        let mut left = self.unary()?;
        while let Some((_, precedence)) = self.operator().filter(|&(_, precedence)| precedence > outer) {
            let mut others = Vec::new();
            while let Some((symbol, _)) = self.operator().filter(|&(_, next)| next == precedence) {
                self.eat(symbol);
                others.push((symbol, self.nested(self.ends_at_line_break, |parser| parser.operation(precedence))?));
            }
            left = self.finish(start, Form::Operation(Box::new(left), others));
        }
        Ok(left)
    }

    fn unary(&mut self) -> ParseResult<Expr> {
        self.skip_blanks();
        let start = self.at;
        let is_number =
            self.rest().strip_prefix('-').is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
        let form = if self.eat("!") {
            Form::Not
        } else if !is_number && self.eat("-") {
            Form::Negation
        } else {
            let base = self.primary()?;
            let steps = self.steps()?;
            if steps.is_empty() {
                return Ok(base);
            }
            return Ok(self.finish(start, Form::Traversal(Box::new(base), steps)));
        };
        let operand = self.nested(self.ends_at_line_break, Self::unary)?;
        Ok(self.finish(start, form(Box::new(operand))))
    }

    fn steps(&mut self) -> ParseResult<Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            steps.push(if !self.peek().starts_with("...") && self.eat(".") {
                if self.eat("*") { Step::MemberSplat } else { Step::Member(self.word("a name")?) }
            } else if self.eat("[") {
                let opened = self.at - 1;
                self.nested(false, |parser| {
                    let step = if parser.eat("*") { Step::Splat } else { Step::Index(parser.expression()?) };
                    parser.close("]", opened, "`]`").map(|()| step)
                })?
            } else {
                return Ok(steps);
            });
        }
    }

    fn primary(&mut self) -> ParseResult<Expr> {
        let start = self.at;
        let form = match self.rest().chars().next() {
            Some('"') => return self.string(),
            Some('<') if self.rest().starts_with("<<") => return self.heredoc(),
            Some(bracket @ ('(' | '[' | '{')) => {
                self.at += 1;
                self.nested(false, |parser| parser.bracketed(bracket, start))?
            }
            Some('0'..='9' | '-') => self.number()?,
            _ => self.named()?,
        };
        Ok(self.finish(start, form))
    }

    fn bracketed(&mut self, bracket: char, opened: usize) -> ParseResult<Form> {
        let is_loop = |parser: &mut Self| !parser.is_at_plain_key() && parser.eat_keyword("for");
        match bracket {
            '(' => {
                let inner = self.expression()?;
                self.close(")", opened, "`)`").map(|()| inner.form)
            }
            _ if is_loop(self) => self.for_expression(bracket == '{', opened),
            '[' => self.list("]", opened).map(|(items, _)| Form::Tuple(items)),
            _ => self.object(opened),
        }
    }

    fn number(&mut self) -> ParseResult<Form> {
        let start = self.at;
        self.eat("-");
        let is_digit = |next: char| next.is_ascii_digit();
        self.take_while(&is_digit);
        for marks in [&["."][..], &["e", "E", "e-", "E-", "e+", "E+"]] {
            let is_next =
                |mark: &&&str| self.rest().strip_prefix(**mark).is_some_and(|rest| rest.starts_with(is_digit));
            if let Some(mark) = marks.iter().find(is_next) {
                self.at += mark.len();
                self.take_while(&is_digit);
            }
        }
        if self.rest().starts_with(['x', 'X']) {
            self.take_while(&|next| next.is_ascii_alphanumeric());
        }
        let written = &self.text[start..self.at];
        let hexadecimal = || i64::from_str_radix(written.strip_prefix("0x")?, 16).ok().map(Value::from);
        parse_number(written).or_else(hexadecimal).map(Form::Literal).ok_or_else(|| {
            syntax_error(format!("{} is not a number", quoted(written)), &self.span_from(start), "text needs quotes")
        })
    }

    /// A keyword, a variable or a call.
    fn named(&mut self) -> ParseResult<Form> {
        let start = self.at;
        let mut name = self.word("a value")?;
        if self.rest().starts_with("::") {
            self.take_while(&|next| is_word_character(next) || next == ':');
            name = self.name_from(start);
        }
        if self.eat("(") {
            if NEWER_FUNCTIONS.split(' ').any(|newer| newer == &*name.text) {
                self.note_only_hcl2(&name.span);
            }
            let opened = self.at - 1;
            let (arguments, is_spread) = self.nested(false, |parser| parser.list(")", opened))?;
            return Ok(Form::Call(Box::new(Call { name, arguments, is_spread })));
        }
        Ok(match &*name.text {
            "true" | "false" => Form::Literal(Value::Bool(&*name.text == "true")),
            "null" => Form::Literal(Value::Null),
            _ => Form::Variable(name.text),
        })
    }

    /// The items, and whether `...` follows the last.
    fn list(&mut self, closer: &str, opened: usize) -> ParseResult<(Vec<Expr>, bool)> {
        let mut items = Vec::new();
        while !self.peek().is_empty() && !self.peek().starts_with(closer) {
            items.push(self.expression()?);
            if !self.eat(",") {
                break;
            }
        }
        let is_spread = closer == ")" && self.eat("...");
        self.close(closer, opened, &format!("`,` or `{closer}`"))?;
        Ok((items, is_spread))
    }

    fn object(&mut self, opened: usize) -> ParseResult<Form> {
        self.ends_at_line_break = true;
        let mut members = Vec::new();
        while !self.skip_lines().is_empty() && !self.rest().starts_with('}') {
            let key = self.key()?;
            if self.peek().starts_with('{') {
                self.note_only_old(&key.span, "a map written as a block, without `=`");
            } else if !self.eat("=") && !self.eat(":") {
                return Err(self.unexpected("`=`"));
            }
            members.push((key, self.expression()?));
            if !self.eat(",") && !self.is_at_end_of_item() && !self.is_at_plain_key() {
                return Err(self.unexpected("`,` or a new line"));
            }
        }
        self.close("}", opened, "`}`").map(|()| Form::Object(members))
    }

    /// A bare name is the key itself; anything else is evaluated.
    fn key(&mut self) -> ParseResult<Expr> {
        let after = self.rest().trim_start_matches(is_word_character);
        let is_bare =
            after.len() < self.rest().len() && after.trim_start().starts_with([':', '{']) && !after.starts_with("::");
        let is_word = self.rest().starts_with(|first: char| first.is_alphabetic() || first == '_');
        let is_name = is_word && (is_bare || self.is_at_plain_key());
        if is_name { Ok(self.name("a key")?.to_expr()) } else { self.expression() }
    }

    /// What follows `for`.
    pub fn iteration(&mut self) -> ParseResult<Iteration> {
        let first = self.word("a name")?.text;
        let (key, value) = if self.eat(",") { (Some(first), self.word("a name")?.text) } else { (None, first) };
        if !self.eat_keyword("in") {
            return Err(self.unexpected("`in`"));
        }
        Ok(Iteration { key, value, collection: self.expression()? })
    }

    fn for_expression(&mut self, makes_object: bool, opened: usize) -> ParseResult<Form> {
        let iteration = self.iteration()?;
        self.expect(":")?;
        let key = makes_object.then(|| self.expression()).transpose()?;
        if makes_object {
            self.expect("=>")?;
        }
        let value = self.expression()?;
        let is_grouped = makes_object && self.eat("...");
        let condition = self.eat_keyword("if").then(|| self.expression()).transpose()?;
        let closer = if makes_object { "}" } else { "]" };
        self.close(closer, opened, &format!("`if` or `{closer}`"))?;
        Ok(Form::For(Box::new(For { iteration, key, value, is_grouped, condition })))
    }
}
