//! Pieces of messages.

/// Characters of a pack's own text that a message repeats.
const LONGEST_QUOTE: usize = 120;
/// Items that a message lists before it only counts the rest.
const LONGEST_LIST: usize = 40;
/// A slip may have one wrong letter in so many, and [`MOST_WRONG_LETTERS`] in all.
const LETTERS_PER_SLIP: usize = 3;
const MOST_WRONG_LETTERS: usize = 3;

/// `text` in backticks, cut short if it is long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// "`a`, `b` and `c`", where `conjunction` is "and".
pub fn listed(items: impl IntoIterator<Item = impl AsRef<str>>, conjunction: &str) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(LONGEST_LIST).map(|item| quoted(item.as_ref())).collect();
    let last = match items.count() {
        0 => shown.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    if shown.is_empty() { last } else { format!("{} {conjunction} {last}", shown.join(", ")) }
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.trim().to_lowercase();
    // An id's namespace and folders are shared with many others, and make none of them any likelier.
    let own_name = word.rsplit([':', '/']).next().unwrap_or_default();
    let allowed = (own_name.len() / LETTERS_PER_SLIP).clamp(1, MOST_WRONG_LETTERS);
    let close =
        |candidate: &&str| word.len() <= LONGEST_QUOTE && candidate.len().abs_diff(word.len()) <= allowed;
    let scored = |candidate: &'a str| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate);
    let (distance, best) = candidates.into_iter().filter(close).map(scored).min()?;
    (distance <= allowed).then_some(best)
}

/// What to do about `text`, if it is a number as another language writes it.
pub fn number_help(text: &str) -> Option<&'static str> {
    // Java marks a literal's type with one of these letters.
    match (text.parse::<f64>(), text.strip_suffix(['f', 'F', 'd', 'D', 'L']).map(str::parse::<f64>)) {
        (Ok(number), _) if !number.is_finite() => Some("JSON has no NaN or infinity: write a finite number"),
        (_, Some(Ok(number))) if number.is_finite() => Some("write the number without a letter after it"),
        _ => None,
    }
}
