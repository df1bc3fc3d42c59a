//! Surface rules and material rules that are wrong, odd, deep or large.

use super::limits::on_a_small_stack;
use super::*;
use crate::dimension::Choice;
use crate::material::{Material, Rule, Test, lower::lower};
use crate::terrain::{Scope, Step, TerrainGraph};

/// The overworld of `pack`, with the one biome `biome` and this rule.
fn world(pack: Pack, biome: &str, rule: Value) -> Pack {
    let field = if pack.is_old() { "surface_rule" } else { "material_rule" };
    let generator =
        json!({"type": "noise", "settings": "t:s", "biome_source": {"type": "fixed", "biome": biome}});
    pack.settings(|file| file[field] = rule)
        .with(
            Registry::Dimension,
            "overworld",
            json!({"type": {"min_y": -64, "height": 384}, "generator": generator}),
        )
        .with(Registry::Biome, biome, json!({"temperature": 0.5, "carvers": []}))
}

fn load(pack: &Pack, scope: Scope) -> Result<TerrainGraph, LoadError> {
    let packs = pack.open();
    Ok(packs.dimension_terrain(&packs.dimension(&Choice::default())?, scope)?.terrain)
}

#[track_caller]
fn material(pack: Pack, rule: Value) -> Material {
    let terrain = load(&world(pack, "t:meadow", rule), Scope::UpTo(Step::Surface));
    terrain.unwrap_or_else(|error| panic!("{error}")).material.unwrap()
}

/// The one error in `rule`, which a check must find too, and which must not stop the noise step.
#[track_caller]
fn error(pack: Pack, rule: Value) -> Diagnostic {
    let pack = world(pack, "t:meadow", under(json!({"type": "steep"}), rule));
    let failure = load(&pack, Scope::UpTo(Step::Surface)).map(drop).unwrap_err();
    assert_eq!(failure.diagnostics.iter().filter(|found| found.is_error()).count(), 1, "{failure}");
    assert!(codes(&pack.open().check()).contains(&failure.diagnostics[0].code), "{failure}");
    assert!(load(&pack, Scope::UpTo(Step::Noise)).is_ok());
    failure.diagnostics[0].clone()
}

fn under(condition: impl Into<Value>, rule: impl Into<Value>) -> Value {
    json!({"type": "condition", "if_true": condition.into(), "then_run": rule.into()})
}

fn sequence(rules: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    json!({"type": "sequence", "sequence": rules.into_iter().collect::<Value>()})
}

fn dirt() -> Value {
    json!({"type": "block", "result_state": "dirt"})
}

fn nothing() -> Value {
    json!({"type": "sequence", "sequence": []})
}

#[test]
fn a_mistake_in_a_rule_is_named_with_its_place() {
    let cases = [
        (json!({"type": "blok"}), "unknown-type", "", "did you mean `block`?"),
        (json!({"type": "biome"}), "unknown-type", "", "the types of rule are"),
        (json!({"type": "mod:bands"}), "unknown-type", "", "it needs a mod"),
        (json!({"result_state": "dirt"}), "missing-field", "", "`type`"),
        (json!({"type": "block"}), "missing-field", "", "`result_state`"),
        (json!({"type": "block", "result_state": "Dirt"}), "invalid-id", ".result_state", "`dirt`"),
        (json!({"type": "sequence", "sequence": dirt()}), "wrong-kind", ".sequence", "a list"),
        (sequence([dirt(), json!(7)]), "wrong-kind", ".sequence[1]", "an object or an id"),
        (json!({"type": "condition", "if_true": {"type": "hole"}}), "missing-field", "", "`then_run`"),
        (json!("t:absent"), "unknown-id", "", "the material rule `t:absent`"),
    ];
    for (rule, code, at, words) in cases {
        assert_says(&error(Pack::new(MODERN), rule), code, &format!("$.material_rule.then_run{at}"), words);
    }
}

