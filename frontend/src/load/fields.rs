//! Typed values out of JSON, with an error for each way in which one can be wrong.

use std::ops::RangeInclusive;

use super::report::Report;
use crate::density::graph::Era;
use crate::density::schema::{Type, renamed_keys};
use crate::diagnostic::wording::{listed, nearest, number_help, quoted};
use crate::source::json::Value;
use crate::source::pack::{full_id, is_valid_id};
use crate::version::GameVersion;

/// The range of constants and of most bounds.
pub(crate) const VALUES: RangeInclusive<f64> = -1e6..=1e6;
pub(crate) const ANY_NUMBER: RangeInclusive<f64> = f64::NEG_INFINITY..=f64::INFINITY;
pub(crate) const ANY_INTEGER: RangeInclusive<i32> = i32::MIN..=i32::MAX;
pub(crate) const POSITIVE: RangeInclusive<i32> = 1..=i32::MAX;

/// Fields that 26.3 renamed outside the node types: the old name and the new.
const RENAMED: [(&str, &str); 3] =
    [("firstOctave", "base_octave"), ("amplitudes", "amplitude_modifiers"), ("Name", "id")];

/// Fields that are only a letter or two from another, and so are never slips. Nor are a node's own fields.
const LOOK_ALIKES: &str = "argument1 argument2 xz_scale y_scale xz_factor y_factor shift_x shift_y shift_z \
    min max min_value max_value cell_size_xz cell_size_y from_value to_value from_coordinate to_coordinate \
    lower_bound upper_bound min_threshold max_threshold";

/// Words in the keys that authors keep remarks under.
const REMARK_WORDS: [&str; 5] = ["comment", "note", "todo", "description", "version"];
/// The unknown fields of one object that are warned of.
const MOST_UNKNOWN_FIELDS: usize = 20;

/// What a message calls `value`.
pub(crate) fn name(value: Value<'_>) -> String {
    match (value.key(), value.parent().and_then(Value::key)) {
        (Some(key), _) => quoted(key),
        (None, Some(list)) => format!("an element of {}", quoted(list)),
        (None, None) => "the file".to_owned(),
    }
}

/// The member of `object` whose key looks like a slip for `key`.
pub(crate) fn misspelt<'a>(object: Value<'a>, key: &str) -> Option<Value<'a>> {
    let row = object.get("type").and_then(Value::as_str).and_then(Type::find).map(|known| known.row);
    let is_field = |other: &str| {
        other == key
            || LOOK_ALIKES.split(' ').any(|field| field == other)
            || row.is_some_and(|row| row.fields.iter().any(|field| field.name == other))
    };
    object.get(nearest(key, object.members().map(|member| member.0).filter(|other| !is_field(other)))?)
}

/// Whether a member that the game does not read was written for people: text, or anything under a key that says so.
fn is_remark(key: &str, value: Value<'_>) -> bool {
    let is_data = |value: Value<'_>| {
        value.as_digits().is_some()
            || value.as_bool().is_some()
            || value.as_str().is_some_and(|text| text.parse::<f64>().is_ok())
    };
    let key = key.to_lowercase();
    !key.starts_with(char::is_alphabetic)
        || REMARK_WORDS.iter().any(|word| key.contains(word))
        || !is_data(value.items().next().unwrap_or(value))
}

