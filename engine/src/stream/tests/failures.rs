//! Chunks that fail, and the rest of what a host can give a loader.

use std::cell::Cell;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::one_thread;
use crate::stream::{Budget, CircleOffsets, ColumnStreamer, Loader};

const HOME: [i32; 2] = [0, 0];

fn much_later() -> Instant {
    Instant::now() + Duration::from_secs(3600)
}

fn arrive<T: Send + Sync + 'static>(loader: &mut Loader<T>, player: u64) {
    let mut streamer = ColumnStreamer::new(CircleOffsets::build(0).unwrap(), Budget::default());
    loader.follow_columns(player, streamer.tick(HOME, 0, Duration::ZERO).unwrap());
}

#[test]
fn a_failed_chunk_is_tried_again_for_a_newcomer_or_after_a_pause() {
    let pool = one_thread();
    let tries = AtomicU32::new(0);
    let make = move |_| Some(tries.fetch_add(1, Relaxed)).filter(|&earlier| earlier >= 2);
    let mut loader = Loader::new(make).retry_if(Option::is_none).with_pool(Arc::clone(&pool));
    let settled = |loader: &Loader<Option<u32>>| pool.install(|| *loader.get(HOME).unwrap());

    let start = Instant::now();
    arrive(&mut loader, 1);
    assert_eq!(settled(&loader), None);
    loader.retry_due(start);
    assert_eq!(settled(&loader), None);
    arrive(&mut loader, 2);
    assert_eq!(settled(&loader), None);
    loader.retry_due(much_later());
    assert_eq!(settled(&loader), Some(2));

    arrive(&mut loader, 3);
    loader.retry_due(much_later());
    assert_eq!(settled(&loader), Some(2));
}

#[test]
fn a_panic_fails_one_call() {
    let pool = one_thread();
    let is_armed = AtomicBool::new(true);
    let make =
        move |[x, _]: [i32; 2]| if is_armed.swap(false, Relaxed) { resume_unwind(Box::new(())) } else { x };
    let mut loader = Loader::new(make).on_ready(|_| resume_unwind(Box::new(()))).with_pool(Arc::clone(&pool));
    loader.want([1, 0]);
    pool.install(|| assert_eq!(loader.get([1, 0]), None));
    loader.want([2, 0]);
    loader.retry_due(much_later());
    pool.install(|| assert_eq!([loader.get([1, 0]), loader.get([2, 0])], [Some(&1), Some(&2)]));
}

#[test]
fn state_stays_warm_until_a_panic_which_the_host_is_told_of() {
    // A `Cell` shows that the state need not be `Sync`.
    let count_uses = |uses: &mut Cell<u32>, [x, _]: [i32; 2]| {
        uses.set(uses.get() + 1);
        if x == 2 { resume_unwind(Box::new("out of stone")) } else { Ok(uses.get()) }
    };
    let (ready, news) = mpsc::channel();
    let mut loader = Loader::with_state(Cell::default, count_uses)
        .on_panic(|[x, _], message| Err(format!("{x}: {message}")))
        .on_ready(move |chunk| _ = ready.send(chunk))
        .with_pool(one_thread());

    for (x, value) in (0..).zip([Ok(1), Ok(2), Err("2: out of stone".to_owned()), Ok(1)]) {
        loader.want([x, 0]);
        assert_eq!(news.recv(), Ok([x, 0]));
        assert_eq!(loader.get([x, 0]), Some(&value));
        loader.release([x, 0]);
    }
}

#[test]
fn unfinished_work_moves_to_a_new_pool() {
    let [stuck, free] = [one_thread(), one_thread()];
    let (_resume, paused) = mpsc::channel::<()>();
    stuck.spawn_fifo(move || _ = paused.recv());
    let mut loader = Loader::new(|[x, _]| x).with_pool(stuck);
    loader.want([5, 0]);
    let loader = loader.with_pool(Arc::clone(&free));
    free.install(|| assert_eq!(loader.get([5, 0]), Some(&5)));
}
