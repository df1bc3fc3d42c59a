//! Threads, seeds, hooks, cancellation and limits.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use orogen::{
    Backend, ChunkFiller, Error, Function, Hooks, Limits, Options, Packs, Sampler, SolidMask, Terrain, Volume,
};

fn overworld() -> Function {
    Packs::embedded().function("noise_router.final_density", &Options::default()).unwrap()
}

fn chunk(position: [i32; 2]) -> Volume {
    Volume::chunk(position, -64, 384).unwrap()
}

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

fn filled(sampler: &mut Sampler, volume: &Volume) -> Vec<f32> {
    let mut values = vec![777.0; volume.samples()];
    sampler.fill(volume, &mut values).unwrap();
    values
}

const _: () = {
    const fn shared<T: Send + Sync + Clone>() {}
    const fn owned<T: Send + Clone>() {}
    const fn error<T: std::error::Error + Send + Sync + 'static>() {}
    shared::<(Packs, Function, Terrain)>();
    owned::<(Sampler, ChunkFiller)>();
    error::<Error>();
};

#[test]
fn one_function_serves_many_seeds_in_turn() {
    let (function, volume) = (overworld(), chunk([2, -1]));
    let alone = [1, 2].map(|seed| bits(&filled(&mut overworld().sampler(seed), &volume)));
    assert_ne!(alone[0], alone[1]);
    let mut samplers = [1, 2].map(|seed| function.sampler(seed));
    for turn in 0..4 {
        assert_eq!(bits(&filled(&mut samplers[turn % 2], &volume)), alone[turn % 2]);
    }
}

#[test]
fn the_hosts_pool_gives_what_one_thread_does() {
    let positions: Vec<_> = (0..12).map(|index| [index % 4 - 2, index / 4]).collect();
    let volumes: Vec<_> = positions.iter().copied().map(chunk).collect();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();

    let mut sampler = overworld().sampler(5);
    let expected: Vec<f32> = volumes.iter().flat_map(|volume| filled(&mut sampler, volume)).collect();
    let mut values = vec![0.0; expected.len()];
    assert!(matches!(sampler.par_fill(&volumes, &mut values[1..]), Err(Error::Request(_))));
    let out = &mut values;
    pool.install(move || sampler.par_fill(&volumes, out)).unwrap();
    assert!(bits(&values) == bits(&expected));

    let terrain = Packs::embedded().terrain(&Options::default()).unwrap();
    let made = Mutex::new(Vec::new());
    let receive = |chunk| made.lock().unwrap().push((pool.current_thread_index(), chunk));
    pool.install(|| terrain.filler(5).par_blocks(&positions, receive)).unwrap();
    let made = made.into_inner().unwrap();
    assert_eq!(made.len(), positions.len());
    for (thread, chunk) in made {
        assert!(thread.is_some() && chunk == terrain.filler(5).blocks(chunk.position()).unwrap());
    }
}

#[test]
fn masks_and_heights_follow_the_densities() {
    let (mut sampler, volume) =
        (overworld().sampler(0), Volume::new([-5, -64, 9], [7, 384, 3], [1; 3]).unwrap());
    let densities = filled(&mut sampler, &volume);
    let (mut solid, mut heights) = (SolidMask::default(), [0; 21]);
    sampler.solid(&volume, &mut solid).unwrap();
    sampler.heights(&volume, &mut heights).unwrap();
    for (column, values) in densities.chunks(384).enumerate() {
        assert!((0..384).all(|y| solid.get([column % 7, y, column / 7]) == (values[y] > 0.0)));
        assert_eq!(heights[column], values.iter().rposition(|&value| value > 0.0).unwrap() as i32 - 63);
    }
}

#[test]
fn a_clone_keeps_the_hooks_and_the_flag() {
    for backend in [Backend::Jit, Backend::Interpreter, Backend::Reference] {
        let mut options = Options::default();
        options.backend = backend;
        let mut sampler =
            Packs::embedded().function(r#"{"type": "beardifier"}"#, &options).unwrap().sampler(0);
        let (mut hooks, flag) = (Hooks::default(), Arc::new(AtomicBool::new(true)));
        hooks.beardifier = Some(Arc::new(|[x, _, _]: [i32; 3]| f64::from(x)));
        sampler.set_hooks(hooks);
        sampler.set_cancel_flag(Some(flag.clone()));

        let (mut clone, volume) = (sampler.clone(), chunk([1, 0]));
        assert!(matches!(clone.fill(&volume, &mut vec![0.0_f32; volume.samples()]), Err(Error::Cancelled)));
        flag.store(false, Ordering::Relaxed);
        assert_eq!(filled(&mut clone, &volume)[0], 16.0);
    }
}

#[test]
fn a_limit_is_named_whether_loading_or_reading_passes_it() {
    let load = |change: fn(&mut Limits)| {
        let mut limits = Limits::default();
        change(&mut limits);
        Packs::builder().limits(limits).open()?.function("noise_router.final_density", &Options::default())
    };
    assert_eq!(load(|limits| limits.node_count = 10).unwrap_err().limit().unwrap().limit, "node_count");
    let mut sampler = load(|limits| limits.volume_size = 1000).unwrap().sampler(0);
    let error = sampler.solid(&chunk([0, 0]), &mut SolidMask::default()).unwrap_err();
    assert_eq!(error.limit().unwrap().limit, "volume_size");
}

#[test]
fn an_error_says_where_the_mistake_is() {
    let file = "data/t/worldgen/density_function/a.json";
    let packs = Packs::builder()
        .memory("mine", [(file, "{\n  \"type\": \"t:wave\"\n}")])
        .game("26.3")
        .open()
        .unwrap();
    let Err(Error::Pack(diagnostics)) = packs.function("t:a", &Options::default()) else {
        panic!("it loaded")
    };
    let error = &diagnostics[0];
    assert!(error.is_error() && error.message().contains("t:wave"));
    assert_eq!(
        (error.pack(), error.file(), error.line_and_column()),
        (Some("mine"), Some(file), Some((2, 11)))
    );
}

#[test]
fn chunks_take_the_dimensions_height() {
    let mut filler = Packs::embedded().terrain(&Options::default()).unwrap().filler(0);
    let whole = filler.blocks([0, 0]).unwrap();
    filler.set_dimension(-96, 64);
    let cut = filler.clone().blocks([0, 0]).unwrap();
    assert_eq!((cut.min_y(), cut.height()), (-96, 64));
    assert!(cut.sections()[..2].iter().all(|section| section.palette().iter().all(|state| state.is_air())));
    assert_eq!(cut.sections()[2..], whole.sections()[..2]);
}