#[test]
fn a_mistake_in_a_condition_is_named_with_its_place() {
    let y_above = |anchor: Value, multiplier: i32| json!({"type": "y_above", "anchor": anchor, "surface_depth_multiplier": multiplier, "add_stone_depth": false});
    let stone_depth = json!({
        "type": "stone_depth", "surface_type": "roof", "offset": 0, "add_surface_depth": false,
        "secondary_depth_range": 0,
    });
    let threshold =
        json!({"type": "noise_threshold", "noise": "t:m", "min_threshold": 0, "max_threshold": 1});
    let half_a_threshold = json!({"type": "noise_threshold", "noise": "t:n", "max_threshold": 1});
    let cases = [
        (json!({"type": "not", "invert": {"type": "steap"}}), "unknown-type", ".invert", "`steep`"),
        (half_a_threshold, "missing-field", "", "add `\"min_threshold\""),
        (json!({"type": "not"}), "missing-field", "", "`invert`"),
        (y_above(json!({"absolute": 0}), 21), "invalid-value", ".surface_depth_multiplier", "-20 and 20"),
        (y_above(json!({"absolute": 2032}), 0), "invalid-value", ".anchor.absolute", "2031"),
        (y_above(json!(63), 0), "wrong-kind", ".anchor", "an object"),
        (stone_depth, "invalid-value", ".surface_type", "`floor` or `ceiling`"),
        (threshold, "unknown-id", ".noise", "the noise `t:m`"),
        (json!({"type": "biome", "biome_is": 3}), "wrong-kind", ".biome_is", "a list of ids"),
        (json!({"type": "biome", "biome_is": "#t:absent"}), "unknown-id", ".biome_is", "t:absent"),
        (json!("t:absent"), "unknown-id", "", "the material condition `t:absent`"),
    ];
    for (condition, code, at, words) in cases {
        let error = error(Pack::new(MODERN), under(condition, dirt()));
        assert_says(&error, code, &format!("$.material_rule.then_run.if_true{at}"), words);
    }
}

#[test]
fn the_forms_of_26_3_are_refused_before_it() {
    for rule in [json!("t:rule"), under("t:condition", nothing()), json!({"type": "ore_vein"})] {
        assert_eq!(error(Pack::new(OLD), rule).code, "wrong-era");
    }
}

#[test]
fn every_mistake_is_reported_at_once() {
    let rule = sequence([under(json!({"type": "wet"}), json!({"type": "blok"})), json!({"type": "block"})]);
    let failure = load(&world(Pack::new(MODERN), "t:meadow", rule), Scope::UpTo(Step::Surface));
    assert_eq!(codes(&failure.unwrap_err().diagnostics), ["unknown-type", "unknown-type", "missing-field"]);
}

#[test]
fn a_check_reads_the_files_that_nothing_names() {
    let pack = world(Pack::empty(MODERN), "t:meadow", dirt())
        .with(Registry::MaterialRule, "t:rule", json!({"type": "block"}))
        .with(Registry::MaterialCondition, "t:condition", json!({"type": "wet"}));
    let errors: Vec<_> = pack.open().check().into_iter().filter(Diagnostic::is_error).collect();
    assert_eq!(codes(&errors), ["missing-field", "unknown-type"]);
}

#[test]
fn a_cycle_is_refused_with_its_chain() {
    let rules = Pack::new(MODERN).with(Registry::MaterialRule, "t:a", sequence(["t:b"])).with(
        Registry::MaterialRule,
        "t:b",
        under(json!({"type": "steep"}), "t:a"),
    );
    assert_says(&error(rules, "t:a".into()), "cycle", "$.then_run", "t:a -> t:b -> t:a");
    let conditions =
        Pack::new(MODERN).with(Registry::MaterialCondition, "t:a", json!({"type": "not", "invert": "t:a"}));
    assert_says(&error(conditions, under("t:a", dirt())), "cycle", "$.invert", "t:a -> t:a");
}

#[test]
fn what_the_game_would_ignore_or_refuse_is_warned_of() {
    let in_3d = json!({"type": "noise_threshold", "noise": "t:n", "min_threshold": 0, "max_threshold": 1, "is_3d": true});
    let cases = [
        (in_3d.clone(), "ignored-field"),
        (json!({"type": "biome", "biome_is": "t:meadow"}), "game-refuses"),
        (json!({"type": "biome", "biome_is": ["t:medow"]}), "unknown-biome"),
    ];
    for (condition, code) in cases {
        let found = world(Pack::new(OLD), "t:meadow", under(condition, nothing())).open().check();
        assert!(codes(&found).contains(&code) && !found.iter().any(Diagnostic::is_error), "{found:?}");
    }
    for (game, is_3d) in [(OLD, false), ("26.2", true)] {
        let tests = material(Pack::new(game), under(in_3d.clone(), nothing())).rules.tests;
        assert!(
            tests.values().all(|test| matches!(test.meaning, Test::Noise(noise) if noise.is_3d == is_3d))
        );
    }
}

