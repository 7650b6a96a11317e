//! Strings, heredocs and template files: first a flat row of tokens, then their directives nested.

use std::ops::Range;

use base::diagnostic::Fix;
use base::source::Span;
use base::wording::quoted;

use super::cursor::{ParseResult, Parser, is_word_character, syntax_error};
use super::{Dialect, Expr, Form, Iteration, Name, Part};

#[derive(Clone, Copy, PartialEq)]
enum Ending<'a> {
    Quote,
    Marker(&'a str),
    EndOfText,
}

enum Token {
    /// Within one line.
    Text(Range<usize>),
    Part(Part),
    If(Span, Expr),
    For(Span, Box<Iteration>),
    /// `else`, `endif` or `endfor`.
    Closer(Name),
}

const DIRECTIVES: [&str; 5] = ["if", "for", "else", "endif", "endfor"];

impl<'a> Parser<'a> {
    pub fn string(&mut self) -> ParseResult<Expr> {
        let start = self.at;
        self.at += 1;
        let tokens = self.tokens(Ending::Quote, start..start + 1)?;
        self.template(start, tokens)
    }

    pub fn heredoc(&mut self) -> ParseResult<Expr> {
        let start = self.at;
        self.at += 2;
        let is_indented = self.eat("-");
        let marker = self.take_while(&is_word_character);
        let opener = start..self.at;
        self.take_while(&|next| matches!(next, ' ' | '\t' | '\r'));
        if marker.is_empty() || !self.rest().starts_with('\n') {
            let label = "a heredoc starts with a name and a line break, as in `<<JSON`";
            return Err(syntax_error("this is not the start of a heredoc", &self.span(opener), label));
        }
        self.at += 1;
        let mut tokens = self.tokens(Ending::Marker(marker), opener)?;
        if is_indented {
            self.dedent(&mut tokens);
        }
        self.template(start, tokens)
    }

    pub fn bare_template(mut self) -> ParseResult<Expr> {
        let tokens = self.tokens(Ending::EndOfText, 0..0)?;
        self.false_space_error().map_or_else(|| self.template(0, tokens), Err)
    }

    fn tokens(&mut self, ending: Ending, opener: Range<usize>) -> ParseResult<Vec<Token>> {
        let outer_depth = self.depth;
        let tokens = self.read_tokens(ending, opener);
        self.depth = outer_depth;
        tokens
    }

    /// Open directives count towards the depth, as the tree will have them around all that is read inside them.
    fn read_tokens(&mut self, ending: Ending, opener: Range<usize>) -> ParseResult<Vec<Token>> {
        let outer_depth = self.depth;
        let mut tokens = Vec::new();
        let mut strips_next = false;
        loop {
            let (start, rest) = (self.at, self.rest());
            let first_line = || rest.split('\n').next().unwrap_or_default();
            match ending {
                Ending::Quote if rest.starts_with('"') => {
                    self.at += 1;
                    return Ok(tokens);
                }
                Ending::Quote if rest.is_empty() || rest.starts_with('\n') => {
                    let label = "this quote has no partner on its line";
                    return Err(syntax_error("a string is never closed", &self.span(opener), label));
                }
                Ending::Marker(marker) if self.text[..start].ends_with('\n') && first_line().trim() == marker => {
                    self.at += first_line().trim_end().len();
                    return Ok(tokens);
                }
                Ending::Marker(marker) if rest.is_empty() => {
                    let label = format!("this needs a line of just {}", quoted(marker));
                    return Err(syntax_error("a heredoc is never closed", &self.span(opener), label));
                }
                Ending::EndOfText if rest.is_empty() => return Ok(tokens),
                _ => {}
            }
            let is_stripped = std::mem::take(&mut strips_next);
            if let Some(escape) = self.escape(ending)? {
                tokens.push(Token::Part(escape));
            } else if rest.starts_with("${") || is_directive(rest) {
                self.at += 2;
                if self.rest().starts_with('~') {
                    self.at += 1;
                    if let Some(Token::Text(before)) = tokens.last_mut() {
                        before.end = before.start + self.text[before.clone()].trim_end().len();
                    }
                }
                let token = self.sequence(start)?;
                match &token {
                    Token::If(..) | Token::For(..) => self.depth += 1,
                    Token::Closer(closer) if &*closer.text != "else" && self.depth > outer_depth => self.depth -= 1,
                    _ => {}
                }
                tokens.push(token);
                strips_next = self.text[..self.at].ends_with("~}");
            } else {
                self.at += plain_length(rest, ending);
                let text = &self.text[start..self.at];
                tokens.push(Token::Text(if is_stripped { self.at - text.trim_start().len() } else { start }..self.at));
            }
        }
    }

    fn escape(&mut self, ending: Ending) -> ParseResult<Option<Part>> {
        let (start, rest) = (self.at, self.rest());
        let (length, meaning, dialect) = match rest.as_bytes() {
            [b'$', b'$', b'{', ..] => (3, "${", None),
            // In `$$${`, HCL2 takes the last three for the escape.
            [b'$', b'$', ..] if !rest.starts_with("$$${") => (2, "$", Some(Dialect::Old)),
            [b'%', b'%', b'{', ..] => (3, "%{", Some(Dialect::Hcl2)),
            [b'\\', ..] if ending == Ending::Quote => return self.backslash().map(Some),
            _ => return Ok(None),
        };
        self.at += length;
        let written = self.name_from(start);
        Ok(Some(match dialect {
            Some(dialect) => Part::Escape { written, meaning, dialect },
            None => Part::Text(Name { text: meaning.into(), ..written }),
        }))
    }

