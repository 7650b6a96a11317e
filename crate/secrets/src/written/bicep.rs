//! Which of Bicep's declarations are secure.

use base::wording::closest;

use super::literals::is_in_name;

/// Whether the code starts with `@secure`, in any of its spellings.
pub fn is_secure_decorator(code: &str) -> bool {
    let name = code.trim_start_matches('@').trim_start_matches("sys.");
    name.get(.."secure".len()).is_some_and(|word| word.eq_ignore_ascii_case("secure"))
}

/// It goes by lines, so it also finds a declaration that is broken or commented out.
pub fn secure_names(text: &str) -> impl Iterator<Item = &str> {
    let mut is_secure = false;
    text.lines().filter_map(move |line| {
        let code = line.trim().trim_start_matches(['/', '*', ' ', '\t']);
        let mut words = code.split(|next| !is_in_name(next)).filter(|word| !word.is_empty());
        if code.starts_with(['@', '#']) || code.starts_with("secure(") {
            is_secure |= is_secure_decorator(code) && !code.contains("param ");
            return None;
        }
        if code.is_empty() || !is_secure {
            return None;
        }
        let is_parameter = words.next().is_some_and(|keyword| closest(keyword, ["param"]).is_some());
        is_secure = !is_parameter && line.trim_start().starts_with("//");
        words.next().filter(|_| is_parameter)
    })
}
