use std::sync::{Arc, Mutex, mpsc};

use super::one_thread;
use crate::stream::Loader;

/// Runs `requests` while the pool's only thread is busy, then lets it finish. Returns what was made.
fn with_a_busy_pool(requests: impl FnOnce(&mut Loader<i32>)) -> (Loader<i32>, Vec<[i32; 2]>) {
    let pool = one_thread();
    let made = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&made);
    let mut loader = Loader::new(move |chunk| {
        log.lock().unwrap().push(chunk);
        chunk[0] * 10
    })
    .with_pool(Arc::clone(&pool));

    let (resume, paused) = mpsc::channel();
    pool.spawn_fifo(move || paused.recv().unwrap());
    requests(&mut loader);
    resume.send(()).unwrap();
    pool.install(|| ());
    let made = made.lock().unwrap().clone();
    (loader, made)
}

#[test]
fn requests_for_one_chunk_are_merged() {
    let (mut loader, made) = with_a_busy_pool(|loader| {
        [[1, 0], [2, 0], [1, 0]].into_iter().for_each(|chunk| loader.want(chunk));
        assert_eq!(loader.get([1, 0]), None);
    });
    assert_eq!(made, [[1, 0], [2, 0]]);
    loader.release([1, 0]);
    assert_eq!(loader.get([1, 0]), Some(&10));
    loader.release([1, 0]);
    assert_eq!((loader.get([1, 0]), loader.wanted()), (None, 1));
}

#[test]
fn what_nobody_wants_is_never_made() {
    let (_, made) = with_a_busy_pool(|loader| {
        [[1, 0], [2, 0], [2, 0], [3, 0]].into_iter().for_each(|chunk| loader.want(chunk));
        [[1, 0], [2, 0], [3, 0], [4, 0]].into_iter().for_each(|chunk| loader.release(chunk));
        loader.want([3, 0]);
    });
    assert_eq!(made, [[2, 0], [3, 0]]);
}

#[test]
fn older_work_does_not_overwrite_a_replacement() {
    let (loader, _) = with_a_busy_pool(|loader| {
        loader.want([1, 0]);
        loader.replace([1, 0], -1);
        loader.replace([2, 0], -2);
    });
    assert_eq!([loader.get([1, 0]), loader.get([2, 0])], [Some(&-1), None]);
}