impl Report {
    /// The member `key`, which must be there.
    pub fn field<'a>(&mut self, object: Value<'a>, key: &str) -> Option<Value<'a>> {
        object.get(key).or_else(|| self.missing(object, key))
    }

    /// The member of `object` that has the other era's name for `key`.
    pub fn under_other_name<'a>(&self, object: Value<'a>, key: &str) -> Option<Value<'a>> {
        let is_modern = self.game.era() == Era::Modern;
        let renamed = renamed_keys().iter().map(|key| (key.old, key.modern)).chain(RENAMED);
        let names = renamed.map(|(old, new)| if is_modern { (new, old) } else { (old, new) });
        names.filter(|names| names.0 == key).find_map(|names| object.get(names.1))
    }

    pub fn missing<T>(&mut self, object: Value<'_>, key: &str) -> Option<T> {
        if let Some(written) = self.under_other_name(object, key) {
            let what = format!("the field {}", name(written));
            return self.wrong_era(written, &what, &format!("here it is called `{key}`"));
        }
        let owner = match object.get("type").and_then(Value::as_str) {
            Some(type_name) => quoted(type_name),
            None => name(object),
        };
        let message = format!("{owner} lacks the field `{key}`");
        let help = match misspelt(object, key) {
            Some(slip) => format!("{} is probably a slip for `{key}`", name(slip)),
            None if object.members().any(|member| member.0 == key) => "null counts as absent".to_owned(),
            None => format!("add `\"{key}\": ...`"),
        };
        self.fail(object.error("missing-field", message).with_help(help))
    }

    /// Warns if the optional `key` is absent and something much like it is present.
    pub fn optional<'a>(&mut self, object: Value<'a>, key: &str) -> Option<Value<'a>> {
        let value = object.get(key);
        if let Some(slip) = value.is_none().then(|| misspelt(object, key)).flatten() {
            let warning = slip.warning("ignored-field", format!("the field {} is ignored", name(slip)));
            self.add(warning.with_help(format!("did you mean `{key}`?")));
        }
        value
    }

    /// Warns of each member of `object` that is none of the `known` fields, and that holds data and no remark.
    pub fn warn_of_unknown_fields(&mut self, object: Value<'_>, known: &[&str]) {
        let unknown =
            object.members().filter(|&(key, value)| !known.contains(&key) && !is_remark(key, value));
        for (key, value) in unknown.take(MOST_UNKNOWN_FIELDS) {
            let help = match nearest(key, known.iter().copied().filter(|field| object.get(field).is_none())) {
                Some(likely) => format!("did you mean `{likely}`?"),
                None => format!("the game reads only {} here", listed(known, "and")),
            };
            let warning = value.warning("ignored-field", format!("the field {} is ignored", name(value)));
            self.add(warning.with_help(help));
        }
    }

    pub fn mismatch<T>(&mut self, value: Value<'_>, expected: &str) -> Option<T> {
        let error =
            value.error("wrong-kind", format!("{} must be {expected}, not {}", name(value), value.sort()));
        let is_quoted = |text: &str| match expected {
            "true or false" => matches!(text, "true" | "false"),
            _ => expected.contains("number") && text.trim().parse::<f64>().is_ok_and(f64::is_finite),
        };
        let help = match value.as_str() {
            Some(text) if is_quoted(text) => "remove the quotes".to_owned(),
            text => match text.and_then(number_help).filter(|_| expected.contains("number")) {
                Some(help) => help.to_owned(),
                None => format!("write {expected} here"),
            },
        };
        self.fail(error.with_help(help))
    }

    pub fn invalid<T>(&mut self, value: Value<'_>, rule: &str, help: &str) -> Option<T> {
        self.fail(value.error("invalid-value", format!("{} {rule}", name(value))).with_help(help))
    }

    pub fn object<'a>(&mut self, value: Value<'a>) -> Option<Value<'a>> {
        if value.is_object() { Some(value) } else { self.mismatch(value, "an object") }
    }

    pub fn section<'a>(&mut self, object: Value<'a>, key: &str) -> Option<Value<'a>> {
        let value = self.field(object, key)?;
        self.object(value)
    }

    pub fn list<'a>(&mut self, value: Value<'a>) -> Option<Vec<Value<'a>>> {
        if value.is_array() { Some(value.items().collect()) } else { self.mismatch(value, "a list") }
    }

    /// A list whose every element `read` accepts.
    pub fn list_of<T>(
        &mut self,
        value: Value<'_>,
        mut read: impl FnMut(&mut Self, Value<'_>) -> Option<T>,
    ) -> Option<Vec<T>> {
        let items = self.list(value)?.into_iter();
        let all: Vec<_> = items.map(|item| (!self.is_stopped()).then(|| read(self, item))?).collect();
        all.into_iter().collect()
    }

    pub fn string<'a>(&mut self, value: Value<'a>) -> Option<&'a str> {
        value.as_str().or_else(|| self.mismatch(value, "a string"))
    }

    /// An id, with its namespace.
    pub fn id(&mut self, value: Value<'_>) -> Option<String> {
        let text = value.as_str().or_else(|| self.mismatch(value, "an id"))?;
        let id = full_id(text);
        if is_valid_id(&id) {
            return Some(id);
        }
        let tidy = text.trim().to_lowercase().replace('\\', "/");
        let help = if let Some(help) = number_help(text) {
            help.to_owned()
        } else if !tidy.is_empty() && tidy != text && is_valid_id(&full_id(&tidy)) {
            format!("did you mean {}?", quoted(&tidy))
        } else {
            "an id is `namespace:path`, in lower-case letters, digits and `_ - . /`".to_owned()
        };
        let shown = if text.is_empty() { "the empty string".to_owned() } else { quoted(text) };
        self.fail(value.error("invalid-id", format!("{shown} is not a valid id")).with_help(help))
    }

    pub fn word<T: Copy>(&mut self, value: Value<'_>, words: &[(&str, T)]) -> Option<T> {
        let text = self.string(value)?;
        words.iter().find(|word| word.0 == text).map(|word| word.1).or_else(|| {
            let names = words.iter().map(|word| word.0);
            let rule = format!("must be {}, not {}", listed(names.clone(), "or"), quoted(text));
            let help = nearest(text, names)
                .map_or("choose one of those".to_owned(), |word| format!("did you mean `{word}`?"));
            self.invalid(value, &rule, &help)
        })
    }

    pub fn boolean(&mut self, value: Value<'_>) -> Option<bool> {
        if let Some(number) = value.as_i32().filter(|number| matches!(number, 0 | 1)) {
            self.swapped_kinds(value, "a number is not a boolean", "write `true` or `false`");
            return Some(number == 1);
        }
        value.as_bool().or_else(|| self.mismatch(value, "true or false"))
    }

    /// Booleans and numbers passed for one another until 1.20.5.
    fn swapped_kinds(&mut self, value: Value<'_>, why: &str, help: &str) {
        if self.game >= GameVersion::V1_20_5 {
            self.refused(value, why, help);
        }
    }

    fn number(&mut self, value: Value<'_>, number: Option<f64>, range: RangeInclusive<f64>) -> Option<f64> {
        let number = match value.as_bool() {
            Some(flag) if self.game.era() == Era::Old => {
                self.swapped_kinds(value, "a boolean is not a number", "write 1 or 0");
                u8::from(flag).into()
            }
            _ => number.or_else(|| self.mismatch(value, "a number"))?,
        };
        if range.contains(&number) {
            return Some(number);
        }
        let help = match range == VALUES {
            true => "the game allows no more: make a larger value with `mul`",
            false => "choose a value in that range",
        };
        let shown = |end: f64| if end.fract() == 0.0 { end.to_string() } else { (end as f32).to_string() };
        self.invalid(
            value,
            &format!("must be between {} and {}", shown(*range.start()), shown(*range.end())),
            help,
        )
    }

    pub fn double(&mut self, value: Value<'_>, range: RangeInclusive<f64>) -> Option<f64> {
        self.number(value, value.as_f64(), range)
    }

    pub fn single(&mut self, value: Value<'_>, range: RangeInclusive<f64>) -> Option<f32> {
        self.number(value, value.as_f32().map(f64::from), range).map(|number| number as f32)
    }

    /// A constant or a bound, in the precision of the era.
    pub fn value(&mut self, value: Value<'_>) -> Option<f64> {
        match self.game.era() {
            Era::Old => self.double(value, VALUES),
            Era::Modern => self.single(value, VALUES).map(f64::from),
        }
    }

    pub fn integer(&mut self, value: Value<'_>, range: RangeInclusive<i32>) -> Option<i32> {
        let range = f64::from(*range.start())..=f64::from(*range.end());
        let whole = self.number(value, value.as_f64().map(f64::trunc), range)? as i32;
        if value.as_f64().is_some_and(|number| number != f64::from(whole)) {
            let warning = value.warning("fraction", format!("{} is cut to {whole}", name(value)));
            self.add(warning.with_help("write a whole number"));
        }
        Some(whole)
    }

    pub fn double_at(&mut self, object: Value<'_>, key: &str, range: RangeInclusive<f64>) -> Option<f64> {
        self.field(object, key).and_then(|value| self.double(value, range))
    }

    pub fn single_at(&mut self, object: Value<'_>, key: &str, range: RangeInclusive<f64>) -> Option<f32> {
        self.field(object, key).and_then(|value| self.single(value, range))
    }

    pub fn value_at(&mut self, object: Value<'_>, key: &str) -> Option<f64> {
        self.field(object, key).and_then(|value| self.value(value))
    }

    pub fn integer_at(&mut self, object: Value<'_>, key: &str, range: RangeInclusive<i32>) -> Option<i32> {
        self.field(object, key).and_then(|value| self.integer(value, range))
    }

    pub fn boolean_at(&mut self, object: Value<'_>, key: &str) -> Option<bool> {
        self.field(object, key).and_then(|value| self.boolean(value))
    }

    pub fn word_at<T: Copy>(&mut self, object: Value<'_>, key: &str, words: &[(&str, T)]) -> Option<T> {
        self.field(object, key).and_then(|value| self.word(value, words))
    }
}
