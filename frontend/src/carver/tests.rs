//! Reading carvers, right and wrong.

use serde_json::{Value, json};

use super::*;
use crate::diagnostic::Diagnostic;
use crate::load::loader::Loader;
use crate::load::tests::Pack;
use crate::source::pack::{Registry, TagKind};
use crate::terrain::Frame;
use crate::version::GameVersion;

const MODERN: &str = "26.3";
const OLD: &str = "26.2";

/// A valid carver of either era and of any type, with the value at `pointer` among its fields replaced or added.
fn carver(game: &str, kind: &str, pointer: &str, value: Value) -> Value {
    let mut fields = json!({
        "probability": 0.5, "y": {"absolute": 3}, "count": 1, "thickness": 1, "floor_level": 0,
        "horizontal_radius_multiplier": 1, "vertical_radius_multiplier": 1, "room_vertical_radius_multiplier": 1,
        "vertical_rotation": 0, "lava_level": {"above_bottom": 8}, "replaceable": "stone", "yScale": 2,
        "shape": {
            "y_scale": 1, "distance_factor": 1, "thickness": 1, "horizontal_radius_factor": 1, "width_smoothness": 1,
            "vertical_radius_default_factor": 1, "vertical_radius_center_factor": 0,
        },
    });
    if let Some((parent, key)) = pointer.rsplit_once('/') {
        fields.pointer_mut(parent).unwrap()[key] = value;
    }
    if game != MODERN {
        return json!({"type": kind, "config": fields});
    }
    fields["type"] = json!(kind);
    fields
}

fn pack(game: &str, carver: Value) -> Pack {
    let version: GameVersion = game.parse().unwrap();
    let uncarvable = json!({"values": ["bedrock", "mycelium"]});
    Pack::new(game).with(Registry::carvers(version), "t:c", carver).with(
        TagKind::Block.registry(version),
        "minecraft:uncarvable",
        uncarvable,
    )
}

/// The blocks that are in the palette before the carvers are read, after air.
const BLOCKS: [&str; 4] =
    ["minecraft:stone", "minecraft:bedrock", "minecraft:mycelium", "minecraft:netherrack"];

/// Loads biomes whose `carvers` are these, in a frame from y = -16 to 47 with the sea at 30.
fn load(pack: Pack, fields: &[Value]) -> (Option<Carvers>, Vec<Diagnostic>) {
    let ids: Vec<_> = (0..fields.len()).map(|index| format!("t:b{index}")).collect();
    let with_biome =
        |pack: Pack, (id, carvers): (&String, _)| pack.with(Registry::Biome, id, json!({"carvers": carvers}));
    let packs = ids.iter().zip(fields).fold(pack, with_biome).open();
    let mut loader = Loader::new(&packs);
    BLOCKS.iter().for_each(|block| assert!(loader.built_in_block(block).is_some()));
    let files: Vec<_> =
        ids.iter().map(|id| loader.open(Registry::Biome, id, None).unwrap().root().place()).collect();
    let carvers = loader.carvers(&files, Frame { low: -16, span: 64, sea_level: 30 });
    (carvers, loader.report.finish())
}

fn only_carver(game: &str, kind: &str, pointer: &str, value: Value) -> Carver {
    let (carvers, diagnostics) = load(pack(game, carver(game, kind, pointer, value)), &[json!("t:c")]);
    carvers.unwrap_or_else(|| panic!("{}", diagnostics[0])).carvers.remove(0)
}

