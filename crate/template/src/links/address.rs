//! What is known of the address in a `templateLink`.

use base::value::{Piece, Text, Value};

pub struct Address {
    /// Its known end, which has the file's name.
    pub path: String,
    /// Whether it is whole, with a scheme and a host, rather than relative or from an unknown base.
    pub is_on_the_web: bool,
}

impl Address {
    pub fn of(link: &Value) -> Option<Address> {
        let text = |key: &str| link.get(key).and_then(Value::as_text);
        let address = text("relativePath").or(text("uri"))?;
        let path = path_in(&address)?;
        Some(Address { is_on_the_web: address.known_start().contains("://") && path.contains("://"), path })
    }

    /// Of a web address just the file's name, with its folder if the workspace has another file of that name.
    pub fn file_to_add(&self, has_namesake: bool) -> String {
        let slash = self.path.rmatch_indices('/').nth(usize::from(has_namesake)).filter(|_| self.is_on_the_web);
        self.path[slash.map_or(0, |(at, _)| at)..].trim_start_matches('/').to_owned()
    }
}

/// The known end of an address's path. A hole after the file's name is taken for its access token.
fn path_in(address: &Text) -> Option<String> {
    let mut path = None;
    for piece in address.pieces() {
        match piece {
            Piece::Known(known) => {
                let (before_query, query) = known.split_at(known.find(['?', '#']).unwrap_or(known.len()));
                path = Some(before_query).filter(|part| !part.is_empty()).or(path);
                if !query.is_empty() {
                    break;
                }
            }
            Piece::Hole(_) => path = path.filter(|part| part.rsplit('/').next().is_some_and(|name| name.contains('.'))),
        }
    }
    let is_file = |path: &&str| path.rsplit('/').next().is_some_and(|name| !name.is_empty() && !name.starts_with('.'));
    path.filter(is_file).map(|path| percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned())
}
