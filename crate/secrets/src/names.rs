//! Tells by its name that a value is a secret, where nothing declares it one.

use base::wording::{closest, is_within_edits};

use crate::shapes;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hint {
    None,
    /// The name is as often that of something else, so the value must look the part too.
    Weak,
    /// The name is that of a key, which is neither as short as `dev` nor the name of a file.
    Key,
    Strong,
}

/// These also count inside a word, as in `adminpasswordorkey`.
const PASSWORDS: [&str; 5] = ["password", "passwd", "passphrase", "passcode", "pwd"];
const SECRETS: [&str; 5] = ["secret", "credential", "connectionstring", "connstring", "connstr"];
/// These also count at the end of a word, as in `dbpass`.
const ENDINGS: [&str; 3] = ["key", "token", "pass"];
/// These count only as whole words, since `kansas` and `compat` end in them.
const SHORT_SECRETS: [&str; 6] = ["pass", "pw", "psk", "sas", "pat", "pin"];

// The other lists are of words with a space between them.

/// They end like a word for a secret by chance.
const FALSE_ENDINGS: &str =
    "bypass compass surpass overpass underpass multipass monkey donkey turkey hockey hotkey newkey";
/// What a `key` or a `token` may be that opens nothing.
const HARMLESS_KINDS: &str = "partition row sort range hash shard unique foreign index lookup routing tag label \
    setting resource object item map field column group name idempotency header metadata continuation replacement \
    flag with without public pub creation key";
/// What it may be that opens something about as often as not.
const DOUBTFUL_KINDS: &str =
    "cache config configuration registry id env environment stage region location zone sku size tier state os";
/// After the word for a secret, these say that the value is still the secret itself.
const CONTENTS: &str = "word phrase code value data text string content base encoded hash pem json raw plain primary \
    secondary old new current previous dev test qa uat staging prod production";
/// After it, these say that the value is only about the secret.
const PROPERTIES: &str = "name id identifier uri url endpoint vault store version type kind size length count path dir \
    directory folder file location source ref reference permission policy enabled disabled required expiry expiration \
    lifetime date time days age format mode method authentication auth algorithm op option prefix suffix issuer \
    audience description label pattern regex identity role scope provider thumbprint header claim parameter setting \
    index complexity rotation history less public pub";
/// What follows one of these only says where the value belongs, as in `passwordForKeyVault`.
const PREPOSITIONS: &str = "for of to from in";
/// Before it, these make the name that of a switch.
const SWITCHES: &str = "enable disable use is has allow require max min";
const KEY_FILE_ENDINGS: &str = "key pem pfx pub tfstate";
const LONGEST_NAME: usize = 128;
const SHORTEST_KEY: usize = 5;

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
        let looks_the_part = match self {
            Hint::None => false,
            Hint::Weak => shapes::may_be_password(text),
            Hint::Key if text.rsplit_once('.').is_some_and(|(_, end)| is_among(end, KEY_FILE_ENDINGS)) => false,
            Hint::Key => text.len() >= SHORTEST_KEY || !text.chars().all(char::is_alphabetic),
            Hint::Strong => true,
        };
        looks_the_part && !shapes::is_plainly_public(text)
    }
}

pub fn hint(name: &str) -> Hint {
    if name.len() > LONGEST_NAME || !may_have_secret_word(name) {
        return Hint::None;
    }
    let words = words(name);
    let words: Vec<&str> = words.split(' ').flat_map(taken_apart).filter(|word| !word.is_empty()).collect();
    let head = words.split(|word| is_among(word, PREPOSITIONS)).next().unwrap_or_default();
    match hint_of_words(head) {
        Some(hint) => hint,
        None if head.last().is_some_and(|word| is_property(word)) => Hint::None,
        None => hint_of_words(&words).unwrap_or(Hint::None),
    }
}

/// None if no word is one for a secret.
fn hint_of_words(words: &[&str]) -> Option<Hint> {
    let (at, word) = (0..words.len()).rev().find_map(|at| Some((at, Word::at(words, at)?)))?;
    let (before, after) = (&words[..at], &words[at + 1..]);
    let is_kind = |kinds| before.last().is_some_and(|kind| is_among(kind, kinds));
    // `secrets` and `keys` are lists of permissions as often as of values.
    let is_the_value = after.iter().all(|word| is_among(word, CONTENTS)) && !["secrets", "keys"].contains(&words[at]);
    Some(match word {
        _ if after.iter().any(|word| is_property(word)) || is_among(words[0], SWITCHES) => Hint::None,
        Word::Password => Hint::Strong,
        Word::Key if before.iter().any(|word| Word::at(&[word], 0) == Some(Word::Password)) => Hint::Strong,
        Word::Key | Word::Token if is_kind(HARMLESS_KINDS) => Hint::None,
        _ if !is_the_value => Hint::Weak,
        Word::Key if before.is_empty() || before.contains(&"public") => Hint::Weak,
        Word::Key | Word::Token if is_kind(DOUBTFUL_KINDS) => Hint::Weak,
        Word::Key => Hint::Key,
        Word::Token | Word::Other => Hint::Strong,
    })
}

