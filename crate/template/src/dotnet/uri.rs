//! `System.Uri`. URL crates follow the browsers' rules, which escape and refuse other things than .NET does.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

const UNSAFE: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');

/// `query` and `fragment` include their `?` and `#`.
#[derive(Clone)]
pub struct Uri {
    pub scheme: String,
    pub authority: Option<String>,
    pub path: String,
    pub query: String,
    pub fragment: String,
}

impl Uri {
    /// None unless the text is an absolute URI.
    pub fn parse(text: &str) -> Option<Uri> {
        Uri::split(text).normalised()
    }

    /// Resolves `reference` against this URI, as RFC 3986 does.
    pub fn join(&self, reference: &str) -> Option<Uri> {
        let mut joined = Uri::split(reference);
        if reference.trim().is_empty() {
            return Some(self.clone());
        }
        if joined.scheme.is_empty() {
            joined.scheme = self.scheme.clone();
            if joined.authority.is_none() {
                joined.authority = self.authority.clone();
                if joined.path.is_empty() {
                    joined.path = self.path.clone();
                    joined.query = if joined.query.is_empty() { self.query.clone() } else { joined.query };
                } else if !joined.path.starts_with('/') {
                    joined.path.insert_str(0, &self.path[..self.path.rfind('/').map_or(0, |slash| slash + 1)]);
                }
            }
        }
        joined.normalised()
    }

    /// The host, and the port if one is written.
    pub fn host_and_port(&self) -> (&str, Option<&str>) {
        let address = self.authority.as_deref().and_then(|authority| authority.rsplit('@').next()).unwrap_or_default();
        address
            .rsplit_once(':')
            .filter(|_| !address.ends_with(']'))
            .map_or((address, None), |(host, port)| (host, Some(port)))
    }

    fn split(text: &str) -> Uri {
        let text = text.trim_matches([' ', '\t', '\r', '\n']);
        let (text, fragment) = text.split_at(text.find('#').unwrap_or(text.len()));
        let (text, query) = text.split_at(text.find('?').unwrap_or(text.len()));
        let text = text.replace('\\', "/");
        let is_scheme = |word: &str| {
            word.starts_with(|first: char| first.is_ascii_alphabetic())
                && word.chars().all(|next| next.is_ascii_alphanumeric() || matches!(next, '+' | '-' | '.'))
        };
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", &text));
        let (authority, path) = match rest.strip_prefix("//") {
            Some(rest) => {
                let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
                (Some(authority.to_owned()), path)
            }
            None => (None, rest),
        };
        Uri {
            scheme: scheme.to_ascii_lowercase(),
            authority,
            path: path.into(),
            query: query.into(),
            fragment: fragment.into(),
        }
    }

    fn normalised(mut self) -> Option<Uri> {
        let default_port = match self.scheme.as_str() {
            "http" => Some(80),
            "https" => Some(443),
            "ftp" => Some(21),
            scheme if scheme.len() < 2 => return None,
            _ => None,
        };
        let (host, port) = self.host_and_port();
        let port = port.filter(|port| !port.is_empty()).map(str::parse::<u16>).transpose().ok()?;
        let is_host_character =
            |next: char| next.is_alphanumeric() || matches!(next, '-' | '.' | '_' | '[' | ']' | ':');
        if !host.chars().all(is_host_character) || (host.is_empty() && default_port.is_some()) {
            return None;
        }
        let port = port.filter(|_| port != default_port).map_or(String::new(), |port| format!(":{port}"));
        let address = host.to_lowercase() + &port;
        if let Some(authority) = &mut self.authority {
            authority.replace_range(authority.rfind('@').map_or(0, |at| at + 1).., &address);
            self.path = without_dot_segments(&escaped(&self.path));
        }
        Some(Uri { query: escaped(&self.query), fragment: escaped(&self.fragment), ..self })
    }
}

impl std::fmt::Display for Uri {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let authority = self.authority.as_ref().map_or(String::new(), |authority| format!("//{authority}"));
        write!(formatter, "{}:{authority}{}{}{}", self.scheme, self.path, self.query, self.fragment)
    }
}

/// Escapes what is unsafe, and unescapes what never needed it.
fn escaped(text: &str) -> String {
    let mut parts = text.split('%');
    let mut result = utf8_percent_encode(parts.next().unwrap_or_default(), UNSAFE).to_string();
    for part in parts {
        let digits = part.get(..2).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let (escape, rest) = match digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) => {
                ((byte as char).to_string(), &part[2..])
            }
            Some(_) => ("%".to_owned(), part),
            None => ("%25".to_owned(), part),
        };
        result.push_str(&escape);
        result.extend(utf8_percent_encode(rest, UNSAFE));
    }
    result
}

fn without_dot_segments(path: &str) -> String {
    let mut kept = Vec::new();
    for segment in path.split('/').skip(1) {
        match segment {
            "." => {}
            ".." => drop(kept.pop()),
            _ => kept.push(segment),
        }
    }
    kept.extend((path.ends_with("/.") || path.ends_with("/..")).then_some(""));
    format!("/{}", kept.join("/"))
}
