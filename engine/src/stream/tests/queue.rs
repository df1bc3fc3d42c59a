//! The loader's policy, step by step and with no thread.

use crate::stream::loader::queue::{JobId, Queue, Rank, Requester, Stage};

/// A job's work is its chunk's x.
type Jobs = Queue<i32>;

fn player(number: u64) -> Requester {
    Requester { loader: 0, player: Some(number) }
}

fn rank(x: i32) -> Rank {
    Rank { dist_sq: u64::from(x.unsigned_abs()).pow(2), offset: [x, 0] }
}

fn ask(queue: &mut Jobs, who: u64, x: i32, stage: Stage) -> JobId {
    let id = JobId::next();
    queue.add(id, x, [x, 0], stage);
    queue.enlist(id, player(who), rank(x));
    id
}

/// Works until nothing is left, and returns the chunks in the order that they were finished.
fn drain(queue: &mut Jobs, is_stored: impl Fn(i32) -> bool) -> Vec<i32> {
    let mut finished = Vec::new();
    while let Some((id, stage, x)) = queue.begin() {
        if stage == Stage::Find && !is_stored(x) {
            queue.not_stored(id);
        } else {
            queue.finish(id, stage);
            finished.push(x);
        }
    }
    assert_eq!(queue.waiting(), 0);
    finished
}

#[test]
fn players_take_turns_and_each_gets_its_nearest() {
    let mut queue = Jobs::new();
    for (who, x) in [(1, 4), (1, 2), (1, -2), (1, 1), (2, 90), (2, 80), (3, 7)] {
        ask(&mut queue, who, x, Stage::Make);
    }
    assert_eq!(drain(&mut queue, |_| false), [1, 80, 7, -2, 90, 2, 4]);
}

#[test]
fn a_move_reorders_the_line() {
    let mut queue = Jobs::new();
    let ids = [1, 2, 3, 4].map(|x| ask(&mut queue, 1, x, Stage::Make));
    queue.reorder(player(1), |[x, _]| rank(x - 4));
    queue.remove(ids[1]);
    assert_eq!(drain(&mut queue, |_| false), [4, 3, 1]);
}

#[test]
fn a_shared_chunk_is_made_once_in_the_first_turn_that_reaches_it() {
    let mut queue = Jobs::new();
    let ids = [1, 2, 3, 4].map(|x| ask(&mut queue, 1, x, Stage::Make));
    queue.enlist(ids[3], player(2), rank(0));
    queue.enlist(ids[2], player(3), rank(0));
    queue.withdraw(ids[2], player(3));
    assert_eq!(drain(&mut queue, |_| false), [1, 4, 2, 3]);
}

#[test]
fn stored_chunks_go_ahead_of_nearer_new_ones() {
    let mut queue = Jobs::new();
    for (who, x) in [(1, 1), (1, 2), (1, 3), (1, 50), (2, 60), (2, 70)] {
        ask(&mut queue, who, x, Stage::Find);
    }
    assert_eq!(drain(&mut queue, |x| x >= 50), [60, 70, 50, 1, 2, 3]);
}

#[test]
fn a_flood_of_stored_chunks_does_not_stop_new_ones() {
    let mut queue = Jobs::new();
    (1..=200).for_each(|x| _ = ask(&mut queue, 1, x, Stage::Find));
    [-1, -2].into_iter().for_each(|x| _ = ask(&mut queue, 2, x, Stage::Make));
    let finished = drain(&mut queue, |_| true);
    assert_eq!([finished[64], finished[129]], [-1, -2]);
}

#[test]
fn a_chunk_that_is_given_up_while_it_is_looked_for_is_not_made() {
    let mut queue = Jobs::new();
    let id = ask(&mut queue, 1, 1, Stage::Find);
    assert_eq!(queue.begin(), Some((id, Stage::Find, 1)));
    queue.remove(id);
    queue.not_stored(id);
    assert!(drain(&mut queue, |_| false).is_empty());
}
