//! The rules of real packs: the compiled form against the plain one.

use orogen_frontend::dimension::Choice;
use orogen_frontend::source::pack::{PackOptions, PackSource, Packs};
use orogen_frontend::terrain::Step;
use orogen_testkit::setup::{Engine, Setup};
use orogen_testkit::test_data;

use super::land::*;

#[test]
fn published_packs_have_one_surface_on_every_back_end() {
    let Some(data) = test_data() else { return };
    let worlds = [
        (["vanilla-1.21.11", "tectonic-3-fork"], "overworld"),
        (["vanilla-1.21.11", "revamped-floating-islands"], "overworld"),
        (["vanilla-1.21.11", "no-caves"], "overworld"),
        (["vanilla-1.21.11", "overworldify"], "the_nether"),
    ];
    for (names, dimension) in worlds {
        let sources = names.map(|name| PackSource::Path(data.join("packs").join(name)));
        let mut options = PackOptions::default();
        if names.contains(&"tectonic-3-fork") {
            options.overlays.push("overlay.datapack".to_owned());
            options.game = "1.21.5".parse().ok();
        }
        let packs = Packs::open(sources.into(), options).unwrap();
        let graph = load(&packs, &Choice { dimension: Some(dimension.to_owned()), ..Choice::default() });
        let mut right = plain(&graph).filler(42);
        let mut fillers =
            [Engine::Interpreter, Engine::Jit].map(|engine| terrain(&graph, Setup::best(engine)).filler(42));
        let mut is_changed = false;
        for position in [[0, 0], [-310, 77], [4099, -2500]] {
            let chunk = right.chunk(position, Step::Surface).unwrap();
            for filler in &mut fillers {
                let what = format_args!("{dimension} of {names:?} at {position:?}");
                assert_same(&filler.chunk(position, Step::Surface).unwrap(), &chunk, what);
            }
            is_changed |= chunk != fillers[1].chunk(position, Step::Noise).unwrap();
        }
        assert!(is_changed, "the rules of {dimension} in {names:?} did nothing");
    }
}