#[test]
fn the_noises_of_the_games_code_are_needed_only_where_they_are_read() {
    assert_eq!(material(Pack::new(MODERN), dirt()).depth_noise, None);
    let cases = [
        ("t:meadow", under(json!({"type": "hole"}), dirt()), "minecraft:surface"),
        ("t:meadow", json!({"type": "bandlands"}), "minecraft:clay_bands_offset"),
        ("eroded_badlands", dirt(), "minecraft:badlands_pillar_roof"),
        ("deep_frozen_ocean", dirt(), "minecraft:iceberg_pillar"),
    ];
    for (biome, rule, noise) in cases {
        let failure = load(&world(Pack::new(MODERN), biome, rule), Scope::UpTo(Step::Surface)).unwrap_err();
        assert!(failure.to_string().contains(noise), "{failure}");
    }
}

/// The rule `t:0` holds `t:1`, and so on, each through `link`, down to some dirt.
fn chain(length: usize, link: fn(String) -> Value) -> Pack {
    let file =
        |pack: Pack, n| pack.with(Registry::MaterialRule, &format!("t:{n}"), link(format!("t:{}", n + 1)));
    (0..length).fold(Pack::new(MODERN), file).with(Registry::MaterialRule, &format!("t:{length}"), dirt())
}

#[test]
fn a_file_is_read_once_but_counts_wherever_it_is_named() {
    let doubling = |length| chain(length, |next| sequence([&*next, &*next]));
    let rules = material(doubling(10), "t:0".into()).rules.rules;
    assert_eq!(rules.len(), 11);
    assert!(matches!(&rules.last().unwrap().1.meaning, Rule::Sequence(pair) if pair[0] == pair[1]));

    let error = error(doubling(200), "t:0".into());
    assert_eq!(error.limit.as_ref().unwrap().limit, "rule_size");
    assert_says(&error, "limit", "$", "material_rule/185.json");
}

#[test]
fn the_limit_on_size_is_exact_and_a_vein_counts_for_more() {
    let mut pack = Pack::new(MODERN);
    pack.options.limits.rule_size = 4;
    assert_eq!(material(pack.clone(), sequence([dirt(), dirt(), dirt()])).rules.rules.len(), 4);
    assert_eq!(error(pack.clone(), sequence([dirt(), dirt(), dirt()])).code, "limit");
    let vein = json!({
        "type": "ore_vein", "ore_block": "a", "raw_ore_block": "b", "filler_block": "c", "raw_ore_chance": 0,
        "density": 1, "richness": 1, "filler_gap": 1,
    });
    assert_eq!(error(pack, vein).code, "limit");
}

#[test]
fn long_chains_of_rules_and_of_conditions_need_no_stack() {
    on_a_small_stack(|| {
        let not = |pack: Pack, n: usize| {
            let condition = json!({"type": "not", "invert": format!("t:{}", n + 1)});
            pack.with(Registry::MaterialCondition, &format!("t:{n}"), condition)
        };
        let pack = (0..5001).fold(chain(5000, |next| under("t:0", next)), not);
        let pack = pack.with(Registry::MaterialCondition, "t:5001", json!({"type": "steep"}));
        let terrain = load(&world(pack, "t:meadow", "t:0".into()), Scope::UpTo(Step::Surface)).unwrap();
        let material = terrain.material.as_ref().unwrap();
        assert_eq!(material.rules.tests.len(), 1);
        assert!(
            matches!(material.rules.rules[material.root].meaning, Rule::Condition(test, _) if test.is_inverted)
        );

        let mut limits = crate::limits::Limits::default();
        assert_eq!(lower(material, &terrain, true, &limits).unwrap().kernel.verify(), Ok(()));
        limits.instruction_count = 1000;
        let refusal = lower(material, &terrain, true, &limits).unwrap_err().to_string();
        assert!(
            refusal.contains("material_rule/0.json") && refusal.contains("instruction_count"),
            "{refusal}"
        );
    });
}
