//! Who wants which chunk of one loader.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::time::Instant;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::attempt::{Attempt, Recipe};
use super::crew::{Crew, Jobs, Work};
use super::lock;
use super::queue::{JobId, Rank, Requester, Stage};
use crate::stream::offsets::{length_sq, offset};

/// A full disk fails every chunk at once. Their retries are spread over calls, so that no tick has them all.
const RETRIES_PER_CALL: usize = 8;

pub struct Requests<T> {
    recipe: Arc<Recipe<T>>,
    wanted: FxHashMap<[i32; 2], Wanted<T>>,
    lines: Lines,
}

struct Wanted<T> {
    /// In the order of their players, and never empty. Most chunks have one.
    claims: SmallVec<[Claim; 1]>,
    attempt: Arc<Attempt<T>>,
    /// The attempt's place in the queue, until it is over.
    job: JobId,
}

/// The requests for a chunk of one player, who has one for each section, or else of the host.
struct Claim {
    player: Option<u64>,
    requests: usize,
}

/// One loader's side of its crew's queue.
struct Lines {
    crew: Arc<Crew>,
    /// Tells this loader's players from those of the crew's other loaders.
    loader: u64,
    /// The chunk that each player is in.
    centers: FxHashMap<u64, [i32; 2]>,
}

impl<T> Requests<T> {
    pub fn chunks(&self) -> usize {
        self.wanted.len()
    }
}

impl<T: Send + Sync + 'static> Requests<T> {
    pub fn new(recipe: Recipe<T>, crew: Arc<Crew>) -> Self {
        static LOADERS: AtomicU64 = AtomicU64::new(0);
        let loader = LOADERS.fetch_add(1, Ordering::Relaxed);
        let lines = Lines { crew, loader, centers: FxHashMap::default() };
        Self { recipe: Arc::new(recipe), wanted: FxHashMap::default(), lines }
    }

    /// The recipe of the attempts that are yet to be queued.
    pub fn recipe_mut(&mut self) -> &mut Recipe<T> {
        Arc::make_mut(&mut self.recipe)
    }

    /// Hands all unfinished work to another crew.
    pub fn move_to(&mut self, crew: Arc<Crew>) {
        let mut unfinished: Vec<_> = self.wanted.iter_mut().filter(|(_, it)| !it.attempt.is_over()).collect();
        unfinished.sort_unstable_by_key(|(_, wanted)| wanted.job);
        unfinished.iter().for_each(|(_, wanted)| self.lines.cancel(wanted));
        self.lines.crew = crew;
        for (&chunk, wanted) in unfinished {
            wanted.attempt = Attempt::new(&self.recipe, chunk, None);
            self.lines.submit(&self.recipe, chunk, wanted);
        }
    }

    pub fn value(&self, chunk: [i32; 2]) -> Option<&T> {
        self.wanted.get(&chunk)?.attempt.value()
    }

    /// `center` is `None` for a player who has left.
    pub fn follow(
        &mut self,
        player: u64,
        center: Option<[i32; 2]>,
        wanted: impl Iterator<Item = [i32; 2]>,
        released: impl Iterator<Item = [i32; 2]>,
    ) {
        self.lines.place(player, center);
        // Wanting comes first, so that a chunk is kept when one of its sections takes over from another.
        wanted.for_each(|chunk| self.add(chunk, Some(player)));
        released.for_each(|chunk| self.take_back(chunk, Some(player)));
    }

    pub fn add(&mut self, chunk: [i32; 2], player: Option<u64>) {
        let wanted = self.wanted.entry(chunk).or_insert_with(|| Wanted {
            claims: SmallVec::new(),
            attempt: Attempt::new(&self.recipe, chunk, None),
            job: JobId::default(),
        });
        match wanted.find_claim(player) {
            Ok(index) => {
                wanted.claims[index].requests += 1;
                // A player's further sections are nobody new, but the host may be asking for another player.
                if player.is_some() {
                    return;
                }
            }
            Err(index) => {
                wanted.claims.insert(index, Claim { player, requests: 1 });
                if wanted.claims.len() == 1 {
                    return self.lines.submit(&self.recipe, chunk, wanted);
                }
                self.lines.enlist(chunk, wanted, player);
            }
        }
        if wanted.attempt.retry_at().is_some() {
            self.retry(chunk);
        }
    }

    pub fn take_back(&mut self, chunk: [i32; 2], player: Option<u64>) {
        let Some(wanted) = self.wanted.get_mut(&chunk) else { return };
        let Ok(index) = wanted.find_claim(player) else { return };
        wanted.claims[index].requests -= 1;
        if wanted.claims[index].requests > 0 {
            return;
        }
        wanted.claims.remove(index);
        if wanted.claims.is_empty() {
            self.lines.cancel(wanted);
            self.wanted.remove(&chunk);
        } else {
            self.lines.withdraw(wanted, player);
        }
    }

    pub fn replace(&mut self, chunk: [i32; 2], value: T) {
        let Some(wanted) = self.wanted.get_mut(&chunk) else { return };
        self.lines.cancel(wanted);
        wanted.attempt = Attempt::new(&self.recipe, chunk, None);
        wanted.attempt.end_with(value);
    }

    pub fn retry_due(&mut self, now: Instant) {
        let mut retried = 0;
        while retried < RETRIES_PER_CALL
            && let Some((time, chunk)) = self.pop_due(now)
        {
            if self.wanted.get(&chunk).is_some_and(|wanted| wanted.attempt.retry_at() == Some(time)) {
                self.retry(chunk);
                retried += 1;
            }
        }
    }

    fn pop_due(&self, now: Instant) -> Option<(Instant, [i32; 2])> {
        let mut retries = lock(&self.recipe.retries);
        retries.first().filter(|(time, _)| *time <= now)?;
        retries.pop_first()
    }

    fn retry(&mut self, chunk: [i32; 2]) {
        let Some(wanted) = self.wanted.get_mut(&chunk) else { return };
        wanted.attempt = Attempt::new(&self.recipe, chunk, Some(&wanted.attempt));
        self.lines.submit(&self.recipe, chunk, wanted);
    }
}