#[test]
fn heights_are_resolved_in_the_frame() {
    let between = |kind: &str, low: i32, key: &str, value: i32| {
        let min = json!({"above_bottom": low});
        json!({"type": kind, "min_inclusive": min, "max_inclusive": {"below_top": 7}, key: value})
    };
    let [min, max] = [-16, 40];
    for (written, provider) in [
        (json!({"relative_to_sea_level": -2}), IntProvider::Constant(28)),
        (json!({"type": "constant", "value": {"below_top": 0}}), IntProvider::Constant(47)),
        (between("uniform", 56, "", 0), IntProvider::Uniform { min: max, max }),
        (between("uniform", 57, "", 0), IntProvider::Constant(41)),
        (between("trapezoid", 0, "plateau", 55), IntProvider::Trapezoid { min, max, plateau: 55 }),
        (between("trapezoid", 0, "plateau", 56), IntProvider::Uniform { min, max }),
        (between("biased_to_bottom", 0, "inner", 56), IntProvider::BiasedHeight { min, max, inner: 56 }),
        (between("biased_to_bottom", 0, "inner", 57), IntProvider::Constant(min)),
        (between("very_biased_to_bottom", 0, "", 0), IntProvider::VeryBiasedHeight { min, max, inner: 1 }),
    ] {
        assert_eq!(only_carver(MODERN, "cave", "/y", written.clone()).y, provider, "{written}");
    }
}

#[test]
fn a_providers_fields_may_lie_in_an_object_called_value() {
    let written = json!({"type": "uniform", "value": {"min_inclusive": -1, "max_exclusive": 0.5}});
    let Shape::Cave(cave) = only_carver("1.20.1", "cave", "/floor_level", written).shape else { panic!() };
    assert_eq!(cave.floor_level, FloatProvider::Uniform { min: -1.0, max: 0.5 });
    assert_eq!(cave.room_vertical_radius_multiplier, FloatProvider::Constant(2.0));
}

#[test]
fn mistakes_are_reported_at_their_field() {
    let ints =
        |kind: &str, min: i32, max: i32| json!({"type": kind, "min_inclusive": min, "max_inclusive": max});
    let weighted = |weights: &[i32]| {
        let entries: Vec<_> = weights.iter().map(|weight| json!({"data": 1, "weight": weight})).collect();
        json!({"type": "weighted_list", "distribution": entries})
    };
    let nested = (0..16).fold(
        json!(1),
        |source, _| json!({"type": "clamped", "source": source, "min_inclusive": 0, "max_inclusive": 1}),
    );
    let empty = json!({"type": "uniform", "min_inclusive": 1, "max_exclusive": 1});
    let flat = json!({"type": "trapezoid", "min": 0, "max": 1, "plateau": 2});
    for (game, kind, pointer, value, code, words) in [
        (MODERN, "cave", "/probability", json!(1.5), "invalid-value", "between 0 and 1"),
        (MODERN, "cave", "/probability", Value::Null, "missing-field", "`probability`"),
        (MODERN, "cave", "/y", json!(5), "wrong-kind", "an object"),
        (MODERN, "cave", "/y", json!({"absolute": 1, "below_top": 1}), "invalid-value", "exactly one"),
        (MODERN, "cave", "/y", json!({"type": "clamped"}), "unknown-type", "height provider"),
        (MODERN, "cave", "/count", ints("unifrom", 0, 1), "unknown-type", "did you mean `uniform`"),
        (MODERN, "cave", "/count", ints("uniform", 2, 1), "invalid-value", "swap"),
        (MODERN, "cave", "/count", ints("uniform", -1, 1), "invalid-value", "never be below 0"),
        (MODERN, "cave", "/count", ints("uniform", 0, i32::MAX), "invalid-value", "more numbers"),
        (MODERN, "cave", "/count", weighted(&[0]), "invalid-value", "any weight"),
        (MODERN, "cave", "/count", weighted(&[i32::MAX, 1]), "invalid-value", "in all"),
        (MODERN, "cave", "/count", nested, "invalid-value", "16 providers deep"),
        (MODERN, "cave", "/thickness", json!(-1), "invalid-value", "never be below 0"),
        (MODERN, "cave", "/thickness", empty, "invalid-value", "must be above"),
        (MODERN, "cave", "/thickness", flat, "invalid-value", "no more than"),
        (MODERN, "cave", "/floor_level", json!(1.5), "invalid-value", "never be above 1"),
        (MODERN, "canyon", "/shape/width_smoothness", json!(0), "invalid-value", "between 1 and"),
        (MODERN, "nether_cave", "", Value::Null, "unknown-type", "no carver of type"),
        (OLD, "cave", "/y", json!({"relative_to_sea_level": 0}), "wrong-era", "26.3"),
        (OLD, "cave", "/replaceable", json!("#t:absent"), "unknown-id", "block tag"),
        (OLD, "canyon", "/lava_level", Value::Null, "missing-field", "`lava_level`"),
    ] {
        let pack = pack(game, carver(game, kind, pointer, value));
        let checked = pack.open().check();
        let (carvers, diagnostics) = load(pack, &[json!("t:c"), json!(["t:c"])]);
        assert!(carvers.is_none(), "{pointer}");
        let [error] = &diagnostics[..] else { panic!("{pointer}: {diagnostics:?}") };
        assert_eq!(error.code, code, "{error}");
        let text = error.to_string();
        assert!(text.contains(words) && text.contains("carver/c.json") && error.help.is_some(), "{text}");
        assert!(checked.iter().any(|found| found.message == error.message), "a check misses {text}");
    }
    for (game, other) in [(MODERN, OLD), (OLD, MODERN)] {
        let (_, diagnostics) = load(pack(game, carver(other, "cave", "", Value::Null)), &[json!("t:c")]);
        assert_eq!(diagnostics[0].code, "wrong-era");
    }
}

