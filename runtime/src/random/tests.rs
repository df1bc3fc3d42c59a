//! Draws that the game made.

use serde_json::Value;

use super::*;

fn draws<T, const N: usize>(mut source: Source, mut draw: impl FnMut(&mut Source) -> T) -> [T; N] {
    std::array::from_fn(|_| draw(&mut source))
}

#[test]
fn the_legacy_source_draws_as_the_game_does() {
    let source = || Source::new(0, true);
    assert_eq!(draws(source(), Source::int), [-1155484576, -723955400, 1033096058]);
    assert_eq!(draws(source(), Source::long), [-4962768465676381896, 4437113781045784766]);
    assert_eq!(source().double(), 0.730967787376657);
    assert_eq!(source().float(), 0.73096776);
    assert_eq!(draws(source(), |source| source.below(15)), [0, 13, 4, 2, 5]);
    assert_eq!(draws(source(), |source| source.below(2)), [1, 1, 0, 1, 1]);
}

#[test]
fn the_modern_source_draws_as_the_game_does() {
    assert_eq!(Xoro::new(12345), Xoro(733019005196230046, -3494074583369400597i64 as u64));
    let source = || Source::new(0, false);
    assert_eq!(draws(source(), Source::int), [-160476802, 781697906, 653572596]);
    assert_eq!(draws(source(), Source::long), [3038984756725240190, -3694039286755638414]);
    assert_eq!(source().double(), 0.16474369376959186);
    assert_eq!(source().float(), 0.16474366);
    assert_eq!(draws(source(), |source| source.below(10)), [9, 1, 1, 3, 8]);
}

#[test]
fn the_zero_state_is_replaced() {
    assert_eq!(Xoro::from_state(0, 0), Xoro(Xoro::GOLD, Xoro::SILVER));
}

#[test]
fn factories_derive_the_games_sources() {
    assert_eq!(position_hash(-1, -64, -1), 52541653973741);
    assert_eq!(position_hash(30_000_000, 320, -30_000_000), 86748070904597);
    for (seed, legacy, named, placed) in [
        (0, false, 1313131066091701251, 4329405021960898481),
        (12345, false, 2469905110261187857, 1419459660026956075),
        (0, true, -8428767226442388295, -8897763475850825280),
        (12345, true, -5895624637380920488, 2550791406990162565),
    ] {
        let root = Factory::root(seed, legacy);
        assert_eq!(root.named("minecraft:terrain").long(), named);
        assert_eq!(root.at(17, -42, 99999).long(), placed);
    }
}

#[test]
fn a_skip_is_that_many_steps() {
    let mut stepped = Lcg::new(-7);
    for steps in 0..600 {
        let mut skipped = Lcg::new(-7);
        skipped.skip(steps);
        assert_eq!(skipped, stepped);
        stepped.int();
    }
}

#[test]
fn the_recorded_draws_are_reproduced() {
    let Some(data) = orogen_testkit::test_data() else { return };
    let text = std::fs::read_to_string(data.join("truth/old/random.jsonl")).unwrap();
    assert!(text.lines().count() > 10);
    for line in text.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let int = |value: &Value| value.as_i64().unwrap() as i32;
        // The values are read as text, because the JSON reader may miss a float's last bit.
        let (_, values) = line.split_once(r#""values":["#).unwrap();
        let values = values.trim_end_matches([']', '}']).split(',').map(|value| value.trim_matches('"'));
        let mut source = Source::new(0, case["random"] == "legacy");
        for (index, expected) in values.enumerate() {
            let drawn = match case["op"].as_str().unwrap() {
                "next_int" => source.int().to_string(),
                "next_long" => source.long().to_string(),
                "next_float" => source.float().to_string(),
                "next_double" => source.double().to_string(),
                "next_int_bound" => source.below(int(&case["bounds"][index])).to_string(),
                "position_hash" => {
                    let [x, y, z] = [0, 1, 2].map(|axis| int(&case["positions"][index][axis]));
                    position_hash(x, y, z).to_string()
                }
                other => panic!("unknown draw {other}"),
            };
            assert_eq!(drawn, expected, "draw {index} of {line}");
        }
    }
}
