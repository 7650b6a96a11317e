//! Tells by its name that a value is a secret, where nothing declares it one.

use super::shapes;
use crate::wording::closest;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hint {
    None,
    /// The name is as often that of something else, so the value must look the part too.
    Weak,
    Strong,
}

/// These also count as the end of a word, as in `adminpassword`.
const PASSWORDS: [&str; 5] = ["password", "passwd", "passphrase", "passcode", "pwd"];
const SECRETS: [&str; 14] = [
    "secret",
    "token",
    "credential",
    "connectionstring",
    "connstring",
    "connstr",
    "apikey",
    "accesskey",
    "accountkey",
    "secretkey",
    "privatekey",
    "masterkey",
    "storagekey",
    "sharedkey",
];
/// These count only as whole words, since `bypass` and `kansas` end in them.
const SHORT_SECRETS: [&str; 6] = ["pass", "pw", "psk", "sas", "pat", "pin"];

// The other lists are of words with a space between them.

/// What a `key` or a `token` may be that opens nothing.
const HARMLESS_KINDS: &str = "partition row sort range hash shard unique foreign index lookup cache routing tag label \
    config configuration setting resource object item map field column group name id idempotency registry header \
    metadata continuation replacement flag with without";
/// After the word for a secret, these say that the value is still the secret itself.
const CONTENTS: &str = "value data text string content base encoded primary secondary";
/// After it, these say that the value is only about the secret.
const PROPERTIES: &str = "name id identifier uri url endpoint vault store version type kind size length count path dir directory folder file \
    filename location source ref reference permission policy enabled disabled required expiry expiration lifetime \
    date time days format mode method authentication auth algorithm op option prefix suffix issuer audience \
    description label pattern regex identity role scope provider thumbprint header claim parameter setting index";
/// Before it, these make the name that of a switch.
const SWITCHES: &str = "enable disable use is has allow require max min";
const LONGEST_NAME: usize = 128;

/// Whether `text`, under this name, is taken for a secret.
pub fn is_secret(name: &str, text: &str) -> bool {
    hint(name).fits(text)
}

/// A typo in `securestring` is an error, and makes the value no less of a secret.
pub fn is_secure_type(name: &str) -> bool {
    name.len() > 8 && name.starts_with(['s', 'S']) && closest(name, ["securestring", "secureobject"]).is_some()
}

impl Hint {
    pub fn fits(self, text: &str) -> bool {
        match self {
            Hint::None => false,
            Hint::Weak => shapes::may_be_password(text) && !shapes::is_plainly_public(text),
            Hint::Strong => !shapes::is_plainly_public(text),
        }
    }
}

pub fn hint(name: &str) -> Hint {
    if name.len() > LONGEST_NAME || !may_have_secret_word(name) {
        return Hint::None;
    }
    let words = words(name);
    let words: Vec<&str> = words.split(' ').collect();
    let Some((at, word)) = (0..words.len()).rev().find_map(|at| Some((at, Word::at(&words, at)?))) else {
        return Hint::None;
    };
    let (before, after) = (&words[..at], &words[at + 1..]);
    let is_last = after.iter().all(|word| is_among(word, CONTENTS));
    let is_harmless_kind = before.last().is_some_and(|kind| is_among(kind, HARMLESS_KINDS));
    match word {
        _ if after.iter().any(|word| is_among(word, PROPERTIES)) || is_among(words[0], SWITCHES) => Hint::None,
        Word::Password => Hint::Strong,
        Word::Key | Word::Token if words.iter().any(|word| is_among(word, "public pub")) => Hint::None,
        Word::Key | Word::Token if is_harmless_kind => Hint::None,
        Word::Key if before.is_empty() => Hint::Weak,
        // `secrets` and `keys` are lists of permissions as often as of values.
        _ if is_last && !["secrets", "keys"].contains(&words[at]) => Hint::Strong,
        _ => Hint::Weak,
    }
}

/// Every word for a secret has one of these in it, and most names have none.
fn may_have_secret_word(name: &str) -> bool {
    let mut last = [0; 3];
    name.bytes().any(|letter| {
        last = [last[1], last[2], letter | 0x20];
        matches!(
            &last,
            [_, b'p', b'w'] | b"pas" | b"swo" | b"cre" | b"key" | b"tok" | b"onn" | b"sas" | b"psk" | b"pat" | b"pin"
        )
    })
}

enum Word {
    Password,
    Key,
    Token,
    Other,
}

impl Word {
    fn at(words: &[&str], at: usize) -> Option<Word> {
        let word = singular(words[at]);
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
        let is_typo =
            word.len() > 6 && word.len() < 10 && word.starts_with('p') && strsim::osa_distance(word, "password") == 1;
        let ends_connection_string = matches!(word, "string" | "str") && at > 0 && words[at - 1].starts_with("conn");
        match word {
            "key" => Some(Word::Key),
            "token" => Some(Word::Token),
            _ if ends_in(&PASSWORDS) || is_typo => Some(Word::Password),
            _ if ends_in(&SECRETS) || SHORT_SECRETS.contains(&words[at]) || ends_connection_string => Some(Word::Other),
            _ => None,
        }
    }
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

/// Whether the word, or its singular, is in the list.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word || listed == singular(word))
}

/// In lower case, with a space between them and without digits: `sqlDBPassword2` gives `sql db password`.
fn words(name: &str) -> String {
    let (bytes, mut words) = (name.as_bytes(), String::with_capacity(name.len() + 8));
    for (at, letter) in bytes.iter().enumerate().filter(|(_, byte)| byte.is_ascii_alphabetic()) {
        let previous = bytes.get(at.wrapping_sub(1)).filter(|byte| byte.is_ascii_alphabetic());
        let starts_word = previous.is_none_or(|previous| {
            letter.is_ascii_uppercase()
                && (previous.is_ascii_lowercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
        });
        words.extend((starts_word && !words.is_empty()).then_some(' '));
        words.push(letter.to_ascii_lowercase().into());
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(names: &str, wanted: Hint) {
        assert_eq!(Vec::from_iter(names.split_whitespace().filter(|name| hint(name) != wanted)), [""; 0]);
    }

    #[test]
    fn a_word_for_a_secret_counts_anywhere_in_a_name() {
        check(
            "adminPasswordOrKey sqlPwd adminPass DB_PASSWORD2 adminpassword adminPasword passwordForAdmin client-secret \
             keyVaultSecretValue _artifactsLocationSasToken storageAccountKey primaryKey APIKey sqlConnectionString \
             ConnectionStrings__Password connStr sharedKey2 githubPat certPassphrase",
            Hint::Strong,
        );
    }

    #[test]
    fn a_name_that_is_about_a_secret_is_none() {
        check(
            "keyVaultName partitionKey sshPublicKey secretName secretUri passwordLength disablePasswordAuthentication \
             resourceToken bypass keySource tokenEndpoint tagKey monkey connectionStringName path compass é",
            Hint::None,
        );
    }

    #[test]
    fn a_doubtful_name_needs_a_value_that_looks_the_part() {
        check("key secrets secretRotationFunction", Hint::Weak);
        assert!(is_secret("key", "Tr0ub4dor&3") && !is_secret("key", "prod.terraform.tfstate"));
    }
}
