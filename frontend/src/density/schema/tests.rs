//! The rows agree with one another, and `docs/nodes.md` with them.

use std::collections::BTreeSet;

use super::*;

#[test]
fn no_id_is_declared_twice() {
    let ids: BTreeSet<_> = Type::all().map(|known| known.name.id).collect();
    assert_eq!(ids.len(), Type::all().count());
}

#[test]
fn the_game_has_44_types_in_26_3() {
    let is_the_games = |known: &Type| known.name.is_in(Era::Modern) && !known.name.id.contains(':');
    assert_eq!(Type::all().filter(is_the_games).count(), 44);
}

#[test]
fn a_renamed_type_shares_a_row_with_its_successor() {
    let renamed: Vec<_> = Type::all().filter(|known| known.name.id != known.name.latest_id).collect();
    assert!(!renamed.is_empty());
    for known in renamed {
        let successor = Type::find(known.name.latest_id).unwrap();
        assert!(successor.name.is_in(Era::Modern), "{}", known.name.id);
        assert!(successor.row.names.iter().any(|name| name.id == known.name.id), "{}", known.name.id);
    }
}

/// The words between backticks.
fn quoted_words(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// A field as the manual gives it.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Documented<'a> {
    key: &'a str,
    /// Such as `*int*`, or nothing.
    mark: &'a str,
    has_default: bool,
}

/// Reads a cell such as "`input`; `min`, `max` *value*; `tiling` = `clamp_to_edge`".
fn documented_fields(cell: &str) -> BTreeSet<Documented<'_>> {
    let mut fields = BTreeSet::new();
    for group in cell.split(';') {
        let mark = ["*value*", "*number*", "*int*", "*noise*"].into_iter().find(|mark| group.contains(mark));
        let keys = quoted_words(group.split('=').next().unwrap());
        fields.extend(keys.map(|key| Documented {
            key,
            mark: mark.unwrap_or(""),
            has_default: group.contains('='),
        }));
    }
    fields
}

fn declared_fields(known: Type, game: GameVersion) -> BTreeSet<Documented<'static>> {
    let era = game.era();
    let is_written =
        |field: &&Field| field.presence(known, era) != Presence::Unused && field.is_in_format(game.major);
    let describe = |field: &Field| Documented {
        key: field.key(era),
        mark: match field.holds {
            Holds::Value | Holds::Values => "*value*",
            Holds::Integer { .. } | Holds::Point => "*int*",
            Holds::Noise(_) => "*noise*",
            // The manual gives a limited number's limits instead.
            Holds::Number { max, .. } if max.is_infinite() => "*number*",
            Holds::Number { .. }
            | Holds::TypeId
            | Holds::Function
            | Holds::Functions
            | Holds::Spline
            | Holds::Word { .. }
            | Holds::Text
            | Holds::Derived => "",
        },
        has_default: field.presence(known, era) == Presence::Optional,
    };
    known.row.fields.iter().filter(is_written).map(describe).collect()
}

/// The types in the tables of `part`, each with the cell that holds its fields.
fn documented_types(part: &str) -> impl Iterator<Item = (&str, &str)> {
    part.lines().filter(|line| line.starts_with("| `")).flat_map(|line| {
        let cells: Vec<_> = line.split('|').collect();
        let fields = cells[2];
        quoted_words(cells[1]).map(move |id| (id, fields))
    })
}

#[test]
fn the_manual_gives_each_type_of_each_version_with_exactly_its_fields() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/nodes.md")).unwrap();
    let between = |start: &str, end: &str| page.split_once(start).unwrap().1.split_once(end).unwrap().0;
    let modern = between("## Types of 26.3", "### Splines");
    let shared = between("These have the same fields and meaning as in 26.3", "| Type");
    let old = between("## Types of 1.18.2 to 26.2", "1.18.2 alone has these");
    let oldest = between("1.18.2 alone has these", "\n## ");
    let own = between("## Types that are not the game's", "\n## ");

    let mut unconfirmed: BTreeSet<_> =
        [modern, old, oldest, own].into_iter().flat_map(documented_types).collect();
    for game in GameVersion::releases() {
        let mut listed: Vec<_> = documented_types(own).collect();
        if game == GameVersion::V1_18_2 {
            listed.extend(documented_types(oldest));
        }
        if game.era() == Era::Old {
            listed.extend(documented_types(old));
        }
        let applies = |id| game.era() == Era::Modern || quoted_words(shared).any(|other| other == id);
        listed.extend(documented_types(modern).filter(|&(id, _)| applies(id)));

        for known in Type::all().filter(|known| known.name.formats.contains(&game.major)) {
            let id = known.name.id;
            let entry = listed.iter().find(|entry| entry.0 == id);
            let entry = entry.unwrap_or_else(|| panic!("docs/nodes.md lacks `{id}` for {game}"));
            assert_eq!(documented_fields(entry.1), declared_fields(known, game), "`{id}` in {game}");
            unconfirmed.remove(entry);
        }
    }
    assert!(unconfirmed.is_empty(), "no version has these types of docs/nodes.md: {unconfirmed:?}");
}
