//! A pool's threads at work on the queue that all its loaders share.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError, Weak};

use rayon::ThreadPool;

use super::lock;
use super::queue::{Queue, Stage};

/// The work on one chunk.
pub trait Work: Send + Sync {
    /// Returns `false` if the chunk was looked for and is not stored. It does not unwind.
    fn run(self: Arc<Self>, stage: Stage) -> bool;
}

/// The references are weak, so that a dropped loader's work is passed over.
pub type Jobs = Queue<Weak<dyn Work>>;
type Change = Box<dyn FnOnce(&mut Jobs) + Send>;

/// A pool runs its jobs in the order that they came, so it is not given chunks. It is given *calls*, each of which
/// finishes whichever chunk is most urgent when a thread gets to it.
pub struct Crew {
    /// `None` for rayon's global pool.
    pool: Option<Arc<ThreadPool>>,
    backlog: Mutex<Backlog>,
    /// Leads to the backlog's `deferred`.
    defer: Sender<Change>,
}

struct Backlog {
    queue: Jobs,
    /// The changes that found the backlog in use.
    deferred: Receiver<Change>,
    /// The calls that wait in the pool. There is at least one for each waiting job.
    calls: usize,
}

impl Crew {
    /// The one crew of a pool. With a queue each, a quiet world would wait behind all the calls of a busy one.
    pub fn of(pool: Option<Arc<ThreadPool>>) -> Arc<Self> {
        static CREWS: Mutex<Vec<Weak<Crew>>> = Mutex::new(Vec::new());

        let address = |pool: &Option<Arc<ThreadPool>>| pool.as_ref().map(Arc::as_ptr);
        let mut crews = lock(&CREWS);
        crews.retain(|crew| crew.strong_count() > 0);
        let known = crews.iter().filter_map(Weak::upgrade).find(|crew| address(&crew.pool) == address(&pool));
        known.unwrap_or_else(|| {
            let (defer, deferred) = mpsc::channel();
            let backlog = Mutex::new(Backlog { queue: Queue::new(), deferred, calls: 0 });
            let crew = Arc::new(Self { pool, backlog, defer });
            crews.push(Arc::downgrade(&crew));
            crew
        })
    }

    /// Changes the queue without waiting. The system may have stopped a thread that holds it for many milliseconds, so
    /// if it is in use, the change is left for whoever takes it next.
    pub fn change(self: &Arc<Self>, change: impl FnOnce(&mut Jobs) + Send + 'static) {
        let backlog = match self.backlog.try_lock() {
            Ok(backlog) => backlog,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => {
                _ = self.defer.send(Box::new(change));
                // The thread that holds it may be the last.
                return self.spawn(|crew| crew.update(lock(&crew.backlog), |_| {}));
            }
        };
        self.update(backlog, |backlog| change(&mut backlog.queue));
    }

    /// Makes the changes that were left and then this one, and calls on the pool for any work that they add.
    fn update<R>(
        self: &Arc<Self>,
        mut backlog: MutexGuard<'_, Backlog>,
        change: impl FnOnce(&mut Backlog) -> R,
    ) -> R {
        while let Ok(earlier) = backlog.deferred.try_recv() {
            earlier(&mut backlog.queue);
        }
        let result = change(&mut backlog);
        let new_calls = backlog.queue.waiting().saturating_sub(backlog.calls);
        backlog.calls += new_calls;
        drop(backlog);

        (0..new_calls).for_each(|_| self.spawn(Self::finish_one_chunk));
        result
    }

    /// Has the pool run `task`, unless the crew is gone by then.
    fn spawn(self: &Arc<Self>, task: fn(&Arc<Self>)) {
        let crew = Arc::downgrade(self);
        let call = move || crew.upgrade().iter().for_each(task);
        match &self.pool {
            Some(pool) => pool.spawn_fifo(call),
            None => rayon::spawn_fifo(call),
        }
    }

    fn finish_one_chunk(self: &Arc<Self>) {
        let mut next = self.update(lock(&self.backlog), |backlog| {
            backlog.calls -= 1;
            backlog.queue.begin()
        });
        while let Some((id, stage, work)) = next {
            if work.upgrade().is_none_or(|work| work.run(stage)) {
                return self.update(lock(&self.backlog), |backlog| backlog.queue.finish(id, stage));
            }
            next = self.update(lock(&self.backlog), |backlog| {
                backlog.queue.not_stored(id);
                backlog.queue.begin()
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::queue::{JobId, Rank, Requester};
    use super::*;

    /// Sends its number when it is run.
    struct Numbered(i32, Sender<i32>);

    impl Work for Numbered {
        fn run(self: Arc<Self>, _: Stage) -> bool {
            self.1.send(self.0).is_ok()
        }
    }

    #[test]
    fn changes_to_a_queue_in_use_do_not_wait_and_keep_their_order() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let crew = Crew::of(Some(Arc::new(pool)));
        let (sender, done) = mpsc::channel();
        let works = [1, 2, 3].map(|number| Arc::new(Numbered(number, sender.clone())));
        let ids = works.each_ref().map(|_| JobId::next());

        let in_use = lock(&crew.backlog);
        for (work, id) in works.iter().zip(ids) {
            let work = Arc::<Numbered>::downgrade(work);
            crew.change(move |queue| queue.add(id, work, [0, 0], Stage::Make));
            crew.change(move |queue| {
                queue.enlist(id, Requester { loader: 0, player: None }, Rank::default())
            });
        }
        crew.change(move |queue| queue.remove(ids[1]));
        drop(in_use);
        assert_eq!([done.recv(), done.recv()], [Ok(1), Ok(3)]);
    }
}