#[test]
fn biomes_name_their_carvers_in_every_form_and_share_equal_lists() {
    let inline = carver(OLD, "canyon", "", Value::Null);
    let tagged =
        pack(OLD, inline.clone()).with(Registry::ConfiguredCarverTag, "t:all", json!({"values": ["t:c"]}));
    let fields = [json!("t:c"), json!("#t:all"), json!([]), json!([inline, "t:c", "t:c"]), inline];
    let (carvers, diagnostics) = load(tagged, &fields);
    let Carvers { lists, list_of_biome, .. } = carvers.unwrap();
    assert_eq!(lists, [vec![0], vec![], vec![1, 0, 0], vec![2]]);
    assert_eq!((list_of_biome, diagnostics.len()), (vec![0, 0, 1, 2, 3], 0));

    let by_step = [json!({"air": "t:c", "liquid": ["t:c", "t:c"]}), json!({})];
    for (game, warnings) in [("1.21.1", 0), ("1.21.2", 2)] {
        let (carvers, diagnostics) = load(pack(game, carver(game, "cave", "", Value::Null)), &by_step);
        assert_eq!((carvers.unwrap().lists, diagnostics.len()), (vec![vec![0], vec![]], warnings), "{game}");
    }
}

#[test]
fn each_version_has_its_own_way_to_cut() {
    let cut = |game, kind| {
        let carvers = load(pack(game, carver(game, kind, "", Value::Null)), &[json!("t:c")]).0.unwrap();
        let cut = carvers.carvers[0].cut;
        let members =
            |set: usize| (0..5).filter(|&id| carvers.sets[set].contains(BlockId(id))).collect::<Vec<_>>();
        (members(cut.replaceable), members(cut.turf), cut.lava_level, cut.filling, carvers.sine_index)
    };
    assert_eq!(cut(MODERN, "cave"), (vec![0, 1, 4], vec![], None, None, SineIndex::Double));
    assert_eq!(cut("1.21.11", "canyon"), (vec![1], vec![3], Some(-8), None, SineIndex::Double));
    assert_eq!(
        cut("1.21.10", "nether_cave"),
        (vec![1], vec![], Some(15), Some(BlockId(5)), SineIndex::Single)
    );
    assert_eq!(cut("1.18.2", "cave").0, [1, 3]);
    assert_eq!(cut("1.18.2", "nether_cave").0, [1, 4]);
}