/// In a name that is all in one case, the word may be several, as `vaultname` is.
fn is_property(word: &str) -> bool {
    let is_part = |listed: &str| listed.len() > 3 && (word.starts_with(listed) || word.ends_with(listed));
    is_among(word, PROPERTIES) || word.len() > 7 && PROPERTIES.split(' ').any(is_part)
}

/// What stands before a word for a secret, that word, and what stands after it.
fn taken_apart(word: &str) -> [&str; 3] {
    let inside = PASSWORDS.iter().chain(&SECRETS).find_map(|known| {
        let is_known = |part: &[u8]| part[0] == known.as_bytes()[0] && part == known.as_bytes();
        Some((word.as_bytes().windows(known.len()).position(is_known)?, known.len()))
    });
    let at_end = || ENDINGS.iter().find_map(|ending| Some((word.strip_suffix(ending)?.len(), ending.len())));
    match inside.or_else(at_end).filter(|_| !is_among(word, FALSE_ENDINGS)) {
        Some((start, length)) if &word[start + length..] != "s" => {
            [&word[..start], &word[start..start + length], &word[start + length..]]
        }
        Some((start, _)) => [&word[..start], &word[start..], ""],
        None => ["", word, ""],
    }
}

/// Every word for a secret has one of these in it, and most names have none.
pub(crate) fn may_have_secret_word(name: &str) -> bool {
    let mut last = [0; 3];
    name.bytes().any(|letter| {
        last = [last[1], last[2], letter | 0x20];
        matches!(
            &last,
            [_, b'p', b'w']
                | [b'p', b'a', b's' | b't']
                | [b's', b'e' | b'c', b'c' | b'r']
                | b"swo"
                | b"cre"
                | b"key"
                | b"tok"
                | b"onn"
                | b"nec"
                | b"sas"
                | b"psk"
                | b"pin"
        )
    })
}

#[derive(PartialEq)]
enum Word {
    Password,
    Key,
    Token,
    Other,
}

impl Word {
    fn at(words: &[&str], at: usize) -> Option<Word> {
        let word = singular(words[at]);
        let is_near = |word: &str, known: &str| word.get(..1) == known.get(..1) && is_within_edits(word, known, 1);
        let follows_connection = at > 0 && (words[at - 1].starts_with("conn") || is_near(words[at - 1], "connection"));
        match word {
            "key" => Some(Word::Key),
            "string" | "str" if follows_connection => Some(Word::Other),
            _ if word.starts_with("tok") && is_near(word, "token") => Some(Word::Token),
            _ if PASSWORDS.contains(&word) || is_near(word, "password") => Some(Word::Password),
            _ if SECRETS.contains(&word) || SHORT_SECRETS.contains(&words[at]) => Some(Word::Other),
            _ => is_near(word, "secret").then_some(Word::Other),
        }
    }
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

/// Whether the word, or its singular, is in the list.
pub(crate) fn is_among(word: &str, list: &str) -> bool {
    let (plural, word) = (word.as_bytes(), singular(word).as_bytes());
    list.as_bytes()
        .split(|&byte| byte == b' ')
        .any(|listed| listed.first() == plural.first() && (listed == plural || listed == word))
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
             keyVaultSecretValue sqlConnectionString ConnectionStrings__Password connStr githubPat certPassphrase \
             adminpasswordorkey DBPASS clientsecretvalue passwordhash passwordForKeyVault secretProd passWord \
             clientSecert conectionString valueOfSecret _artifactsLocationSasToken tokenForGithub apiTokne publicApiToken",
            Hint::Strong,
        );
        check("storageAccountKey primaryKey APIKey sharedKey2 licensekey apiKeyProd privateKeyPem", Hint::Key);
        assert!(
            is_secret("primaryKey", "swordfish") && !is_secret("primaryKey", "id") && !is_secret("caKey", "ca.pem")
        );
    }

    #[test]
    fn a_name_that_is_about_a_secret_is_none() {
        check(
            "keyVaultName partitionKey sshPublicKey secretName secretUri passwordLength disablePasswordAuthentication \
             resourceToken bypass keySource tokenEndpoint tagKey monkey connectionStringName path compass é \
             partitionkey secretname secretvaultname passwordless passwordComplexity nameOfSecret pathToKey security \
             creationToken PublicKeyToken",
            Hint::None,
        );
    }

    #[test]
    fn a_doubtful_name_needs_a_value_that_looks_the_part() {
        check("key secrets secretFunction registryKey redisCacheKey idToken environmentKey", Hint::Weak);
        assert!(is_secret("key", "Tr0ub4dor&3") && !is_secret("key", "prod.terraform.tfstate"));
    }
}