    fn backslash(&mut self) -> ParseResult<Part> {
        let (start, rest) = (self.at, self.rest());
        let coded =
            |length: usize| Some((char::from_u32(u32::from_str_radix(rest.get(2..length)?, 16).ok()?)?, length));
        let decoded = match rest.chars().nth(1) {
            Some('n') => Some(('\n', 2)),
            Some('r') => Some(('\r', 2)),
            Some('t') => Some(('\t', 2)),
            Some(same @ ('"' | '\\')) => Some((same, 2)),
            Some('u') => coded(6),
            Some('U') => coded(10),
            _ => None,
        };
        let Some((character, length)) = decoded else {
            let place = self.span(start..start + 1);
            let error =
                syntax_error("this escape does not exist in Terraform", &place, "a backslash is written `\\\\`");
            return Err(Box::new(error.with_fixes([Fix::replace("Double the backslash", &place, "\\\\")])));
        };
        self.at += length;
        Ok(Part::Text(Name { text: character.to_string().into(), span: self.span_from(start) }))
    }

    /// The rest of the `${…}` or `%{…}` that opens at `start`.
    fn sequence(&mut self, start: usize) -> ParseResult<Token> {
        let was_in_interpolation = std::mem::replace(&mut self.is_in_interpolation, true);
        let token = self.nested(false, |parser| {
            let close = |parser: &mut Self| {
                parser.eat("~");
                parser.close("}", start + 1, "`}`").map(|()| parser.span_from(start))
            };
            if parser.text[start..].starts_with('$') {
                let expr = parser.expression()?;
                return Ok(Token::Part(Part::Interpolation(close(parser)?, expr)));
            }
            let keyword = parser.word("a directive")?;
            parser.note_only_hcl2(&keyword.span);
            Ok(match &*keyword.text {
                "if" => parser.expression().and_then(|condition| Ok(Token::If(close(parser)?, condition)))?,
                "for" => parser.iteration().and_then(|each| Ok(Token::For(close(parser)?, Box::new(each))))?,
                _ => Token::Closer(Name { span: close(parser)?, ..keyword }),
            })
        });
        self.is_in_interpolation = was_in_interpolation;
        token
    }

    /// Takes the indent that all lines share off each. Blank lines have no say.
    fn dedent(&self, tokens: &mut [Token]) {
        let mut starts_line = true;
        let mut indented = Vec::new();
        let mut shared = usize::MAX;
        for token in tokens {
            let text = if let Token::Text(range) = token { &self.text[range.clone()] } else { "" };
            let is_blank = text.ends_with('\n') && text.trim().is_empty();
            if std::mem::replace(&mut starts_line, text.ends_with('\n')) && !is_blank {
                shared = shared.min(text.len() - text.trim_start_matches([' ', '\t']).len());
                indented.push(token);
            }
        }
        for token in indented {
            if let Token::Text(range) = token {
                range.start += shared;
            }
        }
    }

    fn template(&self, start: usize, tokens: Vec<Token>) -> ParseResult<Expr> {
        let (parts, closer) = self.parts(&mut tokens.into_iter())?;
        let Some(Name { text, span }) = closer else { return Ok(self.finish(start, Form::Template(parts))) };
        Err(syntax_error(format!("`{text}` closes nothing"), &span, "no directive is open here"))
    }

    /// Up to the next closer at this level, which is given too.
    fn parts(&self, tokens: &mut std::vec::IntoIter<Token>) -> ParseResult<(Vec<Part>, Option<Name>)> {
        let is = |closer: &Option<Name>, keyword: &str| closer.as_ref().is_some_and(|closer| &*closer.text == keyword);
        let close = |opener: &Span, closer: &Option<Name>, keyword: &str| match is(closer, keyword) {
            true => Ok(()),
            false => {
                Err(syntax_error("a directive is never closed", opener, format!("this needs a `%{{ {keyword} }}`")))
            }
        };
        let mut parts = Vec::new();
        while let Some(token) = tokens.next() {
            match token {
                Token::Text(range) => {
                    let name =
                        |range: Range<usize>| Name { text: self.text[range.clone()].into(), span: self.span(range) };
                    parts.extend(self.map.split(range).map(name).map(Part::Text));
                }
                Token::Part(part) => parts.push(part),
                Token::Closer(closer) => return Ok((parts, Some(closer))),
                Token::If(opener, condition) => {
                    let (then, closer) = self.parts(tokens)?;
                    let (otherwise, closer) =
                        if is(&closer, "else") { self.parts(tokens)? } else { (Vec::new(), closer) };
                    close(&opener, &closer, "endif")?;
                    parts.push(Part::If(condition, then, otherwise));
                }
                Token::For(opener, iteration) => {
                    let (body, closer) = self.parts(tokens)?;
                    close(&opener, &closer, "endfor")?;
                    parts.push(Part::For(iteration, body));
                }
            }
        }
        Ok((parts, None))
    }
}

/// Any other `%{` is text, as it is in 0.11.
fn is_directive(text: &str) -> bool {
    let inside = text.strip_prefix("%{").map(|inside| inside.trim_start_matches('~').trim_start());
    let word = inside.and_then(|inside| inside.split(|next| !is_word_character(next)).next());
    word.is_some_and(|word| DIRECTIVES.contains(&word))
}

/// How much of `text`, whose first character has no special meaning, is plain up to the end of the line.
fn plain_length(text: &str, ending: Ending) -> usize {
    let is_quoted = ending == Ending::Quote;
    let end = |(at, byte): (usize, u8)| match byte {
        b'\n' => Some(at + usize::from(!is_quoted)),
        b'"' | b'\\' if is_quoted => Some(at),
        b'$' | b'%' if at > 0 && text[at + 1..].starts_with(['{', byte as char]) => Some(at),
        _ => None,
    };
    text.bytes().enumerate().find_map(end).unwrap_or(text.len())
}
