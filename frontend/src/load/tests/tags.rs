use super::*;
use crate::load::loader::Loader;
use crate::source::pack::TagKind;

fn block_tags(tags: &[(&str, Value)]) -> Pack {
    tags.iter().fold(Pack::empty(MODERN), |pack, (id, json)| pack.with(Registry::BlockTag, id, json))
}

fn stack(layers: &[Pack]) -> Packs {
    let sources = layers.iter().enumerate().map(|(index, pack)| pack.source(&format!("p{index}")));
    Packs::open(sources.collect(), layers[0].options.clone()).unwrap()
}

/// The members of the tag `t:a`, which must be the same when only the files of the load are given.
fn members(packs: &Packs, kind: TagKind) -> Result<Vec<String>, Vec<Diagnostic>> {
    let ids = |loader: &mut Loader<'_>| -> Option<Vec<String>> {
        Some(loader.tag(kind, "t:a", None)?.iter().map(|member| member.id.clone()).collect())
    };
    let mut loader = Loader::new(packs);
    let Some(found) = ids(&mut loader) else { return Err(loader.report.finish()) };
    let saved = Pack { files: loader.files, ..Pack::empty(&packs.game().to_string()) }.open();
    assert_eq!(ids(&mut Loader::new(&saved)).as_ref(), Some(&found));
    Ok(found)
}

#[test]
fn tags_merge_in_order_until_a_pack_replaces_them() {
    let first = block_tags(&[
        ("t:a", json!({"values": ["t:1", "#t:b", "t:2", "t:3"]})),
        ("t:b", json!({"values": ["t:3", "t:1"]})),
    ]);
    let second = block_tags(&[("t:a", json!({"values": ["stone"]})), ("t:b", json!({"values": ["t:4"]}))]);
    let third = block_tags(&[("t:b", json!({"replace": true, "values": ["t:5"]}))]);
    let merged = members(&stack(&[first.clone(), second.clone()]), TagKind::Block);
    assert_eq!(merged.unwrap(), ["t:1", "t:3", "t:4", "t:2", "minecraft:stone"]);
    let replaced = members(&stack(&[first, second, third]), TagKind::Block);
    assert_eq!(replaced.unwrap(), ["t:1", "t:5", "t:2", "t:3", "minecraft:stone"]);
}

#[test]
fn optional_entries_may_be_absent() {
    let optional = |id: &str| json!({"id": id, "required": false});
    let values = [optional("t:here"), optional("t:gone"), optional("#t:gone"), optional("#t:a")];
    let pack = Pack::empty(MODERN).with(Registry::Biome, "t:here", "{}");
    let pack = pack.with(Registry::BiomeTag, "t:a", json!({"values": values}));
    assert_eq!(members(&pack.open(), TagKind::Biome).unwrap(), ["t:here"]);
}

#[test]
fn each_version_has_its_own_folders() {
    for (game, kind, registry) in [
        ("1.20.6", TagKind::Block, Registry::BlocksTag),
        ("1.21", TagKind::Block, Registry::BlockTag),
        ("26.2", TagKind::Carver, Registry::ConfiguredCarverTag),
        ("26.3", TagKind::Carver, Registry::CarverTag),
    ] {
        let tags = Registry::ALL.into_iter().filter(|registry| registry.is_tags());
        let own_name = |registry: Registry| json!({"values": [format!("t:{}", registry.folder())]});
        let pack = tags.fold(Pack::empty(game), |pack, other| pack.with(other, "t:a", own_name(other)));
        assert_eq!(members(&pack.open(), kind).unwrap(), [format!("t:{}", registry.folder())]);
    }
}

#[test]
fn a_wrong_tag_is_an_error_at_its_place() {
    for (file, code, at, words) in [
        (json!({"values": ["t:1", "#t:b"]}), "cycle", "$.values[0]", "`t:a` contains itself"),
        (json!({"values": ["#t:c"]}), "unknown-id", "$.values[0]", "block tag `t:c`"),
        (json!({"values": ["#T"]}), "invalid-id", "$.values[0]", "not a valid tag"),
        (json!({"values": [7]}), "wrong-kind", "$.values[0]", "an id"),
        (json!({"value": []}), "missing-field", "$", "`values`"),
    ] {
        let pack = block_tags(&[("t:a", file), ("t:b", json!({"values": ["#t:a"]}))]);
        assert_says(&members(&pack.open(), TagKind::Block).unwrap_err()[0], code, at, words);
    }
}

#[test]
fn a_deep_ladder_of_tags_costs_no_more_than_its_size() {
    const DEPTH: usize = 20_000;
    let mut pack = block_tags(&[("t:a", json!({"values": ["#t:0"]}))]);
    for level in 0..DEPTH {
        let next = format!("#t:{}", level + 1);
        pack = pack.with(Registry::BlockTag, &format!("t:{level}"), json!({"values": [next, next]}));
    }
    pack = pack.with(Registry::BlockTag, &format!("t:{DEPTH}"), json!({"values": ["t:end"]}));
    assert_eq!(members(&pack.open(), TagKind::Block).unwrap(), ["t:end"]);
    pack.options.limits.node_count = 100;
    assert_eq!(codes(&members(&pack.open(), TagKind::Block).unwrap_err()), ["limit"]);
}