impl<T> Wanted<T> {
    fn find_claim(&self, player: Option<u64>) -> Result<usize, usize> {
        self.claims.binary_search_by_key(&player, |claim| claim.player)
    }
}

impl Lines {
    /// Queues a chunk's attempt for all who claim it.
    fn submit<T: Send + Sync + 'static>(&self, recipe: &Recipe<T>, chunk: [i32; 2], wanted: &mut Wanted<T>) {
        let stage = if recipe.find.is_some() { Stage::Find } else { Stage::Make };
        let work: Weak<dyn Work> = Arc::<Attempt<T>>::downgrade(&wanted.attempt);
        let place = |claim: &Claim| (self.requester(claim.player), self.rank(claim.player, chunk));
        let places: SmallVec<[_; 1]> = wanted.claims.iter().map(place).collect();
        let job = JobId::next();
        wanted.job = job;
        self.crew.change(move |queue| {
            queue.add(job, work, chunk, stage);
            places.into_iter().for_each(|(requester, rank)| queue.enlist(job, requester, rank));
        });
    }

    fn enlist<T>(&self, chunk: [i32; 2], wanted: &Wanted<T>, player: Option<u64>) {
        let requester = self.requester(player);
        let rank = self.rank(player, chunk);
        self.change_job(wanted, move |queue, job| queue.enlist(job, requester, rank));
    }

    fn withdraw<T>(&self, wanted: &Wanted<T>, player: Option<u64>) {
        let requester = self.requester(player);
        self.change_job(wanted, move |queue, job| queue.withdraw(job, requester));
    }

    fn cancel<T>(&self, wanted: &Wanted<T>) {
        self.change_job(wanted, Jobs::remove);
    }

    /// A chunk whose attempt is over has no job to change.
    fn change_job<T>(&self, wanted: &Wanted<T>, change: impl FnOnce(&mut Jobs, JobId) + Send + 'static) {
        if !wanted.attempt.is_over() {
            let job = wanted.job;
            self.crew.change(move |queue| change(queue, job));
        }
    }

    fn place(&mut self, player: u64, center: Option<[i32; 2]>) {
        let Some(center) = center else {
            self.centers.remove(&player);
            return;
        };
        if self.centers.insert(player, center) != Some(center) {
            let requester = self.requester(Some(player));
            self.crew.change(move |queue| queue.reorder(requester, |chunk| rank_from(center, chunk)));
        }
    }

    fn requester(&self, player: Option<u64>) -> Requester {
        Requester { loader: self.loader, player }
    }

    /// The host's requests all have one rank, so they keep their order.
    fn rank(&self, player: Option<u64>, chunk: [i32; 2]) -> Rank {
        let center = player.and_then(|player| self.centers.get(&player));
        center.map_or_else(Rank::default, |&center| rank_from(center, chunk))
    }
}

fn rank_from(center: [i32; 2], chunk: [i32; 2]) -> Rank {
    let offset = offset(center, chunk);
    Rank { dist_sq: length_sq(offset), offset }
}
