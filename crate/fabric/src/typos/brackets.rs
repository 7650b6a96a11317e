//! Where a bracket that is left open may have been meant to close.

const MOST_EARLY_CLOSINGS: usize = 3;

/// The text with one more `)`, the likeliest first. A bracket around `a || b` is written to keep a later `&&` out.
pub fn closings(text: &str) -> Vec<String> {
    #[derive(Default)]
    struct Bracket {
        follows_or: bool,
        ends: Vec<usize>,
    }
    let mut open: Vec<Bracket> = Vec::new();
    for at in 0..text.len() {
        match (&text.as_bytes()[at..], open.last_mut()) {
            ([b'(', ..], _) => open.push(Bracket::default()),
            ([b')', ..], _) => drop(open.pop()),
            ([b'|', b'|', ..], Some(bracket)) => bracket.follows_or = true,
            ([b'&', b'&', ..], Some(bracket)) if bracket.follows_or => {
                bracket.follows_or = false;
                bracket.ends.push(text[..at].trim_end().len());
            }
            _ => {}
        }
    }
    let early = open.pop().unwrap_or_default().ends.into_iter().take(MOST_EARLY_CLOSINGS);
    early.chain([text.len()]).map(|at| format!("{}){}", &text[..at], &text[at..])).collect()
}
